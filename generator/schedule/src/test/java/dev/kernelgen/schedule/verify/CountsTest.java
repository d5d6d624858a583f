package dev.kernelgen.schedule.verify;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.builtin.Schedules.Shape;
import dev.kernelgen.schedule.verify.Counts.Load;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected counts come from the algorithms' definitions, for 8 ranks. */
class CountsTest {
  private static Counts counts(Schedule schedule, int ranksPerNode) {
    return Verifier.report(Samples.plan(schedule), new Conditions(1, ranksPerNode, false))
        .counts()
        .orElseThrow();
  }

  private static Load load(double bytes, double bound) {
    return new Load(bytes, OptionalDouble.of(bound));
  }

  @ParameterizedTest
  @CsvSource({
    "RING_ALLREDUCE, MEMORY, 14, 1.75, 1.75",
    "RING_ALLREDUCE, PORT, 14, 1.75, 1.75",
    "RING_ALLGATHER, PORT, 8, 0.875, 0.875",
    "CHAIN_ALLREDUCE, PORT, 14, 2, 1.75",
    "ALL_PAIRS_ALLREDUCE, MEMORY, 2, 1.75, 1.75",
    "SWITCH_ALLREDUCE, MEMORY, 2, 1.125, 1"
  })
  void onOneNode(Algorithm algorithm, ChannelType channel, int steps, double bytes, double bound) {
    Counts counts = counts(algorithm.build(new Shape(8, 2, channel, true)), 8);
    assertThat(counts.steps()).isEqualTo(steps);
    assertThat(counts.rankLink()).isEqualTo(load(bytes, bound));
    assertThat(counts.nodeLink()).isEmpty();
  }

  @Test
  void twoLevelsSendTheLeastBetweenNodes() {
    Shape shape = new Shape(8, 1, ChannelType.PORT, true);
    Counts twoLevel = counts(Algorithm.TWO_LEVEL_ALLREDUCE.build(shape, 4), 4);
    assertThat(twoLevel.steps()).isEqualTo(4);
    assertThat(twoLevel.nodeLink()).hasValue(load(1, 1));
    assertThat(counts(Algorithm.RING_ALLREDUCE.build(shape), 4).nodeLink()).hasValue(load(1.75, 1));
    assertThat(counts(Algorithm.ALL_PAIRS_ALLREDUCE.build(shape), 4).nodeLink())
        .hasValue(load(4, 1));
  }

  @Test
  void packetsCountWithTheirFlags() {
    Counts counts = counts(Samples.packetExchange(), 2);
    assertThat(counts.steps()).isEqualTo(1);
    assertThat(counts.rankLink()).isEqualTo(load(2, 1));
  }
}
