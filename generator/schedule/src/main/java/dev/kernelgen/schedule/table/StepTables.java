package dev.kernelgen.schedule.table;

import dev.kernelgen.schedule.Algorithm;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.Schedules;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Verifier;
import java.util.List;

/** The step tables of the built-in schedules. None leaves here unverified. */
public final class StepTables {
  public static final int MAX_RANKS = 256;

  private static final List<Algorithm> ALGORITHMS =
      List.of(
          Algorithm.CHAIN_ALLREDUCE,
          Algorithm.RING_ALLREDUCE,
          Algorithm.RING_ALLGATHER,
          Algorithm.RING_REDUCESCATTER);

  private StepTables() {}

  /** The schedules that have tables. */
  public static List<String> names() {
    return ALGORITHMS.stream().map(Algorithm::toString).toList();
  }

  /**
   * The table of a schedule for a number of ranks.
   *
   * @throws IllegalArgumentException with a message for users, for a wrong name or number
   */
  public static StepTable of(String name, int ranks) {
    if (!names().contains(name)) {
      throw new IllegalArgumentException(
          "no schedule '" + name + "' has step tables; use one of " + String.join(", ", names()));
    }
    if (ranks < 2 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException(
          "step tables are for 2 to " + MAX_RANKS + " ranks, not " + ranks);
    }
    Algorithm algorithm = ALGORITHMS.get(names().indexOf(name));
    Schedules.Shape shape = new Schedules.Shape(ranks, 1, ChannelType.PORT, false);
    // The run-time pipelines any table, so the chain needs no depth of its own.
    return of(
        algorithm == Algorithm.CHAIN_ALLREDUCE
            ? Schedules.chainAllReduce(shape, 1)
            : algorithm.build(shape));
  }

  static StepTable of(Schedule schedule) {
    requireVerified("the schedule", schedule);
    StepTable table = Lowering.lower(schedule);
    requireVerified("the step table", Raising.raise(table, false));
    return table;
  }

  static void requireVerified(String what, Schedule schedule) {
    // The limits are those of MSCCL++'s executor, which doesn't run tables.
    for (Finding fault : Verifier.verify(schedule).faults()) {
      if (fault.kind() != Finding.Kind.LIMIT) {
        throw new IllegalArgumentException(what + " doesn't verify: " + fault);
      }
    }
  }
}
