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

  private PlanWriter(JsonGenerator json) {
    this.json = json;
  }

  public static void write(Plan plan, OutputStream out) throws IOException {
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setPrettyPrinter(new Lines());
      new PlanWriter(json).plan(plan.schedule(), plan.settings());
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
    groups(
        "channels", "channel_type", "connected_to", rank.channels(), Channel::type, Channel::peer);
    json.writeArrayFieldStart("remote_buffers");
    for (RemoteBuffer buffer : rank.remoteBuffers()) {
      json.writeStartObject();
      json.writeNumberField("rank", buffer.rank());
      json.writeStringField("type", Names.of(buffer.buffer()));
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
    Function<RemoteBuffer, Integer> bufferIds =
        ids(rank.remoteBuffers(), any -> ChannelType.MEMORY);
    json.writeArrayFieldStart("threadblocks");
    for (int b = 0; b < rank.blocks().size(); b++) {
      Schedule.Block block = rank.blocks().get(b);
      json.writeStartObject();
      json.writeNumberField("id", b);
      groups(
          "channels", "channel_type", "channel_ids", block.channels(), Channel::type, channelIds);
      groups(
          "remote_buffer_refs",
          "access_channel_type",
          "remote_buffer_ids",
          block.remoteBuffers(),
          RemoteBuffer::via,
          bufferIds);
      ops(
          block.ops(),
          new Scope(
              id,
              ids(block.channels(), Channel::type),
              ids(block.remoteBuffers(), RemoteBuffer::via)));
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private record Scope(
      int rank, Function<Channel, Integer> channelIds, Function<RemoteBuffer, Integer> bufferIds) {}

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
    ranges("src_buff", move.from(), via, scope);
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
    for (Chunks chunks : ranges) {
      json.writeStartObject();
      if (chunks.rank() == scope.rank()) {
        json.writeStringField("type", Names.of(chunks.buffer()));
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

  /** Writes one object for each type of channel in use. */
  private <T> void groups(
      String key,
      String typeKey,
      String numbersKey,
      List<T> items,
      Function<T, ChannelType> typeOf,
      Function<T, Integer> number)
      throws IOException {
    json.writeArrayFieldStart(key);
    for (ChannelType type : ChannelType.values()) {
      List<T> group = items.stream().filter(item -> typeOf.apply(item) == type).toList();
      if (!group.isEmpty()) {
        json.writeStartObject();
        json.writeStringField(typeKey, type.toString());
        numbers(numbersKey, group, number);
        json.writeEndObject();
      }
    }
    json.writeEndArray();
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
