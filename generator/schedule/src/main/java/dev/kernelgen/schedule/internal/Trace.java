package dev.kernelgen.schedule.internal;

import dev.kernelgen.schedule.Place;
import java.util.List;

/**
 * A listener for the verifier: it is told each operation of one interleaving, and the progress. An
 * operation can be several steps.
 */
@FunctionalInterface
public interface Trace {
  /**
   * The operation at {@code place} ran, once the signals or packets of {@code causes} were there.
   */
  void ran(Place place, List<Place> causes);

  /** The verifier has taken {@code done} actions, and expects to take about {@code total}. */
  default void progressed(long done, long total) {}
}
