package dev.kernelgen.schedule.internal.table;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which data a schedule sends where, and what it adds in which order.
 *
 * <p>A verified schedule has no race, so every interleaving moves the same data, and replaying one
 * is enough. Blocks, signals, packet flags and local copies leave no trace in the result.
 *
 * @param values each chunk of data that ever exists; a value refers to earlier ones by their index
 * @param outputs for each rank, the value that each of its output chunks ends with
 * @param ambiguousAt the first operation that may do other than the replay assumed, if there is one
 */
record DataFlow(List<Value> values, List<List<Integer>> outputs, @Nullable Place ambiguousAt) {
  private static final int MAX_VALUES = 1_000_000;

  /** One chunk of data on one rank. It never changes. */
  sealed interface Value {
    int rank();

    /** The most transfers that lie between an input and this value. */
    int hops();
  }

  record Input(int rank, int index) implements Value {
    @Override
    public int hops() {
      return 0;
    }
  }

  /** Another rank's value, which the operation at {@code place} put here or fetched. */
  record Arrival(int rank, int hops, int source, Place place) implements Value {}

  record Sum(int rank, int hops, int left, int right) implements Value {}

  /**
   * Replays a verified schedule.
   *
   * @param order each of its operations once, in an order in which they can run
   * @throws PlanException at an operation that a step table can't express
   */
  static DataFlow of(Schedule schedule, Collection<Place> order) {
    Replay replay = new Replay(schedule);
    order.forEach(replay::run);
    List<List<Integer>> outputs =
        IntStream.range(0, schedule.ranks().size()).mapToObj(replay::outputs).toList();
    return new DataFlow(List.copyOf(replay.values), outputs, replay.ambiguousAt);
  }

  /** A chunk of memory. Packets are numbered apart from the plain chunks of the scratch. */
  private record Cell(int rank, Buffer buffer, int index, boolean packets) {}

  private static final class Replay {
    private final Schedule schedule;
    private final List<Value> values = new ArrayList<>();
    private final Map<Cell, Integer> memory = new HashMap<>();
    private @Nullable Place ambiguousAt;

    Replay(Schedule schedule) {
      this.schedule = schedule;
    }

    List<Integer> outputs(int rank) {
      return IntStream.range(0, schedule.outputChunks())
          .mapToObj(index -> read(cell(Chunks.output(rank, 0), index, false)))
          .toList();
    }

    void run(Place place) {
      Op op = schedule.ranks().get(place.rank()).blocks().get(place.block()).ops().get(place.op());
      if (op instanceof Op.Pipeline pipeline && place.inner() >= 0) {
        op = pipeline.body().get(place.inner());
      }
      if (ambiguousAt == null && op instanceof Op.Move move && isAmbiguous(move, place)) {
        ambiguousAt = place;
      }
      switch (op.kind()) {
        case NOP, BARRIER, PIPELINE, ACQUIRE, RELEASE -> {}
        case SIGNAL, WAIT, RELAXED_SIGNAL, RELAXED_WAIT, FLUSH -> {}
        case PUT, PUT_WITH_SIGNAL, PUT_WITH_SIGNAL_AND_FLUSH, GET, PUT_PACKETS -> {
          Op.Move move = (Op.Move) op;
          for (int i = 0; i < move.from().size(); i++) {
            move(place, move, i, i + 1, i, i + 1);
          }
        }
        case COPY,
            REDUCE,
            REDUCE_SEND,
            READ_REDUCE,
            READ_REDUCE_SEND,
            COPY_PACKETS,
            UNPACK_PACKETS,
            READ_PUT_PACKETS,
            REDUCE_PACKETS,
            REDUCE_SEND_PACKETS,
            REDUCE_COPY_PACKETS,
            REDUCE_COPY_SEND_PACKETS -> {
          Op.Move move = (Op.Move) op;
          move(place, move, 0, move.from().size(), 0, move.to().size());
        }
        default ->
            throw new PlanException(
                place,
                "a step table can't hold an operation on a switch channel; use memory or port channels");
      }
    }

    /**
     * The replay takes a move at its word, and a chunk as a whole. MSCCL++'s executor cuts some
     * moves into parts, and in a few cases it takes other chunks than they name.
     */
    private boolean isAmbiguous(Op.Move move, Place place) {
      Chunks first = move.from().get(0);
      Buffer smaller =
          schedule.inputChunks() < schedule.outputChunks() ? Buffer.INPUT : Buffer.OUTPUT;
      boolean namesSmaller =
          schedule.inPlace()
              && schedule.inputChunks() != schedule.outputChunks()
              && Stream.concat(move.from().stream(), move.to().stream())
                  .anyMatch(chunks -> chunks.buffer() == smaller);
      return place.inner() >= 0
          || move.share().of() > 1
          || (move.via() != null && namesSmaller)
          || (move.kind() == OpKind.GET && first.index() != move.to().get(0).index())
          || (move.kind() == OpKind.PUT
              && move.from().stream().anyMatch(chunks -> chunks.buffer() != first.buffer()));
    }

    /** Writes the sum of some of a move's sources to some of its targets, chunk by chunk. */
    private void move(Place place, Op.Move move, int from, int fromEnd, int to, int toEnd) {
      int count = move.from().get(from).count();
      if (count > 1 && place.inner() >= 0) {
        throw new PlanException(
            place,
            "a step table can't hold a pipeline over several chunks at once; leave the pipeline out, since the library pipelines every table");
      }
      Map<Cell, Integer> written = new HashMap<>();
      for (int offset = 0; offset < count; offset++) {
        // Where blocks split a range, a chunk goes with the block that has its first byte.
        if ((long) offset * move.share().of() / count != move.share().index()) {
          continue;
        }
        int total = -1;
        // The executor adds up the packets first, and the plain source last.
        int first = fromEnd - from > 1 && readsPackets(move, from + 1) ? 1 : 0;
        for (int turn = 0; turn < fromEnd - from; turn++) {
          int i = from + (first + turn) % (fromEnd - from);
          Cell source = cell(move.from().get(i), offset, readsPackets(move, i));
          int next = bring(read(source), place.rank(), place);
          total = total < 0 ? next : sum(total, next);
        }
        for (int i = to; i < toEnd; i++) {
          Cell target = cell(move.to().get(i), offset, writesPackets(move.kind(), i));
          written.put(target, bring(total, target.rank(), place));
        }
        if (values.size() > MAX_VALUES) {
          throw new PlanException(
              place,
              "by here the plan has moved or added more than the limit of "
                  + MAX_VALUES
                  + " chunks; use fewer chunks or instances");
        }
      }
      memory.putAll(written);
    }

    private static boolean readsPackets(Op.Move move, int source) {
      return switch (move.kind()) {
        case UNPACK_PACKETS, READ_PUT_PACKETS -> true;
        case PUT_PACKETS -> move.via() == ChannelType.PORT;
        default -> move.kind().usesPackets() && source > 0;
      };
    }

    private static boolean writesPackets(OpKind kind, int target) {
      return switch (kind) {
        case PUT_PACKETS, COPY_PACKETS, READ_PUT_PACKETS -> true;
        default -> kind.usesPackets() && target > 0;
      };
    }

    /** In place, an output chunk that lies over the input is known by the input's name. */
    private Cell cell(Chunks range, int offset, boolean packets) {
      int index = range.index() + offset;
      if (schedule.inPlace() && range.buffer() == Buffer.OUTPUT) {
        int inInput = index;
        if (schedule.collective() == Collective.ALL_GATHER) {
          inInput -= range.rank() * schedule.inputChunks();
        } else if (schedule.collective() == Collective.REDUCE_SCATTER) {
          inInput += range.rank() * schedule.outputChunks();
        }
        if (inInput >= 0 && inInput < schedule.inputChunks()) {
          return new Cell(range.rank(), Buffer.INPUT, inInput, false);
        }
      }
      return new Cell(range.rank(), range.buffer(), index, packets);
    }

    /** Other memory than the input starts as rubbish, which no verified result depends on. */
    private int read(Cell cell) {
      return memory.computeIfAbsent(
          cell,
          unused -> add(new Input(cell.rank(), cell.buffer() == Buffer.INPUT ? cell.index() : 0)));
    }

    private int bring(int id, int rank, Place place) {
      Value value = values.get(id);
      return value.rank() == rank ? id : add(new Arrival(rank, value.hops() + 1, id, place));
    }

    private int sum(int left, int right) {
      int hops = Math.max(values.get(left).hops(), values.get(right).hops());
      return add(new Sum(values.get(left).rank(), hops, left, right));
    }

    private int add(Value value) {
      values.add(value);
      return values.size() - 1;
    }
  }
}
