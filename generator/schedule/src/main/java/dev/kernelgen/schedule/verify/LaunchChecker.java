package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.internal.Trace;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Simulates some launches of a plan at one message size, in as many interleavings as it takes to
 * decide whether they are right.
 */
final class LaunchChecker {
  static final Trace UNTRACED = (place, causes) -> {};

  private static final int CAUTIOUS_RUNS = 16;
  private static final int SHUFFLED_RUNS = 64;

  /**
   * What was found at one message size.
   *
   * @param launch the last launch that ran, counted from 1; any faults are in that one
   * @param undecided why there is no verdict, unless there are faults
   */
  record Ruling(Findings findings, int launch, int steps, @Nullable PlanException undecided) {
    boolean proved() {
      return undecided == null && !findings.hasFaults();
    }
  }

  private final int launches;
  private final WorkLimit budget;
  private final Runnable onAction;

  LaunchChecker(int launches, Runnable onAction) {
    this.launches = launches;
    this.budget = new WorkLimit(launches);
    this.onAction = onAction;
  }

  /**
   * How many launches stand for all that were asked for. If a launch leaves the counters as it
   * found them, each launch meets the one before it in the same way, so two are enough. It takes
   * three to see one half of a double scratch buffer used again.
   */
  int launchesToRun(Program program) {
    boolean balanced =
        program.counters().stream().allMatch(use -> use.surplus == 0 || !use.waiters.any());
    return balanced ? Math.min(launches, program.doubleScratch() ? 3 : 2) : launches;
  }

  Ruling rule(Program program, Trace trace) {
    Interleaving run = run(program, null, null, trace);
    PlanException undecided = null;
    Place ambiguousAt = run.ambiguities.example();
    if (ambiguousAt != null && !run.findings.hasFaults()) {
      Interleaving settled = settle(program, run);
      if (settled == null) {
        undecided =
            new PlanException(
                ambiguousAt,
                "unordered threads share this channel or semaphore, and the plan relies on which comes first, which is not modelled; give each its own");
      } else {
        run = settled;
      }
    }
    if (run.barriers.handedOver != null) {
      undecided =
          new PlanException(
              run.barriers.handedOver,
              "one barrier_id for different sets of blocks is not modelled; give each set its own");
    }
    return new Ruling(run.findings, run.launches.current() + 1, run.steps, undecided);
  }

  /** Returns a cautious run that proves the program, or else a real one that shows a fault. */
  private @Nullable Interleaving settle(Program program, Interleaving first) {
    AmbiguousOrderings assumed = new AmbiguousOrderings();
    assumed.add(first.ambiguities);
    for (int i = 0; i < CAUTIOUS_RUNS; i++) {
      Interleaving cautious = run(program, assumed, null, UNTRACED);
      if (cautious.findings.hasFaults()) {
        break;
      }
      if (!assumed.add(cautious.ambiguities)) {
        return cautious;
      }
    }
    for (int seed = 0; seed < SHUFFLED_RUNS; seed++) {
      Interleaving shuffled = run(program, null, new Random(seed), UNTRACED);
      if (shuffled.findings.hasFaults()) {
        return shuffled;
      }
    }
    return null;
  }

  private Interleaving run(
      Program program,
      @Nullable AmbiguousOrderings assumed,
      @Nullable Random shuffle,
      Trace trace) {
    return new Interleaving(program, assumed, budget, trace, onAction)
        .finish(launchesToRun(program), shuffle);
  }
}
