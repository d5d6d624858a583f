package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.verify.Action.Address;
import dev.kernelgen.schedule.verify.Action.Space;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Explains why blocks are stuck: they wait for what nothing provides, or for one another. */
final class Deadlocks {
  /** An operation that would end a wait, if its block got that far. */
  private record Provider(BlockState worker, Place place) {}

  private final CellGrid grid;
  private final List<BlockState> stuck;
  private final Findings findings;
  private final Map<WaitTarget, Provider> providers = new HashMap<>();

  Deadlocks(CellGrid grid, List<BlockState> stuck, Findings findings) {
    this.grid = grid;
    this.stuck = stuck;
    this.findings = findings;
  }

  void report(List<Counter> counters, Barriers barriers, Memory memory) {
    for (BlockState worker : stuck) {
      for (Action action : worker.actions.subList(worker.next, worker.actions.size())) {
        Provider provider = new Provider(worker, action.place());
        if (action instanceof Action.Post post) {
          providers.putIfAbsent(counters.get(post.counter()), provider);
        } else if (action instanceof Action.Barrier barrier
            && barriers.gate(barrier) != worker.awaited) {
          providers.putIfAbsent(barriers.gate(barrier), provider);
        } else if (action instanceof Action.Move move) {
          move.to().forEach(to -> providePackets(memory, to, move.bytes(), provider));
        } else if (action instanceof Action.Queue queue) {
          providePackets(memory, queue.to(), queue.bytes(), provider);
        }
      }
    }
    for (BlockState worker : stuck) {
      if (!providers.containsKey(worker.awaited)) {
        findings.fault(
            Kind.DEADLOCK,
            () -> waits(worker) + ", which no operation is left to provide",
            place(worker));
      }
    }
    Set<BlockState> seen = new HashSet<>();
    stuck.forEach(worker -> followToCycle(worker, seen));
  }

  private void providePackets(Memory memory, Address to, long bytes, Provider provider) {
    for (long offset = 0; to.space() == Space.PACKETS && offset < bytes; ) {
      Cell cell = memory.at(to, offset);
      providers.putIfAbsent(cell, provider);
      offset += grid.bytes(cell.index);
    }
  }

  private void followToCycle(BlockState start, Set<BlockState> seen) {
    List<BlockState> path = new ArrayList<>();
    List<Place> needed = new ArrayList<>();
    BlockState worker = start;
    while (seen.add(worker)) {
      Provider provider = providers.get(worker.awaited);
      if (provider == null) {
        return;
      }
      path.add(worker);
      needed.add(provider.place());
      worker = provider.worker();
    }
    int first = path.indexOf(worker);
    if (first >= 0) {
      List<BlockState> cycle = path.subList(first, path.size());
      findings.fault(
          Kind.DEADLOCK,
          () -> describe(cycle, needed.subList(first, needed.size())),
          cycle.stream().map(Deadlocks::place).toArray(Place[]::new));
    }
  }

  private String describe(List<BlockState> cycle, List<Place> needed) {
    StringBuilder text =
        new StringBuilder("a cycle of waits, each holding up what the one before needs:");
    for (int i = 0; i < cycle.size(); i++) {
      text.append("\n  ").append(waits(cycle.get(i))).append(", from ").append(needed.get(i));
    }
    return text.toString();
  }

  private String waits(BlockState worker) {
    String what;
    if (worker.awaited instanceof Counter counter) {
      what =
          (counter.use.key.channel() == null ? "a release of " : "a signal on ") + counter.use.key;
    } else if (worker.awaited instanceof Cell cell) {
      what = cell.describe(grid);
    } else {
      Action.Barrier barrier = (Action.Barrier) worker.actions.get(worker.next);
      what = "the rest of the " + barrier.blocks() + " blocks at barrier " + barrier.id();
    }
    return place(worker) + " waits for " + what;
  }

  private static Place place(BlockState worker) {
    return worker.actions.get(worker.next).place();
  }
}
