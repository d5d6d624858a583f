package dev.kernelgen.schedule.internal.picture;

import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;

/** A plan drawn as SVG: a lane for each rank, a row for each block, and its faults in red. */
public record Picture(String svg, Verdict verdict) {
  private static final int MAX_OPERATIONS = 20_000;

  /** Verifies a plan as it will be run, and draws its first launch with the faults of any. */
  public static Picture of(Plan plan, Conditions conditions) {
    long operations = plan.schedule().operations();
    if (operations > MAX_OPERATIONS) {
      throw new PlanException(
          "a picture holds up to "
              + MAX_OPERATIONS
              + " operations, and this plan has "
              + operations
              + "; draw it with fewer ranks or instances");
    }
    Timeline timeline = new Timeline();
    Verdict verdict = Verifier.report(plan, conditions, timeline).verdict();
    return new Picture(new Drawing(plan, timeline, verdict).svg(), verdict);
  }
}
