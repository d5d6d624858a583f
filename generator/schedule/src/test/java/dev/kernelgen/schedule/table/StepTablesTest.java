package dev.kernelgen.schedule.table;

import static com.google.common.truth.Truth.assertThat;
import static dev.kernelgen.schedule.Chunks.input;
import static dev.kernelgen.schedule.Chunks.output;
import static dev.kernelgen.schedule.Chunks.scratch;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import dev.kernelgen.schedule.Schedules;
import dev.kernelgen.schedule.table.Step.Action;
import dev.kernelgen.schedule.table.Step.Chunk;
import dev.kernelgen.schedule.table.Step.Space;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class StepTablesTest {
  private static String refusal(Executable action) {
    return String.valueOf(assertThrows(IllegalArgumentException.class, action).getMessage());
  }

  @Test
  void lowersTheChainOfTwo() {
    Chunk own = new Chunk(Space.CALLER_INPUT, 0);
    Chunk staged = new Chunk(Space.STAGING, 0);
    Chunk arrived = new Chunk(Space.SCRATCH, 0);
    Chunk total = new Chunk(Space.OUTPUT, 0);
    Step await = new Step(Action.WAIT, List.of(), 1, 0);
    Step store = Step.copy(new Chunk(Space.CALLER_OUTPUT, 0), total);

    StepTable table = StepTables.of("chain-allreduce", 2);

    assertThat(table.stepsOf(0))
        .containsExactly(
            Step.copy(staged, own),
            new Step(Action.PUT, List.of(arrived, staged), 1, 0),
            await,
            store)
        .inOrder();
    assertThat(table.stepsOf(1))
        .containsExactly(
            await,
            new Step(Action.REDUCE, List.of(total, own, arrived), 0, 0),
            new Step(Action.PUT, List.of(total, total), 1, 0),
            store)
        .inOrder();
  }

  @Test
  void tablesAlsoVerifyInPlaceAndShareTheirPrograms() {
    for (String name : StepTables.names()) {
      for (int ranks : new int[] {2, 3, 4, 7, 13, 16, 33}) {
        StepTable table = StepTables.of(name, ranks);
        StepTables.requireVerified(name, Raising.raise(table, true));
        assertThat(table.programs()).hasSize(name.startsWith("chain") ? Math.min(ranks, 4) : 1);
      }
    }
  }

  @Test
  void ordinalsCountThePutsBetweenTwoRanks() {
    List<Step> steps = StepTables.of("ring-allreduce", 9).stepsOf(4);
    for (Action action : List.of(Action.PUT, Action.WAIT)) {
      List<Step> some = steps.stream().filter(step -> step.action() == action).toList();
      assertThat(some).hasSize(16);
      for (int i = 0; i < some.size(); i++) {
        assertThat(some.get(i).ordinal()).isEqualTo(i);
        assertThat(some.get(i).peer()).isEqualTo(action == Action.PUT ? 1 : 8);
      }
    }
  }

  @Test
  void noStepCanBeLeftOutUnnoticed() {
    for (String name : StepTables.names()) {
      StepTable table = StepTables.of(name, 4);
      for (int i = 0; i < table.programs().get(0).size(); i++) {
        List<Step> shorter = new ArrayList<>(table.programs().get(0));
        shorter.remove(i);
        List<List<Step>> programs = new ArrayList<>(table.programs());
        programs.set(0, shorter);
        StepTable broken =
            new StepTable(table.collective(), table.extents(), programs, table.programOfRank());
        assertThat(refusal(() -> StepTables.requireVerified(name, Raising.raise(broken, false))))
            .contains("doesn't verify");
      }
    }
  }

  /** Right as written, since an acknowledgement guards the reuse of a scratch chunk. */
  @Test
  void refusesAScheduleThatNeedsItsBareSignals() {
    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_REDUCE, 2, 2, false);
    Link link = builder.connect(ChannelType.PORT, 0, 1);
    for (int rank = 0; rank < 2; rank++) {
      for (int chunk = 0; chunk < 2; chunk++) {
        builder
            .block(rank, 0)
            .putWithSignalAndFlush(link, input(rank, chunk), scratch(1 - rank, 0))
            .await(link)
            .sync()
            .reduce(input(rank, chunk), scratch(rank, 0), output(rank, chunk))
            .sync()
            .signal(link)
            .await(link);
      }
    }
    assertThat(refusal(() -> StepTables.of(builder.build())))
        .startsWith("the step table doesn't verify");
  }

  @Test
  void refusesWhatTablesCannotHold() {
    Schedule pulls = Schedules.ringAllReduce(new Schedules.Shape(3, 1, ChannelType.MEMORY, false));
    Schedule inPlace = Schedules.ringAllReduce(new Schedules.Shape(3, 1, ChannelType.PORT, true));
    assertThat(refusal(() -> StepTables.of(pulls))).contains("can't hold the operation");
    assertThat(refusal(() -> StepTables.of(inPlace))).contains("in place");
    assertThat(refusal(() -> StepTables.of("port-allgather", 2))).contains("chain-allreduce");
    assertThat(refusal(() -> StepTables.of("ring-allreduce", 1))).contains("2 to 256 ranks");
    assertThat(refusal(() -> StepTables.of("ring-allreduce", 257))).contains("not 257");
  }
}
