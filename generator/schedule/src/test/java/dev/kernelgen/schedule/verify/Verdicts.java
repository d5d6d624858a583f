package dev.kernelgen.schedule.verify;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import java.util.List;
import java.util.stream.Collectors;

/** The verifier's answers, as the text that a user reads. */
final class Verdicts {
  private Verdicts() {}

  static String faults(Schedule schedule) {
    return faults(Samples.plan(schedule));
  }

  static String faults(Plan plan) {
    return text(Verifier.verify(plan).faults());
  }

  /** The warnings on a plan that must verify. */
  static String warnings(Schedule schedule) {
    Verdict verdict = Verifier.verify(Samples.plan(schedule));
    assertThat(verdict.faults()).isEmpty();
    return text(verdict.warnings());
  }

  static String refusal(Plan plan) {
    return assertThrows(PlanException.class, () -> Verifier.verify(plan)).getMessage();
  }

  static String refusal(Schedule schedule) {
    return refusal(Samples.plan(schedule));
  }

  private static String text(List<Finding> findings) {
    return findings.stream().map(Finding::toString).collect(Collectors.joining("\n"));
  }
}
