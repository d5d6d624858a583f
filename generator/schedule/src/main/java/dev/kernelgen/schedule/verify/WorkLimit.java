package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.PlanException;

/**
 * Stops the verifier when a plan takes too much work. It counts steps and not time, so a verdict is
 * the same on any machine.
 */
final class WorkLimit {
  /** The unit is one entry of a clock; this is about a minute for each launch that is run. */
  private static final long PER_LAUNCH = 20_000_000_000L;

  /** Three launches stand for any number, in a plan whose counters end as they began. */
  private static final int MOST_LAUNCHES = 3;

  static final int ACTION = 200;
  static final int ACCESS = 200;
  static final int LOOKUP = 10;

  private long left;

  WorkLimit(int launches) {
    left = PER_LAUNCH * Math.min(launches, MOST_LAUNCHES);
  }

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
