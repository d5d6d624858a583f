package dev.kernelgen.schedule.mscclpp;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A plan's result is checked however it spells its collective. */
class CollectiveNamesTest {
  /** A plan for two ranks that does nothing. */
  private static Plan idle(String collective, int input, int output) throws IOException {
    String gpu =
        """
        {"id": %d, "input_chunks": %d, "output_chunks": %d, "scratch_chunks": 0,
         "threadblocks": [{"id": 0, "ops": [], "channels": [], "remote_buffer_refs": []}],
         "channels": [], "remote_buffers": [], "semaphores": []}""";
    String json =
        """
        {"name": "idle", "collective": "%s", "protocol": "Simple", "inplace": false,
         "min_message_size": 64, "gpus": [%s, %s]}"""
            .formatted(
                collective, gpu.formatted(0, input, output), gpu.formatted(1, input, output));
    return PlanReader.read(new ByteArrayInputStream(json.getBytes(UTF_8))).plan();
  }

  @ParameterizedTest
  @CsvSource({
    "all_reduce, 2, 2, ALL_REDUCE",
    "AllReduce, 2, 2, ALL_REDUCE",
    "' ALL-REDUCE', 2, 2, ALL_REDUCE",
    "all_gather, 1, 2, ALL_GATHER",
    "ReduceScatter, 2, 1, REDUCE_SCATTER",
    "all to all, 2, 2, ALL_TO_ALL"
  })
  void aPlanThatDoesNothingHasAWrongResult(String name, int input, int output, Collective meant)
      throws IOException {
    Plan plan = idle(name, input, output);
    assertThat(plan.schedule().collective()).isEqualTo(meant);
    assertThat(Verifier.verify(plan).faults().get(0).kind()).isEqualTo(Finding.Kind.WRONG_RESULT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alltoallv",
        "AllGatherV",
        "broadcast",
        "sendrecv",
        "test",
        "custom",
        "reduce",
        "gather",
        "scatter"
      })
  void anotherCollectiveStaysUnknown(String name) throws IOException {
    assertThat(idle(name, 2, 2).schedule().collective()).isEqualTo(Collective.OTHER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ncclAllReduce", "allreduce_sum", "allredcue", "algather", "all2all", "", " _"})
  void aNameThatMayMeanAKnownCollectiveIsRefused(String name) {
    assertThat(assertThrows(PlanException.class, () -> idle(name, 2, 2)))
        .hasMessageThat()
        .contains("can't be checked");
  }

  @Test
  void theSizesOfAnAllGatherAreThoseOfItsOutputOnlyUnderItsExactName() throws IOException {
    assertThat(idle("allgather", 1, 2).settings().minMessageSize()).isEqualTo(64);
    Plan.Settings respelled = idle("AllGather", 1, 2).settings();
    assertThat(respelled.minMessageSize()).isEqualTo(128);
    assertThat(respelled.maxMessageSize()).isEqualTo(Plan.Settings.ANY_SIZE);
  }
}
