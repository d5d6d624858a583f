package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.verify.CellMove.Strand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A simulated thread block: its next action, and the events that happen before each of its threads.
 */
final class BlockState {
  /** How much of a range a thread takes at a time. For a switch's sum it depends on the type. */
  private enum Bite {
    VECTOR,
    PACKET,
    SWITCH_SUM
  }

  /** Threads take their bites in turn from the start of a range. */
  private record Assignment(long offset, long bytes, Bite bite) {}

  final int rank;
  final List<Action> actions;
  int next;

  /** How many bytes of the next move's packets have arrived. */
  long polled;

  @Nullable WaitTarget awaited;

  private final EventChains chains;
  private final List<HappensBefore> threads = new ArrayList<>(1);
  private final Map<Assignment, Strand> strands = new HashMap<>(2);

  /** What every thread knows: the state at the last barrier. */
  private HappensBefore common;

  /** All moves between two barriers are done at the second, so one event stands for them. */
  private long movesDone = -1;

  private long lastEvent;

  BlockState(Program.Block block, EventChains chains, long launch) {
    this.rank = block.rank();
    this.actions = block.actions();
    this.chains = chains;
    this.common = HappensBefore.NONE.with(launch);
    this.lastEvent = launch;
  }

  boolean finished() {
    return next == actions.size();
  }

  HappensBefore thread(int thread) {
    return thread < threads.size() ? threads.get(thread) : common;
  }

  void learn(int thread, HappensBefore news) {
    while (threads.size() <= thread) {
      threads.add(common);
    }
    threads.set(thread, threads.get(thread).join(news));
  }

  /** Marks the point that one thread has reached. */
  long mark(int thread) {
    lastEvent = chains.next(thread(thread), lastEvent);
    learn(thread, HappensBefore.NONE.with(lastEvent));
    return lastEvent;
  }

  long movesDone() {
    if (movesDone < 0) {
      movesDone = chains.next(common, lastEvent);
      lastEvent = movesDone;
    }
    return movesDone;
  }

  Strand strand(long offset, long bytes, OpKind kind) {
    Bite bite =
        kind.usesPackets()
            ? Bite.PACKET
            : kind == OpKind.GROUP_REDUCE_STORE ? Bite.SWITCH_SUM : Bite.VECTOR;
    return strands.computeIfAbsent(
        new Assignment(offset, bytes, bite), unused -> new Strand(common));
  }

  /** Lets every thread know what any knows, and returns that. */
  HappensBefore sync() {
    for (HappensBefore thread : threads) {
      common = common.join(thread);
    }
    for (Strand strand : strands.values()) {
      common = common.join(strand.past);
    }
    if (movesDone >= 0) {
      common = common.with(movesDone);
    }
    threads.clear();
    strands.clear();
    movesDone = -1;
    return common;
  }

  /** Goes on with this past, which holds what {@link #sync} returned. */
  void resume(HappensBefore past) {
    common = past;
  }
}
