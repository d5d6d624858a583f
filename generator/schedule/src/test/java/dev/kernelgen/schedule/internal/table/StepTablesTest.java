package dev.kernelgen.schedule.internal.table;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.kernelgen.schedule.Chunks.input;
import static dev.kernelgen.schedule.Chunks.output;
import static dev.kernelgen.schedule.Chunks.scratch;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.builtin.Schedules;
import dev.kernelgen.schedule.internal.table.Step.Action;
import dev.kernelgen.schedule.internal.table.Step.Chunk;
import dev.kernelgen.schedule.internal.table.Step.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class StepTablesTest {
  private static String refusal(Executable action) {
    return String.valueOf(assertThrows(IllegalArgumentException.class, action).getMessage());
  }

  private static StepTable lower(Schedule schedule) {
    return StepTables.of(Samples.plan(schedule));
  }

  private static void assertRightOnAnyBuffers(String name, StepTable table) {
    assertWithMessage(name).that(StepTables.verifies(table, true, false)).isTrue();
    assertWithMessage(name).that(StepTables.verifies(table, false, true)).isTrue();
    assertWithMessage(name).that(StepTables.worksDirectlyInPlace(table)).isTrue();
  }

  private static long count(StepTable table, Action action) {
    return IntStream.range(0, table.ranks())
        .mapToObj(table::stepsOf)
        .flatMap(List::stream)
        .filter(step -> step.action() == action)
        .count();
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
        assertRightOnAnyBuffers(name, table);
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
        assertThat(StepTables.verifies(broken, false, false)).isFalse();
      }
    }
  }

  /** An acknowledgement guards the reuse of a scratch chunk. The table reuses none instead. */
  @Test
  void lowersAScheduleThatNeedsItsBareSignals() {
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
    StepTable table = lower(builder.build());

    assertThat(table.chunks(Space.SCRATCH)).isEqualTo(2);
    assertThat(count(table, Action.PUT)).isEqualTo(4);
  }

  @Test
  void lowersEveryBuiltInPlanOnBothChannelsInPlaceOrNot() {
    for (ChannelType channel : List.of(ChannelType.MEMORY, ChannelType.PORT)) {
      for (boolean inPlace : List.of(false, true)) {
        // At 14 ranks a ring is cut into several blocks.
        for (int ranks : new int[] {2, 5, 14}) {
          Schedules.Shape shape = new Schedules.Shape(ranks, 2, channel, inPlace);
          StepTable ring = lower(Schedules.ringAllReduce(shape));
          assertRightOnAnyBuffers(shape.toString(), ring);
          assertThat(count(ring, Action.PUT)).isEqualTo(2 * 2 * (ranks - 1) * ranks);
          assertRightOnAnyBuffers(shape.toString(), lower(Schedules.ringAllGather(shape)));
          assertRightOnAnyBuffers(shape.toString(), lower(Schedules.ringReduceScatter(shape)));
          assertRightOnAnyBuffers(shape.toString(), lower(Schedules.chainAllReduce(shape, 3)));
        }
      }
    }
    for (ChannelType channel : List.of(ChannelType.MEMORY, ChannelType.PORT)) {
      Schedules.Shape shape = new Schedules.Shape(12, 1, channel, false);
      for (Algorithm algorithm :
          List.of(Algorithm.ALL_PAIRS_ALLREDUCE, Algorithm.TWO_LEVEL_ALLREDUCE)) {
        assertRightOnAnyBuffers(
            algorithm + " on " + channel,
            lower(algorithm.build(shape, algorithm == Algorithm.TWO_LEVEL_ALLREDUCE ? 4 : 12)));
      }
    }
    assertRightOnAnyBuffers("ports", lower(Schedules.portAllGather(4, 1)));
  }

  @Test
  void lowersPacketsSemaphoresPipelinesAndFusedOperations() {
    Map<String, Schedule> samples = new LinkedHashMap<>(Samples.all());
    Schedule allToAll = samples.remove("all-to-all");
    samples.forEach(
        (name, sample) ->
            assertWithMessage(name).that(StepTables.verifies(lower(sample), true, false)).isTrue());
    assertThat(assertThrows(PlanException.class, () -> lower(allToAll)))
        .hasMessageThat()
        .contains("no call for this plan's collective");
  }

  @Test
  void addsPacketsBeforeThePlainSourceAsTheExecutorDoes() {
    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_REDUCE, 3, 1, false);
    for (int rank = 0; rank < 3; rank++) {
      for (int slot = 0; slot < 2; slot++) {
        int peer = (rank + 1 + slot) % 3;
        builder
            .block(rank, 0)
            .move(
                OpKind.PUT_PACKETS,
                builder.connect(ChannelType.MEMORY, rank, peer),
                List.of(Chunks.input(rank, 0)),
                List.of(Chunks.scratch(peer, slot)));
      }
      builder
          .block(rank, 0)
          .move(
              OpKind.REDUCE_PACKETS,
              null,
              List.of(Chunks.input(rank, 0), Chunks.scratch(rank, 0), Chunks.scratch(rank, 1)),
              List.of(Chunks.output(rank, 0)));
    }

    List<Step> sums =
        lower(builder.build()).programs().get(0).stream()
            .filter(step -> step.action() == Step.Action.REDUCE)
            .toList();

    Step.Chunk own = new Step.Chunk(Step.Space.CALLER_INPUT, 0);
    assertThat(sums.stream().map(sum -> sum.chunks().contains(own)).toList())
        .containsExactly(false, true)
        .inOrder();
  }

  /** Each chunk is summed up one random tree, and handed down another, on a block of its own. */
  @Test
  void randomTreesKeepTheirTransfersAndSums() {
    Random random = new Random(14);
    for (int round = 0; round < 40; round++) {
      int ranks = 2 + random.nextInt(6);
      int chunks = 1 + random.nextInt(3);
      ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_REDUCE, ranks, chunks, true);
      for (int chunk = 0; chunk < chunks; chunk++) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, ranks).boxed().toList());
        Collections.shuffle(order, random);
        for (int i = ranks - 1; i > 0; i--) {
          int child = order.get(i);
          int parent = order.get(random.nextInt(i));
          Link link = builder.connect(ChannelType.MEMORY, child, parent);
          Chunks sum = input(parent, chunk);
          builder.block(child, chunk).sync().signal(link);
          builder.block(parent, chunk).await(link).sync();
          builder.block(parent, chunk).readReduce(link, sum, input(child, chunk), sum);
        }
        for (int i = 1; i < ranks; i++) {
          int child = order.get(i);
          int parent = order.get(random.nextInt(i));
          Link link = builder.connect(ChannelType.PORT, child, parent);
          builder.block(parent, chunk).sync();
          builder
              .block(parent, chunk)
              .putWithSignalAndFlush(link, output(parent, chunk), output(child, chunk));
          builder.block(child, chunk).await(link);
        }
      }

      StepTable table = lower(builder.build());

      assertRightOnAnyBuffers("round " + round, table);
      assertThat(count(table, Action.PUT)).isEqualTo(2 * (ranks - 1) * chunks);
      assertThat(count(table, Action.REDUCE)).isEqualTo((ranks - 1) * chunks);
    }
  }

  /** Rank 1 sums for rank 0, and may write 0's output while 0's input is on its way to rank 2. */
  @Test
  void knowsWhenPeersMayNotWriteAnOutputThatIsAlsoTheInput() {
    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_REDUCE, 3, 1, false);
    for (int summer : new int[] {2, 1}) {
      for (int other : new int[] {0, 3 - summer}) {
        Link link = builder.connect(ChannelType.PORT, other, summer);
        builder
            .block(other, summer)
            .putWithSignalAndFlush(link, input(other, 0), scratch(summer, other));
        Chunks sum = other == 0 ? input(summer, 0) : output(summer, 0);
        builder.block(summer, 3).await(link).sync();
        builder.block(summer, 3).reduce(sum, scratch(summer, other), output(summer, 0)).sync();
      }
    }
    Link back = builder.connect(ChannelType.PORT, 1, 0);
    builder.block(1, 3).putWithSignalAndFlush(back, output(1, 0), output(0, 0));
    builder.block(0, 0).await(back);

    StepTable table = lower(builder.build());

    assertThat(StepTables.verifies(table, true, false)).isTrue();
    assertThat(StepTables.worksDirectlyInPlace(table)).isFalse();
  }

  @Test
  void refusesAWrongPlanOrAWidePipelineAtItsOperation() {
    Schedule ring = Schedules.ringAllGather(new Schedules.Shape(2, 1, ChannelType.PORT, true));
    Schedule wrong = Samples.edit(ring, 1, 0, ops -> ops.remove(0));
    PlanException deadlock = assertThrows(PlanException.class, () -> lower(wrong));
    assertThat(deadlock).hasMessageThat().contains("doesn't verify: deadlock");
    assertThat(deadlock.place()).isPresent();

    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_GATHER, 2, 2, true);
    Link link = builder.connect(ChannelType.MEMORY, 0, 1);
    for (int rank = 0; rank < 2; rank++) {
      Chunks from = output(rank, 2 * rank).spanning(2);
      Chunks to = output(1 - rank, 2 * rank).spanning(2);
      builder.block(rank, 0).signal(link).await(link).sync();
      builder.block(rank, 0).pipeline(1 << 20, 2, body -> body.put(link, from, to));
      builder.block(rank, 0).sync().signal(link).await(link);
    }
    PlanException wide = assertThrows(PlanException.class, () -> lower(builder.build()));
    assertThat(wide).hasMessageThat().contains("leave the pipeline out");
    assertThat(wide.place().orElseThrow().position()).isEqualTo("3.0");
  }

  /** The executor swaps the two indexes of a get, and this plan is written to suit it. */
  @Test
  void refusesAPlanThatReliesOnAQuirkAtItsOperation() {
    Schedule swapped =
        Samples.pair(
            Collective.ALL_GATHER,
            1,
            false,
            ChannelType.MEMORY,
            side -> {
              int rank = side.me();
              side.builder()
                  .block(rank, 0)
                  .copy(input(rank, 0), output(rank, rank))
                  .copy(input(rank, 0), scratch(rank, 2))
                  .sync()
                  .signal(side.link())
                  .await(side.link())
                  .sync()
                  .move(
                      OpKind.GET,
                      side.link(),
                      List.of(scratch(1 - rank, 0)),
                      List.of(scratch(rank, 2)))
                  .sync()
                  .copy(scratch(rank, 0), output(rank, 1 - rank));
            });

    PlanException refused = assertThrows(PlanException.class, () -> lower(swapped));

    assertThat(refused).hasMessageThat().contains("mend what 'plan verify' warns of");
    assertThat(refused.place().orElseThrow().kind()).isEqualTo(OpKind.GET);
  }

  @Test
  void refusesWrongNamesAndRankCounts() {
    assertThat(refusal(() -> StepTables.of("port-allgather", 2))).contains("chain-allreduce");
    assertThat(refusal(() -> StepTables.of("ring-allreduce", 1))).contains("2 to 256 ranks");
    assertThat(refusal(() -> StepTables.of("ring-allreduce", 257))).contains("not 257");
  }
}
