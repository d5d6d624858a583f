package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One cell's worth of a move. Besides barriers and signals, pieces are ordered element by element:
 * a packet is read after it was written, and a thread's own accesses keep their order. That is all
 * that protects an in-place packet plan.
 */
final class CellMove {
  /** The pieces of a block, between two barriers, that give each element to the same thread. */
  static final class Strand {
    @Nullable CellMove last;
    HappensBefore past;

    Strand(HappensBefore past) {
      this.past = past;
    }
  }

  final Place place;

  /** The event that stands for this piece being wholly done. */
  final long event;

  /** The first piece of this one's strand; a port's piece is alone. */
  final CellMove strandHead;

  final boolean queued;

  /** Counted from 0. */
  final int launch;

  private List<CellMove> followers = List.of();
  private @Nullable Object lastSearch;

  CellMove(Place place, int launch, long event, @Nullable CellMove sameThreads, boolean queued) {
    this.place = place;
    this.launch = launch;
    this.event = event;
    this.strandHead = sameThreads == null ? this : sameThreads.strandHead;
    this.queued = queued;
    if (sameThreads != null) {
      sameThreads.leadsTo(this);
    }
  }

  /** Records that each element of {@code later} is handled after the same element of this. */
  void leadsTo(CellMove later) {
    if (followers.isEmpty()) {
      followers = new ArrayList<>(1);
    }
    followers.add(later);
  }

  /** Whether this or any piece that it leads to passes a test, such as having run by some point. */
  boolean leadsToAny(Predicate<CellMove> test, WorkLimit budget) {
    if (test.test(this)) {
      return true;
    }
    Object search = new Object();
    Deque<CellMove> open = new ArrayDeque<>(followers);
    while (!open.isEmpty()) {
      CellMove piece = open.poll();
      budget.spend(WorkLimit.LOOKUP);
      if (piece.lastSearch != search) {
        piece.lastSearch = search;
        if (test.test(piece)) {
          return true;
        }
        open.addAll(piece.followers);
      }
    }
    return false;
  }
}
