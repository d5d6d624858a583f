package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Place;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records where several blocks signal or wait on one counter in no fixed order. For a counter's
 * signals, or its waits, bit k says that "the first k" might be other ones in another interleaving.
 */
final class AmbiguousOrderings {
  record Side(int counter, boolean takes) {}

  private static final BitSet NONE = new BitSet();

  private final Map<Side, BitSet> unsure = new HashMap<>();

  /** An operation that nothing orders after the one before it on its channel or semaphore. */
  private @Nullable Place example;

  @Nullable Place example() {
    return example;
  }

  BitSet on(Side side) {
    return unsure.getOrDefault(side, NONE);
  }

  void note(Place place) {
    example = example == null ? place : example;
  }

  void note(Place place, Side side, int from, int to) {
    note(place);
    unsure.computeIfAbsent(side, unused -> new BitSet()).set(from, to);
  }

  /** Adds another run's ambiguities, and says whether any was new. */
  boolean add(AmbiguousOrderings other) {
    boolean grew = false;
    for (Map.Entry<Side, BitSet> entry : other.unsure.entrySet()) {
      BitSet mine = unsure.computeIfAbsent(entry.getKey(), unused -> new BitSet());
      int before = mine.cardinality();
      mine.or(entry.getValue());
      grew |= mine.cardinality() > before;
    }
    return grew;
  }
}
