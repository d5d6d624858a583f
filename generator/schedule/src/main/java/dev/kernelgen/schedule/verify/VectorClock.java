package dev.kernelgen.schedule.verify;

import java.util.Arrays;

/**
 * A set of events, as a sparse vector clock. An event is a {@code long}: its chain in the high
 * half, and its position on that chain in the low. Holding an event means holding the earlier ones
 * too.
 */
final class VectorClock {
  static final VectorClock EMPTY = new VectorClock(new long[0]);

  /** The latest event of each chain, sorted. */
  private final long[] latest;

  private VectorClock(long[] latest) {
    this.latest = latest;
  }

  static long event(int chain, int position) {
    return ((long) chain << 32) | position;
  }

  static int chain(long event) {
    return (int) (event >>> 32);
  }

  int size() {
    return latest.length;
  }

  long latest(int index) {
    return latest[index];
  }

  boolean has(long event) {
    int at = Arrays.binarySearch(latest, event);
    return at >= 0 || (~at < latest.length && chain(latest[~at]) == chain(event));
  }

  VectorClock with(long event) {
    return join(new VectorClock(new long[] {event}));
  }

  /** The union. It is one of the two clocks itself wherever that holds the other. */
  VectorClock join(VectorClock other) {
    if (other == this || other.latest.length == 0) {
      return this;
    }
    long[] mine = latest;
    long[] theirs = other.latest;
    // Count first: most joins need no new array, and the rest then need only one.
    int size = 0;
    boolean mineAhead = false;
    boolean theirsAhead = false;
    int i = 0;
    int j = 0;
    for (; i < mine.length && j < theirs.length; size++) {
      int order = chain(mine[i]) - chain(theirs[j]);
      mineAhead |= order < 0 || (order == 0 && mine[i] > theirs[j]);
      theirsAhead |= order > 0 || (order == 0 && mine[i] < theirs[j]);
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    if (!theirsAhead && j == theirs.length) {
      return this;
    }
    if (!mineAhead && i == mine.length) {
      return other;
    }
    return new VectorClock(merge(mine, theirs, size + mine.length - i + theirs.length - j));
  }

  private static long[] merge(long[] one, long[] other, int size) {
    long[] merged = new long[size];
    int i = 0;
    int j = 0;
    for (int k = 0; k < size; k++) {
      int order = i == one.length ? 1 : j == other.length ? -1 : chain(one[i]) - chain(other[j]);
      merged[k] = order < 0 ? one[i++] : order > 0 ? other[j++] : Math.max(one[i++], other[j++]);
    }
    return merged;
  }
}
