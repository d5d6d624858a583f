package dev.kernelgen.schedule.verify;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Cuts the buffers into cells, so that an action covers a cell wholly or not at all. The cuts are
 * at the start of each chunk, and wherever an action begins or ends. Most plans have one cell a
 * chunk.
 *
 * <p>The cuts repeat after a <em>period</em> of one or more chunks. Data only moves by whole
 * periods, so a cell's source and target are cut alike.
 */
final class CellGrid {
  private final long chunkBytes;
  private final long period;
  private final long[] cuts;

  CellGrid(long chunkBytes, long period, LongStream offsets) {
    this.chunkBytes = chunkBytes;
    this.period = period;
    LongStream chunkStarts =
        LongStream.range(0, period / chunkBytes).map(chunk -> chunk * chunkBytes);
    this.cuts =
        LongStream.concat(chunkStarts, offsets.map(offset -> offset % period))
            .distinct()
            .sorted()
            .toArray();
  }

  /** The cell that starts at this offset in a buffer. */
  long cell(long offset) {
    return offset / period * cuts.length + Arrays.binarySearch(cuts, offset % period);
  }

  long firstCell(int chunk) {
    return cell(chunk * chunkBytes);
  }

  /** The first cell of each chunk of a period, and of the next period. */
  IntStream chunkStarts() {
    return IntStream.rangeClosed(0, (int) (period / chunkBytes))
        .map(chunk -> (int) firstCell(chunk));
  }

  long chunk(long cell) {
    return offset(cell) / chunkBytes;
  }

  long bytes(long cell) {
    int part = (int) (cell % cuts.length);
    return (part + 1 < cuts.length ? cuts[part + 1] : period) - cuts[part];
  }

  String describe(long cell) {
    long start = offset(cell) % chunkBytes;
    String part =
        bytes(cell) == chunkBytes
            ? ""
            : " (bytes " + start + ".." + (start + bytes(cell) - 1) + ")";
    return "chunk " + chunk(cell) + part;
  }

  private long offset(long cell) {
    return cell / cuts.length * period + cuts[(int) (cell % cuts.length)];
  }
}
