package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.internal.Trace;
import dev.kernelgen.schedule.verify.LaunchChecker.Ruling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a plan, under every interleaving, ends with no deadlock and no race, within the
 * executor's limits, and with the collective's result in every output chunk.
 */
public final class Verifier {
  private static final int ACTIONS_BETWEEN_REPORTS = 1024;

  private final Plan plan;
  private final Conditions conditions;
  private final Trace trace;
  private final Findings findings = new Findings();
  private final WorkLimit unrollingBudget = new WorkLimit(1);
  private final LaunchChecker checker;
  private final Map<CounterUse.Key, Long> surpluses = new HashMap<>();
  private @Nullable PlanException undecided;
  private long actionsDone;
  private long actionsExpected;

  private Verifier(Plan plan, Conditions conditions, Trace trace) {
    this.plan = plan;
    this.conditions = conditions;
    this.trace = trace;
    this.checker = new LaunchChecker(conditions.launchesToVerify(), this::countAction);
  }

  /** Verifies one launch of a schedule under the default settings. */
  public static Verdict verify(Schedule schedule) {
    return verify(
        new Plan(schedule, Plan.Settings.simple("schedule", 1024, 0, Plan.Settings.ANY_SIZE)));
  }

  /**
   * Verifies one launch of a plan.
   *
   * @throws PlanException if it is malformed, too large or not modelled
   */
  public static Verdict verify(Plan plan) {
    return report(plan, Conditions.ONCE).verdict();
  }

  /** Verifies a plan as it will be run, and counts what it costs. */
  public static Report report(Plan plan, Conditions conditions) {
    return report(plan, conditions, LaunchChecker.UNTRACED);
  }

  /** The same, and tells {@code trace} of the progress, and of the first launch's operations. */
  public static Report report(Plan plan, Conditions conditions, Trace trace) {
    PlanValidator.require(plan, conditions);
    return new Verifier(plan, conditions, trace).report();
  }

  /** Checks only the executor's limits and the nodes, which is quick for a plan of any size. */
  public static Verdict checkLimits(Plan plan, Conditions conditions) {
    Findings findings = new Findings();
    ExecutorLimits.check(plan, conditions, findings);
    return findings.verdict();
  }

  private Report report() {
    ExecutorLimits.check(plan, conditions, findings);
    MessageSizes sizes = new MessageSizes(plan, findings);
    Findings found = new Findings();
    Program program = Unroller.unroll(plan, sizes.smallest(), found, unrollingBudget);
    List<Long> all = List.copyOf(sizes.all(lead(program)));
    AccessPatterns patterns = new AccessPatterns();
    Counts counts = null;
    for (int i = 0; i < all.size(); i++) {
      if (i > 0) {
        program = Unroller.unroll(plan, all.get(i), found, unrollingBudget);
      }
      String atSize = sizes.describe(all.get(i));
      // After an overrun, the addresses mean nothing.
      if (!found.hasFaults() && (all.size() == 1 || patterns.isNew(program))) {
        requireSteady(program);
        expect(program, all.size() - i);
        Ruling ruling = checker.rule(program, i == 0 ? trace : LaunchChecker.UNTRACED);
        undecided = ruling.undecided() == null ? undecided : ruling.undecided();
        found.include(ruling.findings(), inLaunch(ruling));
        if (conditions.endless() && ruling.proved()) {
          findExhaustedSemaphores(program, found);
          ResultChecker.promoteLostData(found);
        }
        counts = i == 0 ? count(program, ruling, sizes.messageBytes(all.get(0))) : counts;
      }
      findings.include(found, atSize);
      if (found.hasFaults()) {
        return new Report(findings.verdict(), Optional.empty());
      }
      found = new Findings();
    }
    // Being undecided matters even beside a broken limit, which a caller may choose to overlook.
    if (undecided != null) {
      throw undecided;
    }
    return new Report(
        findings.verdict(), Optional.ofNullable(findings.hasFaults() ? null : counts));
  }

  /** A semaphore that each launch lowers runs out, even if it outlasts the launches that ran. */
  private static void findExhaustedSemaphores(Program program, Findings found) {
    for (CounterUse counter : program.counters()) {
      if (counter.surplus < 0) {
        found.fault(
            Finding.Kind.DEADLOCK,
            () ->
                "each launch lowers rank "
                    + counter.key.rank()
                    + "'s "
                    + counter.key
                    + ", so launch "
                    + (counter.initial / -counter.surplus + 1)
                    + " hangs at the latest; give every acquire its release");
      }
    }
  }

  /** For a fault that the first launch doesn't have: its launch, and what usually mends it. */
  private String inLaunch(Ruling ruling) {
    if (ruling.launch() == 1 || !ruling.findings().hasFaults()) {
      return "";
    }
    return " [in launch "
        + ruling.launch()
        + "]; "
        + remedy(ruling.findings().verdict().faults().get(0));
  }

  private String remedy(Finding fault) {
    if (fault.kind() != Finding.Kind.RACE) {
      return "make each launch leave its semaphores and scratch as the next one needs them";
    }
    boolean halvesHelp =
        fault.places().get(0).kind().usesPackets() && !plan.settings().doubleScratch();
    return (halvesHelp ? "set use_double_scratch_buffer, or " : "")
        + "add the signal and wait, or the flush, that orders it";
  }

  private Counts count(Program program, Ruling ruling, long messageBytes) {
    int perNode = conditions.ranksPerNode();
    return new Counts(
        ruling.steps(),
        Traffic.busiest(program, messageBytes, 1),
        perNode < program.layout().ranks()
            ? Optional.of(Traffic.busiest(program, messageBytes, perNode))
            : Optional.empty());
  }

  /** Guesses that the sizes still to come take as many actions as this one. */
  private void expect(Program program, int sizesLeft) {
    actionsExpected = actionsDone + program.actions() * sizesLeft * checker.launchesToRun(program);
  }

  private void countAction() {
    if (++actionsDone % ACTIONS_BETWEEN_REPORTS == 0) {
      trace.progressed(actionsDone, Math.max(actionsDone, actionsExpected));
    }
  }

  /** The most that a counter in a pipeline can be ahead or behind through what is outside it. */
  private static long lead(Program program) {
    return program.counters().stream()
        .filter(counter -> counter.usedInPipeline)
        .mapToLong(counter -> counter.initial + counter.usesOutsidePipelines)
        .max()
        .orElse(0);
  }

  /** A few sizes stand for all only if a pipeline's waits keep pace with the signals for them. */
  private void requireSteady(Program program) {
    for (CounterUse counter : program.counters()) {
      Long before = counter.takenInPipeline ? surpluses.put(counter.key, counter.surplus) : null;
      if (before != null && before != counter.surplus) {
        undecided =
            new PlanException(
                "rank "
                    + counter.key.rank()
                    + "'s "
                    + counter.key
                    + " is raised and awaited at different rates in pipelines, which is not modelled");
      }
    }
  }
}
