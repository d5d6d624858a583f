package dev.kernelgen.schedule.internal.table;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.builtin.Schedules;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The step tables of the built-in schedules and of plans. None leaves here unverified. */
public final class StepTables {
  public static final int MAX_RANKS = 256;

  private static final int MAX_STEPS = 200_000;
  private static final List<Collective> COLLECTIVES =
      List.of(Collective.ALL_REDUCE, Collective.ALL_GATHER, Collective.REDUCE_SCATTER);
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
      throw new IllegalArgumentException(wrongRanks(ranks));
    }
    Algorithm algorithm = ALGORITHMS.get(names().indexOf(name));
    Schedules.Shape shape = new Schedules.Shape(ranks, 1, ChannelType.PORT, false);
    // The run-time pipelines any table, so the chain needs no depth of its own.
    Schedule schedule =
        algorithm == Algorithm.CHAIN_ALLREDUCE
            ? Schedules.chainAllReduce(shape, 1)
            : algorithm.build(shape);
    return of(new Plan(schedule, Plan.Settings.simple(name, 1024, 0, Plan.Settings.ANY_SIZE)));
  }

  /**
   * Verifies a plan, and makes a table that sends the same data between the same ranks and adds it
   * in the same order.
   *
   * @throws PlanException if the plan is wrong or can't be lowered, with the operation at fault
   */
  public static StepTable of(Plan plan) {
    Schedule schedule = plan.schedule();
    if (!COLLECTIVES.contains(schedule.collective())) {
      throw new PlanException(
          "the library has no call for this plan's collective; it runs plans for " + COLLECTIVES);
    }
    int ranks = schedule.ranks().size();
    if (ranks < 2 || ranks > MAX_RANKS) {
      throw new PlanException(wrongRanks(ranks));
    }
    Set<Place> order = new LinkedHashSet<>();
    Optional<Finding> fault =
        firstFault(
            Verifier.report(plan, Conditions.ONCE, (place, causes) -> order.add(place)).verdict());
    if (fault.isPresent()) {
      Optional<Place> place = fault.get().places().stream().findFirst();
      String text = fault.get().toString();
      throw refusal(
          place,
          "the plan doesn't verify: "
              + place.map(at -> text.replace(at.toString(), "this operation")).orElse(text));
    }
    DataFlow flow = DataFlow.of(schedule, order);
    StepTable table = StepWriter.write(schedule, flow);
    if (table.programs().stream().mapToInt(List::size).sum() > MAX_STEPS) {
      throw new PlanException(
          "the plan's table has more than the limit of "
              + MAX_STEPS
              + " steps; use fewer chunks or instances");
    }
    if (!verifies(table, false, false)) {
      throw refusal(
          Optional.ofNullable(flow.ambiguousAt()),
          "the plan is right only through the way in which MSCCL++'s executor splits or addresses such operations, which a step table can't follow; mend what 'plan verify' warns of, and move whole chunks");
    }
    return table;
  }

  /**
   * Whether a table is still right when the input is also the output, and peers write straight into
   * it. If not, the run-time sends such calls through its window.
   */
  public static boolean worksDirectlyInPlace(StepTable table) {
    return verifies(table, true, true);
  }

  static boolean verifies(StepTable table, boolean inPlace, boolean direct) {
    return firstFault(Verifier.verify(StepTableDecoder.raise(table, inPlace, direct))).isEmpty();
  }

  /** The limits are those of MSCCL++'s executor, which doesn't run tables. */
  private static Optional<Finding> firstFault(Verdict verdict) {
    return verdict.faults().stream().filter(f -> f.kind() != Finding.Kind.LIMIT).findFirst();
  }

  private static PlanException refusal(Optional<Place> place, String message) {
    return place.isPresent() ? new PlanException(place.get(), message) : new PlanException(message);
  }

  private static String wrongRanks(int ranks) {
    return "step tables are for 2 to " + MAX_RANKS + " ranks, not " + ranks;
  }
}
