package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.verify.Action.Address;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Lets the verifier skip a message size at which a plan touches the same cells, with the same
 * threads, as at an earlier one.
 */
final class AccessPatterns {
  /** Larger programs are simply run again, so that what is remembered stays small. */
  private static final int MAX_ACTIONS = 100_000;

  private final Set<IntBuffer> seen = new HashSet<>();

  boolean isNew(Program program) {
    return program.actions() > MAX_ACTIONS || seen.add(IntBuffer.wrap(pattern(program)));
  }

  private static int[] pattern(Program program) {
    CellGrid grid = program.grid();
    IntStream.Builder pattern = IntStream.builder();
    grid.chunkStarts().forEach(pattern);
    for (Program.Block block : program.blocks()) {
      pattern.add(-block.actions().size() - 1);
      Map<List<Long>, Integer> strands = new HashMap<>();
      for (Action action : block.actions()) {
        if (action instanceof Action.Move move) {
          move.from().forEach(from -> range(pattern, grid, from, move.bytes()));
          move.to().forEach(to -> range(pattern, grid, to, move.bytes()));
          long cell = grid.cell(move.from().get(0).offset());
          for (long offset = 0; offset < move.bytes(); offset += grid.bytes(cell++)) {
            pattern.add(
                strands.computeIfAbsent(
                    List.of(offset, grid.bytes(cell)), unused -> strands.size()));
          }
        } else if (action instanceof Action.Queue queue) {
          range(pattern, grid, queue.from(), queue.bytes());
          range(pattern, grid, queue.to(), queue.bytes());
        }
      }
    }
    return pattern.build().toArray();
  }

  private static void range(IntStream.Builder pattern, CellGrid grid, Address start, long bytes) {
    long first = grid.cell(start.offset());
    pattern
        .add((int) (first >> Integer.SIZE))
        .add((int) first)
        .add((int) (grid.cell(start.offset() + bytes) - first));
  }
}
