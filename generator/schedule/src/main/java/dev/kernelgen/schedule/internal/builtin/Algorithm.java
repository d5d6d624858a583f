package dev.kernelgen.schedule.internal.builtin;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Schedule;
import java.util.Locale;

/** The built-in schedules by name. {@link #toString} is the name on the command line. */
public enum Algorithm {
  RING_ALLREDUCE,
  RING_ALLGATHER,
  RING_REDUCESCATTER,
  CHAIN_ALLREDUCE,
  PORT_ALLGATHER,
  ALL_PAIRS_ALLREDUCE,
  TWO_LEVEL_ALLREDUCE,
  SWITCH_ALLREDUCE;

  private static final int CHAIN_DEPTH = 4;

  /** The schedule for ranks that are all on one node. */
  public Schedule build(Schedules.Shape shape) {
    return build(shape, shape.ranks());
  }

  /**
   * The schedule for nodes of a given size, which only the two-level AllReduce depends on.
   *
   * @throws IllegalArgumentException with a message for users, if the algorithm lacks this shape
   */
  public Schedule build(Schedules.Shape shape, int ranksPerNode) {
    return switch (this) {
      case RING_ALLREDUCE -> Schedules.ringAllReduce(shape);
      case RING_ALLGATHER -> Schedules.ringAllGather(shape);
      case RING_REDUCESCATTER -> Schedules.ringReduceScatter(shape);
      case CHAIN_ALLREDUCE -> Schedules.chainAllReduce(shape, CHAIN_DEPTH);
      case ALL_PAIRS_ALLREDUCE -> Schedules.allPairsAllReduce(shape);
      case TWO_LEVEL_ALLREDUCE -> Schedules.twoLevelAllReduce(shape, ranksPerNode);
      case SWITCH_ALLREDUCE -> Schedules.switchAllReduce(shape);
      case PORT_ALLGATHER -> {
        if (shape.channel() != ChannelType.PORT || !shape.inPlace()) {
          throw new IllegalArgumentException(
              "it is always in place, on ports; ring-allgather takes these options");
        }
        yield Schedules.portAllGather(shape.ranks(), shape.instances());
      }
    };
  }

  @Override
  public String toString() {
    return name().replace('_', '-').toLowerCase(Locale.ROOT);
  }
}
