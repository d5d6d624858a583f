package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Simulates the barriers between a rank's thread blocks. */
final class Barriers {
  private record Key(int rank, int id) {}

  /** One barrier of one rank. */
  static final class Gate implements WaitTarget {
    final List<BlockState> arrived = new ArrayList<>();
    private List<BlockState> lastRound = List.of();
    private HappensBefore gathered = HappensBefore.NONE;
    private long lastOpened = -1;
  }

  private final Map<Key, Gate> gates = new HashMap<>();
  private final EventChains chains;
  private final Findings findings;

  /** A barrier that passes from one set of blocks to another; a slow block may miss its opening. */
  @Nullable Place handedOver;

  Barriers(EventChains chains, Findings findings) {
    this.chains = chains;
    this.findings = findings;
  }

  /** Every barrier is ready for use again once its kernel has ended. */
  void reset() {
    gates.clear();
  }

  Gate gate(Action.Barrier action) {
    return gates.computeIfAbsent(new Key(action.place().rank(), action.id()), unused -> new Gate());
  }

  /** Returns the blocks that this arrival lets through, itself included, or none. */
  List<BlockState> arrive(BlockState worker, Action.Barrier action) {
    Gate gate = gate(action);
    Place place = action.place();
    HappensBefore past = worker.sync();
    if (gate.lastOpened >= 0 && !past.executed().has(gate.lastOpened)) {
      findings.fault(
          Kind.RACE,
          () ->
              place
                  + " can reach barrier "
                  + action.id()
                  + " while other blocks fill it; num_threadblocks must count every block that uses it",
          place);
    }
    if (!gate.arrived.isEmpty()) {
      BlockState first = gate.arrived.get(0);
      Action.Barrier other = (Action.Barrier) first.actions.get(first.next);
      if (other.blocks() != action.blocks()) {
        findings.fault(
            Kind.DEADLOCK,
            () ->
                place
                    + " expects "
                    + action.blocks()
                    + " blocks at barrier "
                    + action.id()
                    + ", but "
                    + other.place()
                    + " expects "
                    + other.blocks(),
            place,
            other.place());
      }
    }
    gate.arrived.add(worker);
    gate.gathered = gate.gathered.join(past);
    if (gate.arrived.size() < action.blocks()) {
      return List.of();
    }
    List<BlockState> through = List.copyOf(gate.arrived);
    if (!new HashSet<>(through).containsAll(gate.lastRound)) {
      handedOver = place;
    }
    gate.lastOpened = chains.next(gate.gathered, 0);
    HappensBefore opened = gate.gathered.with(gate.lastOpened);
    through.forEach(block -> block.resume(opened));
    gate.lastRound = through;
    gate.arrived.clear();
    gate.gathered = HappensBefore.NONE;
    return through;
  }
}
