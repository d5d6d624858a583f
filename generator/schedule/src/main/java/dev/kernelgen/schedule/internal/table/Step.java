package dev.kernelgen.schedule.internal.table;

import java.util.List;
import java.util.Locale;

/**
 * One thing that a whole thread block does, and has finished before it does the next.
 *
 * @param chunks the target, then the sources; none for a wait
 * @param peer how far after this rank the other rank is; 0 for a local step
 * @param ordinal how many puts went from that sender to that receiver before this one
 */
public record Step(Action action, List<Chunk> chunks, int peer, int ordinal) {
  public Step {
    chunks = List.copyOf(chunks);
  }

  /** A put writes the peer's chunk and then signals; a wait ends on that signal. */
  public enum Action {
    COPY,
    REDUCE,
    PUT,
    WAIT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Peers can't reach the caller's buffers. The other spaces make up the window, which they can: a
   * copy of the input chunk being put, and the schedule's output and scratch.
   */
  public enum Space {
    CALLER_INPUT,
    CALLER_OUTPUT,
    STAGING,
    OUTPUT,
    SCRATCH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public record Chunk(Space space, int index) {}

  static Step copy(Chunk to, Chunk from) {
    return new Step(Action.COPY, List.of(to, from), 0, 0);
  }
}
