package dev.kernelgen.schedule.table;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.table.Step.Action;
import dev.kernelgen.schedule.table.Step.Chunk;
import dev.kernelgen.schedule.table.Step.Space;
import dev.kernelgen.schedule.table.StepTable.Extent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Turns an out-of-place schedule that only pushes into a step table.
 *
 * <p>A rank's blocks run one after another. Signals without data are left out, since the run-time
 * has flow control of its own. Neither is sound for every schedule, so {@link StepTables} verifies
 * the result again.
 */
final class Lowering {
  private static final Chunk STAGED = new Chunk(Space.STAGING, 0);

  private final Schedule schedule;
  private final int ranks;

  /** For each signal not yet matched with its wait, whether it comes with data. */
  private final Map<End, Queue<Boolean>> signals = new HashMap<>();

  private record End(int rank, Channel channel) {
    End other() {
      return new End(channel.peer(), new Channel(channel.type(), rank, channel.ordinal()));
    }
  }

  private Lowering(Schedule schedule) {
    this.schedule = schedule;
    this.ranks = schedule.ranks().size();
  }

  static StepTable lower(Schedule schedule) {
    if (schedule.inPlace()) {
      throw unsupported("a schedule that is in place");
    }
    return new Lowering(schedule).table();
  }

  private StepTable table() {
    IntStream.range(0, ranks).forEach(this::noteSignals);
    List<List<Step>> steps = IntStream.range(0, ranks).mapToObj(this::steps).toList();
    // The run-time clears a signal only after waiting for it.
    if (signals.values().stream().anyMatch(left -> left.contains(true))) {
      throw unsupported("a put that nobody waits for");
    }
    int scratch = schedule.ranks().stream().mapToInt(Schedule.Rank::scratchChunks).max().orElse(0);
    Extent output = new Extent(schedule.outputChunks(), schedule.outputChunks() > 1);
    Map<Space, Extent> extents =
        Map.of(
            Space.CALLER_INPUT, new Extent(schedule.inputChunks(), schedule.inputChunks() > 1),
            Space.CALLER_OUTPUT, output,
            Space.STAGING, new Extent(1, false),
            Space.OUTPUT, output,
            Space.SCRATCH, new Extent(scratch, false));
    Map<List<Step>, Integer> programs = new LinkedHashMap<>();
    List<Integer> programOfRank = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      List<Step> relative = StepTable.rotate(steps.get(rank), extents, -rank);
      programs.putIfAbsent(relative, programs.size());
      programOfRank.add(programs.get(relative));
    }
    return new StepTable(
        schedule.collective(), extents, List.copyOf(programs.keySet()), programOfRank);
  }

  private List<Op> ops(int rank) {
    return schedule.ranks().get(rank).blocks().stream().flatMap(b -> b.ops().stream()).toList();
  }

  private void noteSignals(int rank) {
    for (Op op : ops(rank)) {
      if (op instanceof Op.Move move) {
        move.channels().forEach(channel -> signalsFrom(new End(rank, channel)).add(true));
      } else if (op instanceof Op.OnChannels bare && op.kind() == OpKind.SIGNAL) {
        bare.channels().forEach(channel -> signalsFrom(new End(rank, channel)).add(false));
      }
    }
  }

  private Queue<Boolean> signalsFrom(End end) {
    return signals.computeIfAbsent(end, unused -> new ArrayDeque<>());
  }

  private List<Step> steps(int rank) {
    List<Step> steps = new ArrayList<>();
    int[] puts = new int[ranks];
    int[] waits = new int[ranks];
    for (Op op : ops(rank)) {
      switch (op.kind()) {
        case NOP, FLUSH, SIGNAL -> {}
        case WAIT -> {
          for (Channel channel : ((Op.OnChannels) op).channels()) {
            if (signalsFrom(new End(rank, channel).other()).remove()) {
              int peer = Math.floorMod(channel.peer() - rank, ranks);
              steps.add(new Step(Action.WAIT, List.of(), peer, waits[peer]++));
            }
          }
        }
        case COPY -> steps.add(new Step(Action.COPY, operands((Op.Move) op, 1), 0, 0));
        case REDUCE -> steps.add(new Step(Action.REDUCE, operands((Op.Move) op, 2), 0, 0));
        case PUT_WITH_SIGNAL, PUT_WITH_SIGNAL_AND_FLUSH -> {
          Op.Move put = (Op.Move) op;
          List<Chunk> chunks = operands(put, 1);
          // A network card reads only registered memory.
          if (chunks.get(1).space() == Space.CALLER_INPUT) {
            steps.add(Step.copy(STAGED, chunks.get(1)));
            chunks = List.of(chunks.get(0), STAGED);
          }
          int peer = Math.floorMod(put.to().get(0).rank() - rank, ranks);
          steps.add(new Step(Action.PUT, chunks, peer, puts[peer]++));
        }
        default -> throw unsupported("the operation " + op.kind());
      }
    }
    // The caller's output is written after the last read of the input, so the two may alias.
    for (int i = 0; i < schedule.outputChunks(); i++) {
      int index = (rank + i) % schedule.outputChunks();
      steps.add(Step.copy(new Chunk(Space.CALLER_OUTPUT, index), new Chunk(Space.OUTPUT, index)));
    }
    return steps;
  }

  private static List<Chunk> operands(Op.Move move, int sources) {
    List<Chunks> all = new ArrayList<>(move.to());
    all.addAll(move.from());
    if (move.to().size() != 1
        || move.from().size() != sources
        || !move.share().equals(Op.Share.WHOLE)
        || all.stream().anyMatch(chunks -> chunks.count() != 1)) {
      throw unsupported("a " + move.kind() + " of other than single, whole chunks");
    }
    if (move.to().get(0).buffer() == Buffer.INPUT) {
      throw unsupported("a write to the input");
    }
    return all.stream().map(chunks -> new Chunk(space(chunks.buffer()), chunks.index())).toList();
  }

  private static Space space(Buffer buffer) {
    return switch (buffer) {
      case INPUT -> Space.CALLER_INPUT;
      case OUTPUT -> Space.OUTPUT;
      case SCRATCH -> Space.SCRATCH;
    };
  }

  private static IllegalArgumentException unsupported(String what) {
    return new IllegalArgumentException("a step table can't hold " + what);
  }
}
