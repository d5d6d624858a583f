package dev.kernelgen.schedule.picture;

import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;

/** A plan drawn as SVG: a lane for each rank, a row for each block, and its faults in red. */
public record Picture(String svg, Verdict verdict) {
  private static final int MAX_OPERATIONS = 20_000;

  /** Verifies and draws a plan. */
  public static Picture of(Plan plan) {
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
    Verdict verdict = Verifier.verify(plan, timeline);
    return new Picture(new Drawing(plan, timeline, verdict).svg(), verdict);
  }
}
