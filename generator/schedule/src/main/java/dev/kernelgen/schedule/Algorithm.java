package dev.kernelgen.schedule;

import java.util.Locale;

/** The built-in schedules by name. {@link #toString} is the name on the command line. */
public enum Algorithm {
  RING_ALLREDUCE,
  RING_ALLGATHER,
  RING_REDUCESCATTER,
  CHAIN_ALLREDUCE,
  PORT_ALLGATHER;

  private static final int CHAIN_DEPTH = 4;

  public Schedule build(Schedules.Shape shape) {
    return switch (this) {
      case RING_ALLREDUCE -> Schedules.ringAllReduce(shape);
      case RING_ALLGATHER -> Schedules.ringAllGather(shape);
      case RING_REDUCESCATTER -> Schedules.ringReduceScatter(shape);
      case CHAIN_ALLREDUCE -> Schedules.chainAllReduce(shape, CHAIN_DEPTH);
      case PORT_ALLGATHER -> {
        if (shape.channel() != ChannelType.PORT || !shape.inPlace()) {
          throw new IllegalArgumentException(this + " is always in place, on port channels");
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
