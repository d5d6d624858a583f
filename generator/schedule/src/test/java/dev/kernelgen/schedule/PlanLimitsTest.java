package dev.kernelgen.schedule;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.internal.picture.Picture;
import dev.kernelgen.schedule.mscclpp.PlanReader;
import dev.kernelgen.schedule.mscclpp.PlanWriter;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Each limit lets a plan of exactly its size through, and refuses one more. */
class PlanLimitsTest {
  private static void assertLimit(int limit, String message, IntFunction<Object> ofSize) {
    assertThat(ofSize.apply(limit)).isNotNull();
    assertThat(assertThrows(PlanException.class, () -> ofSize.apply(limit + 1)))
        .hasMessageThat()
        .contains(message);
  }

  /** An AllReduce that moves no data, with some operations that only synchronize. */
  private static Plan plan(int ranks, int chunks, int blocks, int operationsEach) {
    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_REDUCE, ranks, chunks, true);
    for (int block = 0; block < blocks; block++) {
      for (int i = 0; i < operationsEach; i++) {
        builder.block(0, block).sync();
      }
    }
    return new Plan(builder.build(), Plan.Settings.simple("x", 1024, 0, Plan.Settings.ANY_SIZE));
  }

  /** Writes a plan with one more field, and reads it again. */
  private static Plan throughJson(Plan plan, String value) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      PlanWriter.write(plan, out);
      String json = "{\"more\": " + value + "," + out.toString(UTF_8).substring(1);
      return PlanReader.read(new ByteArrayInputStream(json.getBytes(UTF_8))).plan();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void nestingOfJson() {
    // The plan itself is the first level.
    assertLimit(
        32,
        "nesting depth",
        depth -> throughJson(plan(1, 1, 1, 1), "[".repeat(depth - 1) + "]".repeat(depth - 1)));
  }

  @Test
  void ranks() {
    assertLimit(1024, "1024", ranks -> throughJson(plan(ranks, 1, 1, 1), "0"));
    assertLimit(1024, "1024", ranks -> Verifier.verify(plan(ranks, 1, 1, 1)));
  }

  @Test
  void blocksOfARank() {
    assertLimit(4096, "4096", blocks -> Verifier.verify(throughJson(plan(1, 1, blocks, 1), "0")));
  }

  @Test
  void chunksOfABuffer() {
    assertLimit(
        1 << 20, "1048576", chunks -> Verifier.verify(throughJson(plan(1, chunks, 1, 1), "0")));
  }

  @Test
  void operationsOfAPicture() {
    assertLimit(
        20_000,
        "up to 20000",
        operations -> Picture.of(plan(1, 1, 1, operations), Conditions.ONCE));
  }
}
