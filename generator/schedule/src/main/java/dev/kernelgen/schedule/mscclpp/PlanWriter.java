package dev.kernelgen.schedule.mscclpp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.RemoteBuffer;
import dev.kernelgen.schedule.Schedule;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes an MSCCL++ v0.10.0 execution plan, in ASCII, with one operation on a line. */
public final class PlanWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  /** Starts a line for each GPU, block and operation. */
  private static final class Lines extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1L;

    @Override
    public void beforeArrayValues(JsonGenerator json) throws IOException {
      String list = json.getOutputContext().getParent().getCurrentName();
      if (list.equals("ops") || list.equals("threadblocks") || list.equals("gpus")) {
        json.writeRaw('\n');
        json.writeRaw(" ".repeat(json.getOutputContext().getNestingDepth() / 2));
      }
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
      json.writeRaw(',');
      beforeArrayValues(json);
    }
  }

  private final JsonGenerator json;

  /** Every member must open a switch channel, and all in one order, whoever uses it. */
  private final List<SwitchChannel> switches;

  private PlanWriter(JsonGenerator json, Schedule schedule) {
    this.json = json;
    this.switches =
        schedule.ranks().stream()
            .flatMap(rank -> rank.blocks().stream())
            .flatMap(block -> switchesOf(block.ops()))
            .distinct()
            .toList();
  }

  private static Stream<SwitchChannel> switchesOf(List<Op> ops) {
    return ops.stream()
        .filter(op -> op.kind().usesSwitch() || op instanceof Op.Pipeline)
        .flatMap(
            op -> {
              if (op instanceof Op.Pipeline pipeline) {
                return switchesOf(pipeline.body());
              }
              Op.Move move = (Op.Move) op;
              boolean sums = move.kind() == OpKind.GROUP_REDUCE_STORE;
              return (sums ? Stream.of(move.from(), move.to()) : Stream.of(move.to()))
                  .map(SwitchChannel::reaching);
            });
  }

  public static void write(Plan plan, OutputStream out) throws IOException {
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setPrettyPrinter(new Lines());
      new PlanWriter(json, plan.schedule()).plan(plan.schedule(), plan.settings());
      json.writeRaw('\n');
    }
  }

  private void plan(Schedule schedule, Plan.Settings settings) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", settings.name());
    json.writeStringField("collective", schedule.collective().toString());
    json.writeStringField("protocol", settings.packets() ? "LL" : "Simple");
    json.writeBooleanField("inplace", schedule.inPlace());
    json.writeBooleanField("reuse_resources", settings.reuseResources());
    json.writeNumberField("num_threads_per_block", settings.threadsPerBlock());
    json.writeBooleanField("use_double_scratch_buffer", settings.doubleScratch());
    json.writeNumberField("buffer_alignment", settings.alignment());
    json.writeFieldName("min_message_size");
    json.writeNumber(Long.toUnsignedString(settings.minMessageSize()));
    json.writeFieldName("max_message_size");
    json.writeNumber(Long.toUnsignedString(settings.maxMessageSize()));
    json.writeArrayFieldStart("gpus");
    for (int id = 0; id < schedule.ranks().size(); id++) {
      gpu(schedule, id);
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void gpu(Schedule schedule, int id) throws IOException {
    Schedule.Rank rank = schedule.ranks().get(id);
    json.writeStartObject();
    json.writeNumberField("id", id);
    json.writeNumberField("input_chunks", schedule.inputChunks());
    json.writeNumberField("output_chunks", schedule.outputChunks());
    json.writeNumberField("scratch_chunks", rank.scratchChunks());
    List<SwitchChannel> joined =
        switches.stream().filter(group -> group.ranks().contains(id)).toList();
    json.writeArrayFieldStart("channels");
    groups("channel_type", "connected_to", rank.channels(), Channel::type, Channel::peer);
    for (SwitchChannel group : joined) {
      switchChannel(group, schedule);
    }
    json.writeEndArray();
    List<RemoteBuffer> mapped =
        rank.remoteBuffers().stream().filter(buffer -> buffer.via() != ChannelType.SWITCH).toList();
    json.writeArrayFieldStart("remote_buffers");
    for (RemoteBuffer buffer : mapped) {
      json.writeStartObject();
      json.writeNumberField("rank", buffer.rank());
      json.writeStringField("type", PlanSpellings.of(buffer.buffer()));
      json.writeArrayFieldStart("access_channel_types");
      json.writeString(buffer.via().toString());
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("semaphores");
    for (int initial : rank.semaphores()) {
      json.writeStartObject();
      json.writeNumberField("init_value", initial);
      json.writeEndObject();
    }
    json.writeEndArray();
    Function<Channel, Integer> channelIds = ids(rank.channels(), Channel::type);
    // Unlike a block's, a GPU's remote buffers are numbered across both types.
    Function<RemoteBuffer, Integer> bufferIds = ids(mapped, any -> ChannelType.MEMORY);
    json.writeArrayFieldStart("threadblocks");
    for (int b = 0; b < rank.blocks().size(); b++) {
      Schedule.Block block = rank.blocks().get(b);
      List<SwitchChannel> held = switchesOf(block.ops()).distinct().toList();
      json.writeStartObject();
      json.writeNumberField("id", b);
      json.writeArrayFieldStart("channels");
      groups("channel_type", "channel_ids", block.channels(), Channel::type, channelIds);
      group("channel_type", ChannelType.SWITCH, "channel_ids", held, joined::indexOf);
      json.writeEndArray();
      json.writeArrayFieldStart("remote_buffer_refs");
      groups(
          "access_channel_type",
          "remote_buffer_ids",
          block.remoteBuffers(),
          RemoteBuffer::via,
          bufferIds);
      json.writeEndArray();
      ops(
          block.ops(),
          new Scope(
              id,
              ids(block.channels(), Channel::type),
              ids(block.remoteBuffers(), RemoteBuffer::via),
              held));
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void switchChannel(SwitchChannel group, Schedule schedule) throws IOException {
    json.writeStartObject();
    json.writeStringField("channel_type", ChannelType.SWITCH.toString());
    json.writeStringField("buffer_type", PlanSpellings.of(group.buffer()));
    json.writeArrayFieldStart("rank_groups");
    json.writeStartObject();
    json.writeNumberField("size", schedule.chunks(group.ranks().get(0), group.buffer()));
    numbers("ranks", group.ranks(), Function.identity());
    json.writeEndObject();
    json.writeEndArray();
    json.writeEndObject();
  }

  /** What the ids in one block's operations refer to. */
  private record Scope(
      int rank,
      Function<Channel, Integer> channelIds,
      Function<RemoteBuffer, Integer> bufferIds,
      List<SwitchChannel> switches) {}

  private void ops(List<Op> ops, Scope scope) throws IOException {
    json.writeArrayFieldStart("ops");
    for (Op op : ops) {
      json.writeStartObject();
      json.writeStringField("name", op.kind().toString());
      fields(op, scope);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void fields(Op op, Scope scope) throws IOException {
    if (op instanceof Op.Move move) {
      move(move, scope);
    } else if (op instanceof Op.OnChannels on) {
      numbers("channel_ids", on.channels(), scope.channelIds());
      ChannelType type = on.channels().isEmpty() ? ChannelType.PORT : on.channels().get(0).type();
      json.writeStringField("channel_type", type.toString());
      if (on.kind() == OpKind.FLUSH) {
        // The executor flushes one channel for each target, and touches no target.
        ranges(
            "dst_buff",
            Collections.nCopies(on.channels().size(), Chunks.output(scope.rank(), 0)),
            type,
            scope);
      }
    } else if (op instanceof Op.OnSemaphores on) {
      numbers("semaphore_ids", on.ids(), Function.identity());
    } else if (op instanceof Op.Barrier barrier) {
      json.writeNumberField("barrier_id", barrier.id());
      json.writeNumberField("num_threadblocks", barrier.blocks());
    } else if (op instanceof Op.Pipeline pipeline) {
      json.writeObjectFieldStart("iter_context");
      json.writeNumberField("unit_size", pipeline.unitBytes());
      json.writeNumberField("num_chunks", pipeline.chunks());
      json.writeEndObject();
      ops(pipeline.body(), scope);
    }
  }

  private void move(Op.Move move, Scope scope) throws IOException {
    ChannelType via = move.via() == null ? ChannelType.MEMORY : move.via();
    boolean localSource = move.kind().usesSwitch() && move.kind() != OpKind.GROUP_REDUCE_STORE;
    ranges("src_buff", move.from(), localSource ? ChannelType.MEMORY : via, scope);
    ranges("dst_buff", move.to(), via, scope);
    if (!move.channels().isEmpty()) {
      numbers("channel_ids", move.channels(), scope.channelIds());
    }
    if (move.via() != null) {
      json.writeStringField("channel_type", via.toString());
    }
    if (!move.share().equals(Op.Share.WHOLE)) {
      json.writeObjectFieldStart("tbg_info");
      json.writeNumberField("tb_id", move.share().index());
      json.writeNumberField("tbg_size", move.share().of());
      json.writeEndObject();
    }
  }

  private void ranges(String key, List<Chunks> ranges, ChannelType via, Scope scope)
      throws IOException {
    json.writeArrayFieldStart(key);
    for (Chunks chunks : via == ChannelType.SWITCH ? ranges.subList(0, 1) : ranges) {
      json.writeStartObject();
      if (via == ChannelType.SWITCH) {
        json.writeNumberField(
            "switch_channel_id", scope.switches().indexOf(SwitchChannel.reaching(ranges)));
      } else if (chunks.rank() == scope.rank()) {
        json.writeStringField("type", PlanSpellings.of(chunks.buffer()));
      } else {
        json.writeNumberField(
            "buffer_id",
            scope.bufferIds().apply(new RemoteBuffer(via, chunks.rank(), chunks.buffer())));
      }
      json.writeNumberField("index", chunks.index());
      json.writeNumberField("size", chunks.count());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  /** Writes one object for the memory channels in use, and one for the ports. */
  private <T> void groups(
      String typeKey,
      String numbersKey,
      List<T> items,
      Function<T, ChannelType> typeOf,
      Function<T, Integer> number)
      throws IOException {
    for (ChannelType type : List.of(ChannelType.MEMORY, ChannelType.PORT)) {
      List<T> ofType = items.stream().filter(item -> typeOf.apply(item) == type).toList();
      group(typeKey, type, numbersKey, ofType, number);
    }
  }

  private <T> void group(
      String typeKey,
      ChannelType type,
      String numbersKey,
      List<T> items,
      Function<T, Integer> number)
      throws IOException {
    if (!items.isEmpty()) {
      json.writeStartObject();
      json.writeStringField(typeKey, type.toString());
      numbers(numbersKey, items, number);
      json.writeEndObject();
    }
  }

  private <T> void numbers(String key, List<T> items, Function<T, Integer> number)
      throws IOException {
    json.writeArrayFieldStart(key);
    for (T item : items) {
      json.writeNumber(number.apply(item));
    }
    json.writeEndArray();
  }

  /** Numbers the items of each type from 0. */
  private static <T> Function<T, Integer> ids(List<T> items, Function<T, ChannelType> typeOf) {
    Map<T, Integer> ids = new HashMap<>();
    Map<ChannelType, Integer> counts = new HashMap<>();
    items.forEach(
        item -> ids.putIfAbsent(item, counts.merge(typeOf.apply(item), 1, Integer::sum) - 1));
    return item -> {
      Integer id = ids.get(item);
      if (id == null) {
        throw new IllegalArgumentException(item + " is used but not declared");
      }
      return id;
    };
  }
}
