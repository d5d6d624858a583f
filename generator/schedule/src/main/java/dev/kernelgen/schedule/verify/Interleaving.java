package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.internal.Trace;
import dev.kernelgen.schedule.verify.Action.Address;
import dev.kernelgen.schedule.verify.Action.Space;
import dev.kernelgen.schedule.verify.CellMove.Strand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a plan in one order of its blocks, tracking what happens before what. With no race and
 * no {@link AmbiguousOrderings}, every other order does the same. All ranks end one launch before
 * any begins the next. That order tells them nothing, so what a fast rank could spoil shows as a
 * race.
 */
final class Interleaving {
  final Findings findings = new Findings();
  final AmbiguousOrderings ambiguities = new AmbiguousOrderings();
  final Barriers barriers;
  final Launches launches;

  /** The steps on the longest path through the first launch. */
  int steps;

  private final Program program;
  private final WorkLimit budget;
  private Trace trace;
  private final Runnable onAction;
  private final EventChains chains = new EventChains();
  private final Memory memory;
  private final PacketClockCache news;
  private final List<Counter> counters = new ArrayList<>();

  private final Deque<BlockState> ready = new ArrayDeque<>();
  private final Map<WaitTarget, List<BlockState>> sleepers = new HashMap<>();
  private final List<Place> causes = new ArrayList<>();

  /** {@code assumed} makes the run a cautious one; see {@link Counter}. */
  Interleaving(
      Program program,
      @Nullable AmbiguousOrderings assumed,
      WorkLimit budget,
      Trace trace,
      Runnable onAction) {
    this.program = program;
    this.budget = budget;
    this.trace = trace;
    this.onAction = onAction;
    launches = new Launches(chains, budget, program.layout().ranks());
    memory = new Memory(program, launches, findings, budget);
    news = new PacketClockCache(budget);
    barriers = new Barriers(chains, findings);
    for (CounterUse use : program.counters()) {
      counters.add(new Counter(counters.size(), use, assumed, ambiguities, budget));
    }
  }

  /** Runs some launches, and stops after the first that has a fault. */
  Interleaving finish(int count, @Nullable Random shuffle) {
    launches.begin();
    launch(shuffle);
    steps = launches.mostSteps();
    trace = LaunchChecker.UNTRACED;

    for (int i = 1; i < count && !findings.hasFaults(); i++) {
      memory.refill();
      barriers.reset();
      counters.forEach(counter -> counter.carryOver(launches));
      launches.begin();
      if (!findings.hasFaults()) {
        launch(shuffle);
      }
    }
    return this;
  }

  /** Blocks take turns, or with {@code shuffle} are held up at random. */
  private void launch(@Nullable Random shuffle) {
    List<BlockState> workers = new ArrayList<>();
    for (Program.Block block : program.blocks()) {
      workers.add(new BlockState(block, chains, launches.start(block.rank())));
    }
    ready.addAll(workers);
    while (!ready.isEmpty()) {
      BlockState worker = ready.poll();
      if (shuffle != null && !ready.isEmpty() && shuffle.nextBoolean()) {
        ready.add(worker);
      } else if (worker.finished()) {
        launches.finishBlock(worker.rank, worker.sync());
        worker.resume(HappensBefore.NONE);
      } else if (advance(worker)) {
        ready.push(worker);
      }
    }
    List<BlockState> stuck = workers.stream().filter(worker -> !worker.finished()).toList();
    if (stuck.isEmpty()) {
      new ResultChecker(program, memory, launches, findings).check();
    } else {
      new Deadlocks(program.grid(), stuck, findings).report(counters, barriers, memory);
    }
  }

  /** Takes a block's next action, unless it has to wait. */
  private boolean advance(BlockState worker) {
    Action action = worker.actions.get(worker.next);
    budget.spend(WorkLimit.ACTION + 2L * worker.thread(0).executed().size());
    causes.clear();
    if (action instanceof Action.Barrier barrier) {
      barrier(worker, barrier);
      return false;
    } else if (action instanceof Action.Take take) {
      Counter counter = counters.get(take.counter());
      if (!counter.canTake()) {
        sleep(worker, counter);
        return false;
      }
      take(worker, take, counter);
    } else if (action instanceof Action.Move move) {
      Cell missing = missingPacket(worker, move);
      if (missing != null) {
        sleep(worker, missing);
        return false;
      }
      move(worker, move);
    } else if (action instanceof Action.Post post) {
      post(worker, post);
    } else if (action instanceof Action.Queue queue) {
      queue(worker, queue);
    } else if (action instanceof Action.Flush flush) {
      Counter port = counters.get(flush.port());
      worker.learn(flush.thread(), port.enqueue(flush.place(), worker.thread(flush.thread())));
    } else {
      worker.sync();
    }
    trace.ran(action.place(), causes);
    worker.next++;
    onAction.run();
    return true;
  }

  private void barrier(BlockState worker, Action.Barrier action) {
    worker.awaited = barriers.gate(action);
    for (BlockState through : barriers.arrive(worker, action)) {
      trace.ran(through.actions.get(through.next).place(), List.of(action.place()));
      through.next++;
      onAction.run();
      ready.add(through);
    }
  }

  private void take(BlockState worker, Action.Take action, Counter counter) {
    HappensBefore before = worker.thread(action.thread());
    HappensBefore learned = counter.learned();
    worker.learn(action.thread(), action.relaxed() ? learned.unacquired() : learned);
    Place poster = counter.poster();
    if (poster != null) {
      causes.add(poster);
    }
    long event = counter.use.waiters.several() ? worker.mark(action.thread()) : -1;
    counter.take(action.place(), event, before, action.relaxed());
  }

  private void post(BlockState worker, Action.Post action) {
    Counter counter = counters.get(action.counter());
    long event = counter.use.senders.several() ? worker.mark(action.thread()) : -1;
    HappensBefore past = worker.thread(action.thread());
    HappensBefore message = action.relaxed() ? past.unreleased() : past;
    if (counter.use.isPort()) {
      message = counter.enqueue(action.place(), past);
      counter.served(event, message);
    }
    counter.post(
        action.place(),
        event,
        past,
        counter.use.key.channel() == null ? message : message.crossed());
    wake(counter);
  }

  private void queue(BlockState worker, Action.Queue action) {
    Counter port = counters.get(action.port());
    long pushed = port.use.senders.several() ? worker.mark(action.thread()) : -1;
    HappensBefore past = port.enqueue(action.place(), worker.thread(action.thread()));
    long done = chains.next(past, port.lastCopy);
    port.lastCopy = done;
    for (long offset = 0; offset < action.bytes(); ) {
      Cell from = memory.at(action.from(), offset);
      CellMove piece = new CellMove(action.place(), launches.current(), done, null, true);
      CellContents value = memory.read(from, piece, past);
      if (from.space == Space.PACKETS && from.writes == 0) {
        findings.fault(
            Finding.Kind.RACE,
            () ->
                action.place()
                    + " sends "
                    + from.describe(program.grid())
                    + " before any packet is there",
            action.place());
      }
      store(memory.at(action.to(), offset), piece, past, value);
      offset += program.grid().bytes(from.index);
    }
    port.served(pushed, past.with(done));
  }

  private @Nullable Cell missingPacket(BlockState worker, Action.Move action) {
    while (action.place().kind().usesPackets() && worker.polled < action.bytes()) {
      for (Address from : action.from()) {
        Cell cell = memory.at(from, worker.polled);
        if (from.space() == Space.PACKETS && cell.writes == 0) {
          return cell;
        }
      }
      worker.polled += bytesAt(action, worker.polled);
    }
    worker.polled = 0;
    return null;
  }

  private void move(BlockState worker, Action.Move action) {
    for (long offset = 0; offset < action.bytes(); ) {
      long bytes = bytesAt(action, offset);
      Strand strand = worker.strand(offset, bytes, action.place().kind());
      CellMove piece =
          new CellMove(action.place(), launches.current(), worker.movesDone(), strand.last, false);
      strand.last = piece;
      List<Cell> sources = new ArrayList<>(action.from().size());
      for (Address from : action.from()) {
        Cell cell = memory.at(from, offset);
        sources.add(cell);
        if (Memory.flagged(cell) && cell.writer != null) {
          cell.writer.leadsTo(piece);
          strand.past = news.add(strand.past, cell.told);
          causes.add(cell.writer.place);
        }
      }
      CellContents sum = memory.read(sources.get(0), piece, strand.past);
      for (Cell cell : sources.subList(1, sources.size())) {
        sum = sum.plus(memory.read(cell, piece, strand.past), piece, program.grid());
      }
      for (Address to : action.to()) {
        Cell target = memory.at(to, offset);
        // The switch also sends a packet back to the slot that it came from, which changes nothing.
        if (action.place().kind() != OpKind.GROUP_STORE_PACKETS || target != sources.get(0)) {
          store(target, piece, strand.past, sum);
        }
      }
      offset += bytes;
    }
  }

  private long bytesAt(Action.Move action, long offset) {
    return program.grid().bytes(program.grid().cell(action.from().get(0).offset() + offset));
  }

  private void store(Cell cell, CellMove piece, HappensBefore past, CellContents value) {
    memory.write(cell, piece, past, value);
    if (cell.space == Space.PACKETS) {
      wake(cell);
    }
  }

  private void sleep(BlockState worker, WaitTarget awaited) {
    worker.awaited = awaited;
    sleepers.computeIfAbsent(awaited, unused -> new ArrayList<>(1)).add(worker);
  }

  private void wake(WaitTarget awaited) {
    List<BlockState> woken = sleepers.remove(awaited);
    if (woken != null) {
      ready.addAll(woken);
    }
  }
}
