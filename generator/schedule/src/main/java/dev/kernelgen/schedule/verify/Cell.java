package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.verify.Action.Space;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The smallest piece of a buffer that the verifier tracks: its contents, and the accesses that a
 * later one could still race with.
 */
final class Cell implements WaitTarget {
  final int rank;
  final Space space;
  final long index;

  /** Whether it is in the rank's input, and in its output. In place, it can be in both. */
  final boolean input;

  final boolean output;
  final List<CellMove> readersSinceWrite = new ArrayList<>(0);

  /** Null until something is there. */
  @Nullable CellContents value;

  @Nullable CellMove writer;

  /** The writes in the current launch. */
  int writes;

  /** What a packet's flag tells its reader. */
  HappensBefore told = HappensBefore.NONE;

  Cell(int rank, Space space, long index, boolean input, boolean output) {
    this.input = input;
    this.output = output;
    this.rank = rank;
    this.space = space;
    this.index = index;
  }

  String describe(CellGrid grid) {
    return "rank " + rank + "'s " + space.label + " " + grid.describe(index);
  }
}
