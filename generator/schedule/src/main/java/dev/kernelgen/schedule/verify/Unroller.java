package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Action.Address;
import dev.kernelgen.schedule.verify.ByteRanges.Transfer;
import dev.kernelgen.schedule.verify.ByteRanges.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a plan into the actions that the executor takes at one message size. */
final class Unroller {
  private static final int MAX_STEPS = 8_000_000;
  private static final long MAX_ACCESSES = 16_000_000;

  private final Schedule schedule;
  private final long chunkBytes;
  private final Findings findings;
  private final ByteRanges ranges;
  private final Map<CounterUse.Key, Integer> counterIds = new HashMap<>();
  private final List<CounterUse> counters = new ArrayList<>();

  /** The offsets inside a chunk at which an action begins or ends, from the start of its buffer. */
  private final Set<Long> cuts = new HashSet<>();

  /** What divides the start of every range, every distance that data moves, and every share. */
  private long period;

  private List<Action> actions = new ArrayList<>();
  private long earlierActions;
  private long iterations;

  private Unroller(Plan plan, long chunkBytes, Findings findings) {
    this.schedule = plan.schedule();
    this.chunkBytes = chunkBytes;
    this.findings = findings;
    int share =
        schedule.collective() == Collective.ALL_TO_ALL
            ? schedule.inputChunks() / schedule.ranks().size()
            : 0;
    this.period =
        MessageSizes.gcd(MessageSizes.gcd(schedule.inputChunks(), schedule.outputChunks()), share)
            * chunkBytes;
    this.ranges = new ByteRanges(plan, chunkBytes, findings);
  }

  static Program unroll(Plan plan, long chunkBytes, Findings findings, WorkLimit budget) {
    Unroller unrolling = new Unroller(plan, chunkBytes, findings);
    List<Program.Block> blocks = new ArrayList<>();
    for (int rank = 0; rank < plan.schedule().ranks().size(); rank++) {
      List<Schedule.Block> own = plan.schedule().ranks().get(rank).blocks();
      for (int block = 0; block < own.size(); block++) {
        blocks.add(new Program.Block(rank, unrolling.block(rank, block, own.get(block).ops())));
      }
    }
    budget.spend((unrolling.earlierActions + unrolling.iterations) * WorkLimit.ACTION);
    CellGrid grid = unrolling.grid();
    requireFewAccesses(plan.schedule(), blocks, grid);
    return new Program(
        new BufferLayout(plan.schedule()),
        grid,
        blocks,
        unrolling.counters,
        plan.settings().doubleScratch());
  }

  private CellGrid grid() {
    boolean longer = !cuts.isEmpty() && period % chunkBytes == 0;
    return new CellGrid(
        chunkBytes, longer ? period : chunkBytes, cuts.stream().mapToLong(Long::longValue));
  }

  private static void requireFewAccesses(
      Schedule schedule, List<Program.Block> blocks, CellGrid grid) {
    long accesses = schedule.ranks().size() * grid.firstCell(schedule.outputChunks());
    for (Program.Block block : blocks) {
      for (Action action : block.actions()) {
        if (action instanceof Action.Move move) {
          accesses +=
              cells(grid, move.from().get(0), move.bytes())
                  * (move.from().size() + move.to().size());
        } else if (action instanceof Action.Queue queue) {
          accesses += 2 * cells(grid, queue.from(), queue.bytes());
        }
        if (accesses > MAX_ACCESSES) {
          break;
        }
      }
    }
    if (accesses > MAX_ACCESSES) {
      throw WorkLimit.tooLarge(
          "it reads or writes chunks, or parts of them, more than " + MAX_ACCESSES + " times");
    }
  }

  private static long cells(CellGrid grid, Address start, long bytes) {
    return grid.cell(start.offset() + bytes) - grid.cell(start.offset());
  }

  private List<Action> block(int rank, int block, List<Op> ops) {
    actions = new ArrayList<>();
    for (int at = 0; at < ops.size(); at++) {
      Op op = ops.get(at);
      if (op instanceof Op.Pipeline pipeline) {
        unroll(pipeline, new Place(rank, block, at, -1, op.kind()));
      } else {
        lower(op, new Place(rank, block, at, -1, op.kind()), Window.ALL);
      }
    }
    earlierActions += actions.size();
    return actions;
  }

  private void unroll(Op.Pipeline pipeline, Place at) {
    List<Op> body = pipeline.body();
    long count = (pipeline.chunks() * chunkBytes + pipeline.unitBytes() - 1) / pipeline.unitBytes();
    iterations += count * Math.max(1, body.size());
    if (iterations > MAX_STEPS) {
      throw tooManySteps();
    }
    List<Place> places = new ArrayList<>();
    body.forEach(
        op -> places.add(new Place(at.rank(), at.block(), at.op(), places.size(), op.kind())));
    for (long i = 0; i < count; i++) {
      Window window = new Window(i * pipeline.unitBytes(), pipeline.unitBytes());
      for (int inner = 0; inner < body.size(); inner++) {
        lower(body.get(inner), places.get(inner), window);
      }
    }
  }

  private static RuntimeException tooManySteps() {
    return WorkLimit.tooLarge(
        "with its pipelines unrolled it has more than " + MAX_STEPS + " steps");
  }

  private void lower(Op op, Place place, Window window) {
    if (earlierActions + actions.size() > MAX_STEPS) {
      throw tooManySteps();
    }
    if (op instanceof Op.Move move) {
      move(move, place, window);
    } else if (op instanceof Op.OnChannels on) {
      for (int thread = 0; thread < on.channels().size(); thread++) {
        onChannel(place, thread, on.channels().get(thread));
      }
    } else if (op instanceof Op.OnSemaphores on) {
      for (int thread = 0; thread < on.ids().size(); thread++) {
        int id = on.ids().get(thread);
        int initial = schedule.ranks().get(place.rank()).semaphores().get(id);
        int counter = counter(new CounterUse.Key(place.rank(), null, id), initial);
        switch (op.kind()) {
          case ACQUIRE -> take(place, thread, counter, false);
          case RELEASE -> post(place, thread, counter, false);
          default -> throw new IllegalArgumentException(op.kind() + " is not for semaphores");
        }
      }
    } else if (op instanceof Op.Barrier barrier && barrier.blocks() > 1) {
      actions.add(new Action.Barrier(place, barrier.id(), barrier.blocks()));
    } else {
      actions.add(new Action.Sync(place));
    }
  }

  private void onChannel(Place place, int thread, Channel channel) {
    // A port has no relaxed form.
    boolean memory = channel.type() == ChannelType.MEMORY;
    switch (place.kind()) {
      case SIGNAL -> post(place, thread, outbound(place, channel), false);
      case RELAXED_SIGNAL -> post(place, thread, outbound(place, channel), memory);
      case WAIT -> take(place, thread, inbound(place.rank(), channel), false);
      case RELAXED_WAIT -> take(place, thread, inbound(place.rank(), channel), memory);
      case FLUSH -> flush(place, thread, outbound(place, channel));
      default -> throw new IllegalArgumentException(place.kind() + " is not for channels");
    }
  }

  private void move(Op.Move move, Place place, Window window) {
    List<Transfer> transfers = ranges.of(move, place, window);
    for (Transfer transfer : transfers) {
      transfer.from().forEach(start -> cut(start, transfer));
      transfer.to().forEach(start -> cut(start, transfer));
    }
    for (List<Chunks> side : List.of(move.from(), move.to())) {
      side.forEach(chunks -> period = MessageSizes.gcd(chunks.index() * chunkBytes, period));
    }
    OpKind kind = move.kind();
    boolean flushes = kind == OpKind.PUT_WITH_SIGNAL_AND_FLUSH;
    boolean signals = flushes || kind == OpKind.PUT_WITH_SIGNAL;
    if (move.via() != ChannelType.PORT) {
      transfers.forEach(t -> actions.add(new Action.Move(place, t.from(), t.to(), t.bytes())));
      if (signals) {
        findings.warn(
            "pws",
            () ->
                place
                    + " never signals on a memory channel, so a wait for it can hang or end on another signal; write a put, a nop and a signal",
            place);
      }
      return;
    }
    if (kind == OpKind.PUT_PACKETS) {
      findings.warn(
          "ppkt",
          () ->
              place
                  + " on a port sends from the wrong memory unless it is in the first plan, with the first buffers, that the executor runs; use rppkt",
          place);
    }
    if (kind == OpKind.READ_PUT_PACKETS) {
      Transfer all = transfers.get(0);
      actions.add(new Action.Move(place, all.from(), List.of(), all.bytes()));
      actions.add(new Action.Sync(place));
      transfers =
          all.to().stream().map(to -> new Transfer(all.from(), List.of(to), all.bytes())).toList();
    }
    for (int thread = 0; thread < transfers.size(); thread++) {
      Transfer transfer = transfers.get(thread);
      int port = outbound(place, move.channels().get(thread));
      counters.get(port).senders.add(place, thread);
      actions.add(
          new Action.Queue(
              place, thread, port, transfer.from().get(0), transfer.to().get(0), transfer.bytes()));
      if (signals) {
        post(place, thread, port, false);
      }
      if (flushes) {
        flush(place, thread, port);
      }
    }
  }

  private void cut(Address start, Transfer transfer) {
    period = MessageSizes.gcd(Math.abs(start.offset() - transfer.from().get(0).offset()), period);
    for (long offset : new long[] {start.offset(), start.offset() + transfer.bytes()}) {
      if (offset % chunkBytes != 0) {
        cuts.add(offset);
      }
    }
  }

  private void post(Place place, int thread, int counter, boolean relaxed) {
    counters.get(counter).posted(place, thread);
    actions.add(new Action.Post(place, thread, counter, relaxed));
  }

  private void take(Place place, int thread, int counter, boolean relaxed) {
    counters.get(counter).taken(place, thread);
    actions.add(new Action.Take(place, thread, counter, relaxed));
  }

  private void flush(Place place, int thread, int port) {
    counters.get(port).senders.add(place, thread);
    actions.add(new Action.Flush(place, thread, port));
  }

  private int outbound(Place place, Channel channel) {
    return inbound(channel.peer(), new Channel(channel.type(), place.rank(), channel.ordinal()));
  }

  private int inbound(int rank, Channel channel) {
    return counter(new CounterUse.Key(rank, channel, 0), 0);
  }

  private int counter(CounterUse.Key key, int initial) {
    return counterIds.computeIfAbsent(
        key,
        unused -> {
          counters.add(new CounterUse(key, initial));
          return counters.size() - 1;
        });
  }
}
