package dev.kernelgen.schedule.verify;

/**
 * Merges the clock that a packet carries into its reader's, and caches the latest results, since
 * most packets of one move carry the same clock.
 */
final class PacketClockCache {
  private static final int SLOTS = 4096;

  private record Union(VectorClock known, VectorClock told, VectorClock both) {}

  private final WorkLimit budget;
  private Union[] recent = {};

  PacketClockCache(WorkLimit budget) {
    this.budget = budget;
  }

  /** A packet tells only what has been executed; see {@link HappensBefore#unreleased}. */
  HappensBefore add(HappensBefore known, HappensBefore told) {
    return new HappensBefore(
        union(known.executed(), told.executed()),
        known.released(),
        known.visible(),
        Math.max(known.steps(), told.steps()));
  }

  private VectorClock union(VectorClock known, VectorClock told) {
    if (recent.length == 0) {
      recent = new Union[SLOTS];
    }
    int slot =
        Math.floorMod(31 * System.identityHashCode(known) + System.identityHashCode(told), SLOTS);
    Union last = recent[slot];
    if (last == null || last.known() != known || last.told() != told) {
      last = new Union(known, told, known.join(told));
      recent[slot] = last;
    }
    // Charged on every call, so that the budget does not depend on the hash codes.
    budget.spend(last.both().size());
    return last.both();
  }
}
