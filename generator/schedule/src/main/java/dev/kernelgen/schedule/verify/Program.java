package dev.kernelgen.schedule.verify;

import java.util.List;

/**
 * A plan as the verifier simulates it at one message size: the actions of each block, with
 * pipelines unrolled.
 */
record Program(
    BufferLayout layout,
    CellGrid grid,
    List<Block> blocks,
    List<CounterUse> counters,
    boolean doubleScratch) {
  record Block(int rank, List<Action> actions) {}

  long actions() {
    return blocks.stream().mapToLong(block -> block.actions().size()).sum();
  }
}
