package dev.kernelgen.schedule.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * When each rank's kernels start and end in one run. A rank's launch follows all its blocks of the
 * launch before, but nothing orders it with another rank's.
 *
 * <p>A launch begins with a clock that holds only the event of its start, so it costs no more than
 * the first. What that event stands for is looked up here, when an access meets an older one.
 */
final class Launches {
  /** A kernel's start, and all that had happened before it. */
  private record Start(long event, HappensBefore before) {}

  private final EventChains chains;
  private final WorkLimit budget;
  private final List<Start[]> starts = new ArrayList<>();
  private final HappensBefore[] ends;

  Launches(EventChains chains, WorkLimit budget, int ranks) {
    this.chains = chains;
    this.budget = budget;
    this.ends = new HappensBefore[ranks];
    Arrays.fill(ends, HappensBefore.NONE);
  }

  /** The launch under way, counted from 0. */
  int current() {
    return starts.size() - 1;
  }

  /** Starts the next launch on every rank. */
  void begin() {
    Start[] next = new Start[ends.length];
    for (int rank = 0; rank < ends.length; rank++) {
      next[rank] = new Start(chains.next(HappensBefore.NONE, 0), spelledOut(ends[rank]));
      ends[rank] = HappensBefore.NONE.with(next[rank].event());
    }
    starts.add(next);
  }

  /** Adds to a past all that the starts in it stand for. */
  private HappensBefore spelledOut(HappensBefore past) {
    HappensBefore all = past;
    for (int rank = 0; rank < ends.length; rank++) {
      Start known = latestStart(rank, past, 1);
      if (known != null) {
        budget.spend(all.executed().size());
        all = all.join(known.before());
      }
    }
    return all;
  }

  /** The event of a rank's current kernel starting. */
  long start(int rank) {
    return starts.get(current())[rank].event();
  }

  /** What a rank's start and its finished blocks know: once all have finished, its end. */
  HappensBefore end(int rank) {
    return ends[rank];
  }

  void finishBlock(int rank, HappensBefore past) {
    ends[rank] = ends[rank].join(past);
  }

  int mostSteps() {
    return Arrays.stream(ends).mapToInt(HappensBefore::steps).max().orElse(0);
  }

  /** Whether a piece has run before a point on {@code rank} that has this past. */
  boolean hasRun(CellMove piece, int rank, HappensBefore past) {
    return past.executed().has(piece.event)
        || precedesAStart(piece, rank, past, HappensBefore::executed);
  }

  /**
   * Whether a write of an earlier launch has reached memory. Even a relaxed signal or a packet can
   * show that, by showing that a later kernel has started.
   */
  boolean landedEarlier(CellMove writer, int rank, HappensBefore past) {
    return precedesAStart(writer, rank, past, HappensBefore::released);
  }

  private boolean precedesAStart(
      CellMove piece, int rank, HappensBefore past, Function<HappensBefore, VectorClock> strength) {
    if (piece.launch == current()) {
      return false;
    }
    // The two ranks concerned are the likely witnesses, so they are asked first.
    for (int i = -2; i < ends.length; i++) {
      int witness = i == -2 ? rank : i == -1 ? piece.place.rank() : i;
      Start known = latestStart(witness, past, piece.launch + 1);
      if (known != null && strength.apply(known.before()).has(piece.event)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Start latestStart(int rank, HappensBefore past, int earliest) {
    for (int launch = current(); launch >= earliest; launch--) {
      budget.spend(WorkLimit.LOOKUP);
      if (past.executed().has(starts.get(launch)[rank].event())) {
        return starts.get(launch)[rank];
      }
    }
    return null;
  }
}
