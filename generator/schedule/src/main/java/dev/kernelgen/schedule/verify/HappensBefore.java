package dev.kernelgen.schedule.verify;

/**
 * The events that happen before some point, at three strengths, each within the one before. Without
 * relaxed signals and packets they are one and the same clock.
 *
 * @param executed they have run, so what they read may be overwritten
 * @param released what they wrote has also reached memory, and may be overwritten
 * @param visible what they wrote may also be read here
 * @param steps the most waits for another rank on any path to this point
 */
record HappensBefore(VectorClock executed, VectorClock released, VectorClock visible, int steps) {
  static final HappensBefore NONE =
      new HappensBefore(VectorClock.EMPTY, VectorClock.EMPTY, VectorClock.EMPTY, 0);

  HappensBefore with(long event) {
    VectorClock alone = VectorClock.EMPTY.with(event);
    return join(new HappensBefore(alone, alone, alone, 0));
  }

  HappensBefore join(HappensBefore other) {
    if (equals(other)) {
      return this;
    }
    VectorClock allExecuted = executed.join(other.executed);
    VectorClock allReleased =
        released == executed && other.released == other.executed
            ? allExecuted
            : released.join(other.released);
    VectorClock allVisible =
        visible == released && other.visible == other.released
            ? allReleased
            : visible.join(other.visible);
    return new HappensBefore(allExecuted, allReleased, allVisible, Math.max(steps, other.steps));
  }

  /** What a relaxed signal or a packet tells its reader. */
  HappensBefore unreleased() {
    return new HappensBefore(executed, VectorClock.EMPTY, VectorClock.EMPTY, steps);
  }

  /** What a relaxed wait learns from a signal. */
  HappensBefore unacquired() {
    return new HappensBefore(executed, released, VectorClock.EMPTY, steps);
  }

  /** The same news, once it has reached another rank. */
  HappensBefore crossed() {
    return new HappensBefore(executed, released, visible, steps + 1);
  }
}
