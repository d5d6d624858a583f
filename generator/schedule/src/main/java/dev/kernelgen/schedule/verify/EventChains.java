package dev.kernelgen.schedule.verify;

import java.util.Arrays;

/**
 * Numbers each simulated event by a chain and a position in it. A chain is a run of events that
 * each happen after the last, and is one component of a vector clock. An event extends any chain
 * whose last event it follows, even another block's, so clocks are only as wide as the plan is
 * parallel.
 */
final class EventChains {
  private long[] last = new long[64];
  private int count;

  /** A new event after {@code past}; if it can, on the chain of {@code previous}. */
  long next(HappensBefore past, long previous) {
    VectorClock seen = past.visible();
    int preferred = VectorClock.chain(previous);
    if (preferred < count && seen.has(last[preferred])) {
      return ++last[preferred];
    }
    for (int i = 0; i < seen.size(); i++) {
      int chain = VectorClock.chain(seen.latest(i));
      if (last[chain] == seen.latest(i)) {
        return ++last[chain];
      }
    }
    if (count == last.length) {
      last = Arrays.copyOf(last, 2 * count);
    }
    last[count] = VectorClock.event(count, 1);
    return last[count++];
  }
}
