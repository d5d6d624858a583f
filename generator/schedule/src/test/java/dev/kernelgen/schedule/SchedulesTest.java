package dev.kernelgen.schedule;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.builtin.Schedules;
import dev.kernelgen.schedule.internal.builtin.Schedules.Shape;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SchedulesTest {
  private static final Verdict CLEAN = new Verdict(List.of(), 0, List.of());

  private static Verdict anyLaunches(Schedule schedule, int ranksPerNode) {
    Conditions conditions = new Conditions(Conditions.MAX_LAUNCHES, ranksPerNode, false);
    return Verifier.report(Samples.plan(schedule), conditions).verdict();
  }

  /**
   * Up to 33 ranks, every ring is cut into blocks at every possible step. The others take another
   * block for every 8 peers.
   */
  @ParameterizedTest
  @EnumSource
  void everyShapeVerifiesWithoutAWarning(Algorithm algorithm) {
    IntStream sizes =
        algorithm.toString().startsWith("ring")
            ? IntStream.concat(IntStream.rangeClosed(2, 33), IntStream.of(61))
            : IntStream.of(2, 3, 4, 5, 8, 9, 10, 17, 18, 33);
    for (int ranks : sizes.toArray()) {
      for (ChannelType channel : List.of(ChannelType.MEMORY, ChannelType.PORT)) {
        for (boolean inPlace : new boolean[] {true, false}) {
          if (algorithm != Algorithm.PORT_ALLGATHER || (inPlace && channel == ChannelType.PORT)) {
            Shape shape = new Shape(ranks, ranks < 16 ? 1 + ranks % 3 : 1, channel, inPlace);
            assertWithMessage("%s", shape)
                .that(anyLaunches(algorithm.build(shape), ranks))
                .isEqualTo(CLEAN);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 8, 2", "2, 2, 2", "2, 9, 17", "3, 1, 1", "3, 5, 3", "12, 2, 1", "4, 10, 1"})
  void twoLevelsVerifyForAnyNodes(int nodes, int perNode, int instances) {
    for (ChannelType channel : List.of(ChannelType.MEMORY, ChannelType.PORT)) {
      for (boolean inPlace : new boolean[] {true, false}) {
        Shape shape = new Shape(nodes * perNode, instances, channel, inPlace);
        assertThat(anyLaunches(Schedules.twoLevelAllReduce(shape, perNode), perNode))
            .isEqualTo(CLEAN);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SWITCH_ALLREDUCE")
  void onPortsSchedulesOnlyPush(Algorithm algorithm) {
    Schedule schedule = algorithm.build(new Shape(7, 2, ChannelType.PORT, true));
    for (int rank = 0; rank < 7; rank++) {
      List<Integer> readFrom =
          schedule.ranks().get(rank).blocks().stream()
              .flatMap(block -> block.ops().stream())
              .flatMap(op -> op instanceof Op.Move move ? move.from().stream() : null)
              .map(Chunks::rank)
              .distinct()
              .toList();
      assertThat(readFrom).containsExactly(rank);
    }
  }

  @Test
  void twoRanksShakeHandsAndPutInThreeWays() {
    List<String> blocks =
        Schedules.portAllGather(2, 1).ranks().stream()
            .flatMap(rank -> rank.blocks().stream())
            .map(block -> block.ops().stream().map(Op::kind).toList().toString())
            .toList();
    assertThat(blocks)
        .containsExactly(
            "[signal, wait, put, signal, flush, wait]",
            "[signal, wait, pws, flush]",
            "[signal, wait, pwsf, wait]",
            "[signal, wait, wait]")
        .inOrder();
  }

  @Test
  void aBlockCannotUseAnotherRanksLink() {
    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_GATHER, 3, 1, true);
    ScheduleBuilder.Link link = builder.connect(ChannelType.MEMORY, 0, 1);
    assertThrows(IllegalArgumentException.class, () -> builder.block(2, 0).signal(link));
  }

  @Test
  void aChunkThatIsNotReachedIsRefusedAtThatCall() {
    ScheduleBuilder builder = new ScheduleBuilder(Collective.ALL_GATHER, 3, 1, true);
    ScheduleBuilder.Link link = builder.connect(ChannelType.MEMORY, 0, 1);
    BlockBuilder block = builder.block(0, 0);
    Chunks own = Chunks.output(0, 0);
    Chunks near = Chunks.scratch(1, 0);
    Chunks far = Chunks.scratch(2, 0);
    Schedule before = builder.build();
    assertRefused(
        () -> block.put(link, own, far),
        "cannot reach rank 2's scratch chunk 0 on its link to rank 1");
    assertRefused(() -> block.readReduce(link, own, far, own), "cannot reach rank 2's");
    assertRefused(() -> block.copy(own, near), "without a link");
    assertRefused(
        () -> block.move(OpKind.REDUCE_SEND, link, List.of(own), List.of(own, near, far)),
        "cannot reach rank 2's");
    assertRefused(() -> block.copy(own, Chunks.output(0, 3)), "has chunks 0 to 2");
    assertRefused(() -> block.put(link, own, Chunks.scratch(3, 0)), "there is no rank 3");
    assertRefused(() -> block.storeToGroup(List.of(1, 2), own, own), "not in the group");
    assertThat(builder.build()).isEqualTo(before);

    builder.connect(ChannelType.MEMORY, 0, 2);
    block.move(OpKind.REDUCE_SEND, link, List.of(own), List.of(own, near, far));
    assertThat(builder.build().ranks().get(0).remoteBuffers()).hasSize(2);
  }

  private static void assertRefused(Executable call, String message) {
    assertThat(assertThrows(IllegalArgumentException.class, call))
        .hasMessageThat()
        .contains(message);
  }
}
