package dev.kernelgen.internal.plan;

import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.verify.Conditions;
import org.jspecify.annotations.Nullable;

/** Checks the numbers that the plan commands are given. */
public final class OptionRanges {
  private OptionRanges() {}

  /** Each argument is null if its option was not given. */
  public static Conditions conditions(@Nullable Integer launches, @Nullable Integer ranksPerNode) {
    return new Conditions(
        launches == null ? 1 : between("--launches", launches, 1, Conditions.MAX_LAUNCHES),
        ranksPerNode == null
            ? Plan.MAX_RANKS
            : between("--ranks-per-node", ranksPerNode, 1, Plan.MAX_RANKS),
        /* endless= */ launches == null);
  }

  static int between(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw Fail.because(option + " must be from " + least + " to " + most + ", not " + value, "");
    }
    return value;
  }
}
