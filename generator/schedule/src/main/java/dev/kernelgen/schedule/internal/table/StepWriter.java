package dev.kernelgen.schedule.internal.table;

import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.internal.table.DataFlow.Arrival;
import dev.kernelgen.schedule.internal.table.DataFlow.Input;
import dev.kernelgen.schedule.internal.table.DataFlow.Sum;
import dev.kernelgen.schedule.internal.table.DataFlow.Value;
import dev.kernelgen.schedule.internal.table.Step.Action;
import dev.kernelgen.schedule.internal.table.Step.Chunk;
import dev.kernelgen.schedule.internal.table.Step.Space;
import dev.kernelgen.schedule.internal.table.StepTable.Extent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the steps that carry out a data flow.
 *
 * <p>Every transfer becomes a put into a chunk that no other put uses, so a sender never has to
 * wait for room. A rank makes its puts in the order of their hops from the input. A put depends
 * only on puts of fewer hops, so the steps can't deadlock.
 */
final class StepWriter {
  private static final Chunk STAGED = new Chunk(Space.STAGING, 0);

  private final Schedule schedule;
  private final DataFlow flow;
  private final int ranks;

  // By value. A value that no output depends on has no uses, and gets no steps.
  private final int[] uses;
  private final int[] ordinals;
  private final boolean[] written;
  private final @Nullable Chunk[] homes;

  // By rank.
  private final int[] scratchChunks;
  private final List<List<Integer>> sends = new ArrayList<>();

  private StepWriter(Schedule schedule, DataFlow flow) {
    this.schedule = schedule;
    this.flow = flow;
    this.ranks = schedule.ranks().size();
    this.uses = new int[flow.values().size()];
    this.ordinals = new int[uses.length];
    this.written = new boolean[uses.length];
    this.homes = new Chunk[uses.length];
    this.scratchChunks = new int[ranks];
  }

  static StepTable write(Schedule schedule, DataFlow flow) {
    StepWriter writer = new StepWriter(schedule, flow);
    writer.countUses();
    writer.placeOutputs();
    writer.placeArrivals();
    return writer.table();
  }

  private void countUses() {
    flow.outputs().forEach(outputs -> outputs.forEach(id -> uses[id]++));
    for (int id = uses.length - 1; id >= 0; id--) {
      if (uses[id] > 0 && value(id) instanceof Arrival arrival) {
        uses[arrival.source()]++;
      } else if (uses[id] > 0 && value(id) instanceof Sum sum) {
        uses[sum.left()]++;
        uses[sum.right()]++;
      }
    }
  }

  private void placeOutputs() {
    // In place, a ReduceScatter's output has another address on each rank, so peers can't write it.
    boolean peersWrite = schedule.collective() != Collective.REDUCE_SCATTER;
    for (List<Integer> outputs : flow.outputs()) {
      for (int index = 0; index < outputs.size(); index++) {
        Value value = value(outputs.get(index));
        if (peersWrite || !(value instanceof Arrival)) {
          homes[outputs.get(index)] = new Chunk(Space.OUTPUT, index);
        }
      }
    }
  }

  private void placeArrivals() {
    Comparator<Arrival> order =
        Comparator.comparingInt(Arrival::hops)
            .thenComparingInt(arrival -> arrival.place().block())
            .thenComparingInt(arrival -> arrival.place().op())
            .thenComparingInt(arrival -> arrival.place().inner())
            .thenComparingInt(arrival -> arrival.place().rank());
    List<Integer> arrivals =
        IntStream.range(0, uses.length)
            .filter(id -> uses[id] > 0 && value(id) instanceof Arrival)
            .boxed()
            .sorted(Comparator.comparing(id -> (Arrival) value(id), order))
            .toList();
    IntStream.range(0, ranks).forEach(rank -> sends.add(new ArrayList<>()));
    int[][] puts = new int[ranks][ranks];
    for (int id : arrivals) {
      Arrival arrival = (Arrival) value(id);
      int sender = value(arrival.source()).rank();
      sends.get(sender).add(id);
      ordinals[id] = puts[sender][arrival.rank()]++;
      homes[id] = home(id);
    }
  }

  /** The chunk that a value has been given, or else a new one in the scratch. */
  private Chunk home(int id) {
    Chunk home = homes[id];
    return home != null ? home : new Chunk(Space.SCRATCH, scratchChunks[value(id).rank()]++);
  }

  private Value value(int id) {
    return flow.values().get(id);
  }

  private StepTable table() {
    List<List<Step>> steps =
        IntStream.range(0, ranks).mapToObj(rank -> new Program(rank).write()).toList();
    Extent output = new Extent(schedule.outputChunks(), schedule.outputChunks() > 1);
    Map<Space, Extent> extents =
        Map.of(
            Space.CALLER_INPUT, new Extent(schedule.inputChunks(), schedule.inputChunks() > 1),
            Space.CALLER_OUTPUT, output,
            Space.STAGING, new Extent(1, false),
            Space.OUTPUT, output,
            Space.SCRATCH, new Extent(Arrays.stream(scratchChunks).max().orElse(0), false));
    Map<List<Step>, Integer> programs = new LinkedHashMap<>();
    List<Integer> programOfRank = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      List<Step> relative = StepTable.rotate(steps.get(rank), extents, -rank);
      programOfRank.add(programs.computeIfAbsent(relative, unused -> programs.size()));
    }
    return new StepTable(
        schedule.collective(), extents, List.copyOf(programs.keySet()), programOfRank);
  }

  /** The steps of one rank. */
  private final class Program {
    private final int rank;
    private final List<Step> steps = new ArrayList<>();
    private final int[] waits = new int[ranks];
    private @Nullable Chunk staged;

    Program(int rank) {
      this.rank = rank;
    }

    List<Step> write() {
      sends.get(rank).forEach(this::put);
      // The caller's output is written after the last read of the input, so the two may alias.
      List<Step> stores = new ArrayList<>();
      List<Integer> outputs = flow.outputs().get(rank);
      for (int i = 0; i < outputs.size(); i++) {
        int index = (rank + i) % outputs.size();
        stores.add(Step.copy(new Chunk(Space.CALLER_OUTPUT, index), obtain(outputs.get(index))));
      }
      steps.addAll(stores);
      return steps;
    }

    private void put(int id) {
      Arrival arrival = (Arrival) value(id);
      Chunk from = obtain(arrival.source());
      // A network card reads only registered memory, which the caller's input may not be.
      if (from.space() == Space.CALLER_INPUT) {
        if (!from.equals(staged)) {
          steps.add(Step.copy(STAGED, from));
          staged = from;
        }
        from = STAGED;
      }
      steps.add(
          new Step(Action.PUT, List.of(home(id), from), distance(arrival.rank()), ordinals[id]));
    }

    /** Appends the steps that a value of this rank still needs, and returns where it then is. */
    private Chunk obtain(int id) {
      if (value(id) instanceof Input input) {
        Chunk given = new Chunk(Space.CALLER_INPUT, input.index());
        if (homes[id] == null) {
          return given;
        } else if (!written[id]) {
          // It is an output too, as a rank's own share of an AllGather is.
          steps.add(Step.copy(home(id), given));
        }
      } else if (value(id) instanceof Arrival arrival) {
        int peer = distance(value(arrival.source()).rank());
        while (waits[peer] <= ordinals[id]) {
          steps.add(new Step(Action.WAIT, List.of(), peer, waits[peer]++));
        }
      } else if (value(id) instanceof Sum sum && !written[id]) {
        Chunk left = obtain(sum.left());
        Chunk right = obtain(sum.right());
        inherit(id, sum.left(), left);
        inherit(id, sum.right(), right);
        homes[id] = home(id);
        steps.add(new Step(Action.REDUCE, List.of(home(id), left, right), 0, 0));
      }
      written[id] = true;
      return home(id);
    }

    /** A sum takes over the scratch chunk of an operand that nothing else needs. */
    private void inherit(int sum, int operand, Chunk chunk) {
      if (homes[sum] == null && uses[operand] == 1 && chunk.space() == Space.SCRATCH) {
        homes[sum] = chunk;
      }
    }

    private int distance(int peer) {
      return Math.floorMod(peer - rank, ranks);
    }
  }
}
