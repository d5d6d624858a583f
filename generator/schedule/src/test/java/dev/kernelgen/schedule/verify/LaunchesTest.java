package dev.kernelgen.schedule.verify;

import static com.google.common.truth.Truth.assertThat;
import static dev.kernelgen.schedule.ChannelType.MEMORY;
import static dev.kernelgen.schedule.ChannelType.PORT;
import static dev.kernelgen.schedule.Chunks.output;
import static dev.kernelgen.schedule.Chunks.scratch;
import static dev.kernelgen.schedule.Samples.gather;

import dev.kernelgen.schedule.BlockBuilder;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Samples.Side;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.SwitchSamples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What launches that follow one another directly can do to each other. */
class LaunchesTest {
  private static Verdict verdict(
      Schedule schedule, boolean doubleScratch, int launches, boolean endless) {
    Plan.Settings settings = new Plan.Settings("x", true, 1024, false, doubleScratch, 16, 0, -1);
    return Verifier.report(new Plan(schedule, settings), new Conditions(launches, 2, endless))
        .verdict();
  }

  private static String faults(Schedule schedule, boolean doubleScratch, int launches) {
    return verdict(schedule, doubleScratch, launches, false).faults().toString();
  }

  private static BlockBuilder exchange(Side s) {
    return s.greeted(0)
        .sync()
        .putWithSignal(s.link(), output(s.me(), s.me()), output(s.peer(), s.me()))
        .await(s.link());
  }

  @Test
  void aOneStepExchangeOfPacketsNeedsADoubleScratch() {
    assertThat(faults(Samples.packetExchange(), false, 1)).isEqualTo("[]");
    assertThat(faults(Samples.packetExchange(), false, 2)).contains("spins for ever [in launch 2]");
    assertThat(faults(Samples.packetExchange(), true, 1000)).isEqualTo("[]");
    assertThat(faults(Samples.packetsInPlace(), false, 1000)).isEqualTo("[]");
  }

  @Test
  void aFaultOfALaterLaunchCountsWhereLaunchesGoOn() {
    assertThat(verdict(Samples.packetExchange(), false, 1, true).faults().get(0).message())
        .contains("spins for ever [in launch 2]; set use_double_scratch_buffer");
    assertThat(verdict(Samples.packetExchange(), true, 1, true))
        .isEqualTo(new Verdict(List.of(), 0, List.of()));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 5000})
  void aSemaphoreRunsOutWhereLaunchesGoOnHoweverLargeItBegins(int initial) {
    Schedule leaky =
        gather(MEMORY, s -> exchange(s).acquire(s.builder().semaphore(s.me(), initial)));
    Finding fault = verdict(leaky, false, 1, true).faults().get(0);
    assertThat(fault.kind()).isEqualTo(Finding.Kind.DEADLOCK);
    assertThat(fault.message()).contains("launch " + (initial + 1));
  }

  @Test
  void aSenderThatNeverWaitsReachesTheSameHalfInLaunchThree() {
    Schedule oneWay = Samples.edit(Samples.packetExchange(), 0, 0, ops -> ops.remove(1));
    oneWay = Samples.edit(oneWay, 1, 0, ops -> ops.remove(0));
    oneWay = Schedule.other(false, 1, 1, oneWay.ranks());
    assertThat(faults(oneWay, true, 2)).isEqualTo("[]");
    assertThat(faults(oneWay, true, 3)).contains("in launch 1; a reader");
  }

  @Test
  void aSemaphoreThatIsNotGivenBackRunsOut() {
    Schedule leaky = gather(MEMORY, s -> exchange(s).acquire(s.builder().semaphore(s.me(), 5)));
    assertThat(faults(leaky, false, 5)).isEqualTo("[]");
    assertThat(faults(leaky, false, 6))
        .contains("which no operation is left to provide [in launch 6]");
  }

  @Test
  void aSpareSignalLetsALaterWaitPassEarly() {
    assertThat(faults(gather(MEMORY, s -> exchange(s).signal(s.link())), false, 2))
        .contains(
            "with no sign that rank 1 has started, so it can spoil the result of the launch before");
  }

  @Test
  void anUnflushedPutCanSendTheNextInput() {
    assertThat(faults(gather(PORT, LaunchesTest::exchange), false, 2))
        .contains("when the next input is stored there");
    assertThat(faults(gather(PORT, s -> exchange(s).flush(s.link())), false, 3)).isEqualTo("[]");
  }

  @Test
  void overwritingTheCallersInputIsAFaultUnlessTheLaunchesAreNamed() {
    Schedule clobbering =
        Samples.pair(
            Collective.ALL_GATHER,
            1,
            false,
            MEMORY,
            s -> {
              s.block(0).copy(Chunks.input(s.me(), 0), output(s.me(), s.me()));
              exchange(s).sync().copy(output(s.me(), s.peer()), Chunks.input(s.me(), 0));
            });
    assertThat(verdict(clobbering, false, 1, true).faults().toString())
        .contains("the caller loses its input");
    assertThat(verdict(clobbering, false, 1, false).warnings().toString())
        .contains("the caller loses its input");
  }

  /** The write has no reader, so only the end of its kernel shows that it has landed. */
  @Test
  void aRelaxedHandshakeShowsThatTheLastLaunchHasEnded() {
    Schedule schedule =
        gather(
            MEMORY,
            s -> {
              s.greeted(0).sync().put(s.link(), output(s.me(), s.me()), scratch(s.peer(), 0));
              exchange(s).sync().copy(output(s.me(), s.me()), scratch(s.me(), 0));
            });
    for (int rank = 0; rank < 2; rank++) {
      schedule =
          Samples.edit(
              schedule,
              rank,
              0,
              ops ->
                  ops.set(
                      0,
                      new Op.OnChannels(
                          OpKind.RELAXED_SIGNAL, ((Op.OnChannels) ops.get(0)).channels())));
    }
    assertThat(faults(schedule, false, 3)).isEqualTo("[]");
  }

  @Test
  void aSwitchAndAPlainPutAlwaysUseTheFirstHalf() {
    assertThat(faults(SwitchSamples.intoScratch(), false, 3)).isEqualTo("[]");
    assertThat(faults(SwitchSamples.intoScratch(), true, 1)).isEqualTo("[]");
    assertThat(faults(SwitchSamples.intoScratch(), true, 2)).contains("stale data");
    assertThat(faults(Samples.pipeline(), true, 2)).contains("[in launch 2]");
  }
}
