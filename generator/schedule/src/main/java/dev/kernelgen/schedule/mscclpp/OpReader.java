package dev.kernelgen.schedule.mscclpp;

import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.RemoteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the operations of one block, whose ids index that block's own lists. */
final class OpReader {
  private static final Map<String, OpKind> KINDS =
      Arrays.stream(OpKind.values()).collect(Collectors.toMap(OpKind::toString, kind -> kind));

  /** The loader stores these on any operation, in a union, so a stray one corrupts the others. */
  private static final Set<String> LOADED_FIELDS =
      Set.of(
          "channel_ids",
          "src_buff",
          "dst_buff",
          "tbg_info",
          "barrier_id",
          "num_threadblocks",
          "semaphore_ids",
          "iter_context");

  private static final int MAX_CHANNEL_IDS = 8;
  private static final Op NOP = new Op.Nop();

  private final int rank;
  private final int block;
  private final Map<ChannelType, List<Channel>> channels;
  private final Map<ChannelType, List<RemoteBuffer>> buffers;
  private final List<SwitchChannel> switches;
  private int position;

  OpReader(
      int rank,
      int block,
      List<Channel> channels,
      List<RemoteBuffer> buffers,
      List<SwitchChannel> switches) {
    this.switches = switches;
    this.rank = rank;
    this.block = block;
    this.channels = byType(channels, Channel::type);
    this.buffers = byType(buffers, RemoteBuffer::via);
  }

  static <T> Map<ChannelType, List<T>> byType(List<T> items, Function<T, ChannelType> type) {
    return items.stream().collect(Collectors.groupingBy(type));
  }

  Op read(PlanObject op, int at) {
    position = at;
    String name = op.text("name");
    OpKind kind = KINDS.get(name);
    if (kind == null) {
      throw error(
          op,
          "MSCCL++ v0.10.0 has no operation "
              + PlanObject.quoted(name)
              + (name.equals("glre")
                  ? "; follow a switch's reduce with its broadcast, so that the DSL fuses them"
                  : ""));
    }
    String typeName = op.has("channel_type") ? op.text("channel_type") : "none";
    ChannelType via = typeName.equals("none") ? null : PlanSpellings.channelType(op, typeName);
    if (via == ChannelType.SWITCH && !kind.usesSwitch()) {
      throw error(
          op,
          "a switch channel has only glres, gstore and gstorepkt; use a memory or port channel");
    }
    switch (kind) {
      case NOP -> {
        only(op);
        return NOP;
      }
      case BARRIER -> {
        only(op, "barrier_id", "num_threadblocks");
        return new Op.Barrier(op.natural("barrier_id"), op.natural("num_threadblocks"));
      }
      case ACQUIRE, RELEASE -> {
        only(op, "semaphore_ids");
        return new Op.OnSemaphores(kind, op.naturals("semaphore_ids"));
      }
      case PIPELINE -> {
        only(op, "iter_context");
        PlanObject context = op.object("iter_context");
        List<Op> body = op.objects("ops").stream().map(inner -> read(inner, at)).toList();
        return new Op.Pipeline(context.natural("unit_size"), context.natural("num_chunks"), body);
      }
      case SIGNAL, WAIT, RELAXED_SIGNAL, RELAXED_WAIT -> {
        only(op, "channel_ids");
        return new Op.OnChannels(kind, channels(op, via));
      }
      case FLUSH -> {
        return flush(op, via);
      }
      default -> {
        return move(op, kind, via);
      }
    }
  }

  /** The executor flushes as many channels as there are targets, and the DSL writes none. */
  private Op flush(PlanObject op, @Nullable ChannelType via) {
    only(op, "channel_ids", "dst_buff");
    List<Channel> named = channels(op, via);
    List<Chunks> targets = op.has("dst_buff") ? chunks(op, "dst_buff", via) : List.of();
    if (targets.size() > named.size() || targets.stream().anyMatch(target -> target.count() == 0)) {
      throw error(op, "a flush takes at most one dst_buff for each channel, and none of size 0");
    }
    if (named.size() > MAX_CHANNEL_IDS) {
      // Keep them all, so that the broken limit is seen.
      return new Op.OnChannels(OpKind.FLUSH, named);
    }
    return new Op.OnChannels(OpKind.FLUSH, named.subList(0, targets.size()));
  }

  private Op move(PlanObject op, OpKind kind, @Nullable ChannelType via) {
    only(op, "channel_ids", "src_buff", "dst_buff", "tbg_info");
    if (op.has("reduce_op") && !op.text("reduce_op").equals("sum")) {
      throw error(
          op,
          "reduce_op "
              + PlanObject.quoted(op.text("reduce_op"))
              + " is not modelled: the executor ignores it, and sums");
    }
    Op.Share share = Op.Share.WHOLE;
    if (op.has("tbg_info")) {
      PlanObject group = op.object("tbg_info");
      share = new Op.Share(group.natural("tb_id"), group.natural("tbg_size"));
    }
    if (kind.usesSwitch()) {
      return onSwitch(op, kind, share);
    }
    List<Channel> named =
        op.has("channel_ids") && !op.naturals("channel_ids").isEmpty()
            ? channels(op, via)
            : List.of();
    return new Op.Move(
        kind, via, named, chunks(op, "src_buff", via), chunks(op, "dst_buff", via), share);
  }

  /** The executor moves only the first range, and takes its length from the source. */
  private Op onSwitch(PlanObject op, OpKind kind, Op.Share share) {
    List<PlanObject> sources = op.objects("src_buff");
    List<PlanObject> targets = op.objects("dst_buff");
    if (sources.isEmpty() || targets.isEmpty()) {
      throw error(op, kind + " needs a source and a target");
    }
    int size = sources.get(0).natural("size");
    List<Chunks> from =
        kind == OpKind.GROUP_REDUCE_STORE
            ? members(sources, size)
            : chunks(op, "src_buff", null).subList(0, 1);
    // A group of blocks finds its part of the target by the target's own size.
    int targetSize = targets.get(0).natural("size");
    List<Chunks> to = members(targets, share.of() > 1 || targetSize == 0 ? targetSize : size);
    return new Op.Move(kind, ChannelType.SWITCH, List.of(), from, to, share);
  }

  /** The loader keeps the first range's index, but the last one's channel. */
  private List<Chunks> members(List<PlanObject> ranges, int size) {
    PlanObject last = ranges.get(ranges.size() - 1);
    Channel held =
        pick(last, channels, ChannelType.SWITCH, last.natural("switch_channel_id"), "channel");
    SwitchChannel group = switches.get(held.ordinal());
    return new Chunks(rank, group.buffer(), ranges.get(0).natural("index"), size).on(group.ranks());
  }

  private List<Channel> channels(PlanObject op, @Nullable ChannelType via) {
    List<Channel> named = new ArrayList<>(1);
    for (int id : op.naturals("channel_ids")) {
      named.add(pick(op, channels, via, id, "channel"));
    }
    return named;
  }

  private List<Chunks> chunks(PlanObject op, String key, @Nullable ChannelType via) {
    List<Chunks> all = new ArrayList<>(2);
    for (PlanObject range : op.objects(key)) {
      if (range.has("switch_channel_id") || range.has("type") == range.has("buffer_id")) {
        throw error(range, "a range needs either a type or a buffer_id, and no switch_channel_id");
      }
      int index = range.natural("index");
      int size = range.natural("size");
      if (range.has("type")) {
        all.add(new Chunks(rank, PlanSpellings.buffer(range, range.text("type")), index, size));
      } else {
        RemoteBuffer remote =
            pick(range, buffers, via, range.natural("buffer_id"), "remote buffer");
        all.add(new Chunks(remote.rank(), remote.buffer(), index, size));
      }
    }
    return all;
  }

  private <T> T pick(
      PlanObject json,
      Map<ChannelType, List<T>> held,
      @Nullable ChannelType via,
      int id,
      String what) {
    if (via == null) {
      throw error(json, "a " + what + " needs a channel_type of memory or port");
    }
    List<T> ofType = held.getOrDefault(via, List.of());
    if (id >= ofType.size()) {
      throw error(
          json,
          what + " " + id + " is out of range: the block has " + ofType.size() + " of type " + via);
    }
    return ofType.get(id);
  }

  private void only(PlanObject op, String... allowed) {
    for (String key : op.keys()) {
      if (LOADED_FIELDS.contains(key) && !Arrays.asList(allowed).contains(key)) {
        throw error(op, key + " does not belong on " + op.text("name"));
      }
    }
  }

  private PlanException error(PlanObject json, String message) {
    return json.error(
        "rank " + rank + ", block " + block + ", operation " + position + ": " + message);
  }
}
