package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.PlanException;

/** Bounds the work on one plan. It counts work and not time, so a verdict is the same anywhere. */
final class Budget {
  /** The unit is one entry of a clock; this is about a minute. */
  private static final long TOTAL = 20_000_000_000L;

  static final int STEP = 200;
  static final int ACCESS = 200;
  static final int LOOKUP = 10;

  private long left = TOTAL;

  void spend(long work) {
    left -= work;
    if (left < 0) {
      throw tooLarge("its operations are too many and too entangled");
    }
  }

  static PlanException tooLarge(String why) {
    return new PlanException("the plan is too large to verify: " + why);
  }
}
