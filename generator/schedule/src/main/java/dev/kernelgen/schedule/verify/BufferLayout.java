package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Action.Space;

/** Where a rank's input and output lie in memory. In place, the smaller is inside the larger. */
record BufferLayout(Schedule schedule) {
  int ranks() {
    return schedule.ranks().size();
  }

  Space space(Buffer buffer) {
    if (buffer == Buffer.SCRATCH) {
      return Space.SCRATCH;
    }
    boolean input =
        schedule.inPlace()
            ? schedule.collective() == Collective.REDUCE_SCATTER
            : buffer == Buffer.INPUT;
    return input ? Space.INPUT : Space.OUTPUT;
  }

  /** The chunk of its space at which a rank's buffer begins. */
  int base(Buffer buffer, int rank) {
    if (!schedule.inPlace()) {
      return 0;
    }
    return switch (schedule.collective()) {
      case ALL_GATHER -> buffer == Buffer.INPUT ? rank * schedule.inputChunks() : 0;
      case REDUCE_SCATTER -> buffer == Buffer.OUTPUT ? rank * schedule.outputChunks() : 0;
      case ALL_REDUCE, ALL_TO_ALL, OTHER -> 0;
    };
  }

  int chunks(Space space, int rank) {
    return switch (space) {
      case INPUT -> schedule.inputChunks();
      case OUTPUT -> schedule.outputChunks();
      case SCRATCH, PACKETS -> schedule.ranks().get(rank).scratchChunks();
    };
  }

  /** Whether this chunk of a rank's space belongs to its input, or its output. */
  boolean holds(Buffer buffer, int rank, Space space, long chunk) {
    long index = chunk - base(buffer, rank);
    return space == space(buffer) && index >= 0 && index < schedule.chunks(rank, buffer);
  }
}
