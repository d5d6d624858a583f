package dev.kernelgen.schedule.internal.picture;

import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.internal.Trace;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Places a plan's operations in the columns of its picture, each after all that it waited for. */
final class Timeline implements Trace {
  /** A signal, a release or a packet, from its sender to the operation that waited for it. */
  record Arrow(Place from, Place to) {}

  private record BlockId(int rank, int block) {}

  final Map<Place, Integer> columns = new HashMap<>();
  final Set<Arrow> arrows = new LinkedHashSet<>();
  private final Map<BlockId, Place> latest = new HashMap<>();
  private final Set<Place> leaving = new LinkedHashSet<>();

  @Override
  public void ran(Place place, List<Place> causes) {
    BlockId block = new BlockId(place.rank(), place.block());
    Place previous = latest.get(block);
    if (columns.containsKey(place) && !place.equals(previous)) {
      // A pipeline is drawn once, however often it repeats.
      return;
    }
    int column = previous == null ? 0 : column(previous) + (place.equals(previous) ? 0 : 1);
    for (Place cause : causes) {
      if (place.kind() != OpKind.BARRIER) {
        column = Math.max(column, column(cause) + 1);
        arrows.add(new Arrow(cause, place));
      }
    }
    columns.put(place, column);
    latest.put(block, place);
    if (place.kind() == OpKind.BARRIER) {
      align(place, causes.isEmpty() ? place : causes.get(0));
    }
  }

  /** The blocks of a barrier leave it together, the one that came last being told last. */
  private void align(Place place, Place lastToCome) {
    leaving.add(place);
    if (place.equals(lastToCome)) {
      int column = leaving.stream().mapToInt(this::column).max().orElse(0);
      leaving.forEach(barrier -> columns.put(barrier, column));
      leaving.clear();
    }
  }

  private int column(Place place) {
    return columns.getOrDefault(place, 0);
  }
}
