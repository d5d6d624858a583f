package dev.kernelgen.schedule.mscclpp;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.RemoteBuffer;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.mscclpp.PlanObject.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One entry of a plan's {@code gpus}, with every id resolved. */
record GpuEntry(
    Position position,
    int inputChunks,
    int outputChunks,
    int highestPeer,
    Schedule.Rank rank,
    List<SwitchChannel> switches,
    List<List<Position>> positions) {

  static GpuEntry read(PlanObject gpu, int id) {
    if (gpu.has("inputChunks")) {
      throw gpu.error(
          "this is the old format (inputChunks), which MSCCL++ v0.10.0 no longer loads; write the plan again with its DSL or with `plan emit`");
    }
    requirePosition(gpu, id, "GPU");
    if (gpu.natural("input_chunks") == 0 || gpu.natural("output_chunks") == 0) {
      throw gpu.error("input_chunks and output_chunks must be above 0: the loader divides by both");
    }
    List<Channel> channels = channels(gpu, id);
    List<SwitchChannel> switches = switches(gpu, id);
    Map<ChannelType, List<Channel>> channelsByType =
        new HashMap<>(OpReader.byType(channels, Channel::type));
    channelsByType.put(
        ChannelType.SWITCH,
        IntStream.range(0, switches.size())
            .mapToObj(n -> new Channel(ChannelType.SWITCH, id, n))
            .toList());
    List<List<RemoteBuffer>> buffers = remoteBuffers(gpu, id);
    List<Schedule.Block> blocks = new ArrayList<>();
    List<List<Position>> positions = new ArrayList<>();
    for (PlanObject block : gpu.objects("threadblocks")) {
      requirePosition(block, blocks.size(), "thread block");
      List<Channel> held = heldChannels(block, channelsByType);
      List<RemoteBuffer> mapped = heldBuffers(block, buffers);
      OpReader reader = new OpReader(id, blocks.size(), held, mapped, switches);
      List<PlanObject> ops = block.objects("ops");
      List<Op> read = new ArrayList<>(ops.size());
      ops.forEach(op -> read.add(reader.read(op, read.size())));
      blocks.add(new Schedule.Block(held, mapped, read));
      positions.add(ops.stream().map(op -> op.position).toList());
    }
    List<Integer> semaphores =
        gpu.has("semaphores")
            ? gpu.objects("semaphores").stream().map(s -> s.natural("init_value")).toList()
            : List.of();
    List<RemoteBuffer> remote = new ArrayList<>();
    buffers.forEach(remote::addAll);
    for (SwitchChannel group : switches.stream().distinct().toList()) {
      group.ranks().stream()
          .filter(member -> member != id)
          .forEach(
              member -> remote.add(new RemoteBuffer(ChannelType.SWITCH, member, group.buffer())));
    }
    int highestPeer =
        Stream.of(
                channels.stream().map(Channel::peer),
                remote.stream().map(RemoteBuffer::rank),
                gpu.objects("remote_buffers").stream().map(entry -> entry.natural("rank")))
            .flatMap(peers -> peers)
            .reduce(0, Math::max);
    Schedule.Rank rank =
        new Schedule.Rank(gpu.natural("scratch_chunks"), channels, remote, semaphores, blocks);
    return new GpuEntry(
        gpu.position,
        gpu.natural("input_chunks"),
        gpu.natural("output_chunks"),
        highestPeer,
        rank,
        switches,
        positions);
  }

  private static void requirePosition(PlanObject json, int position, String what) {
    if (json.natural("id") != position) {
      throw json.error(
          "this "
              + what
              + " has id "
              + json.natural("id")
              + ", but the loader needs its position, "
              + position);
    }
  }

  private static List<Channel> channels(PlanObject gpu, int id) {
    List<Channel> channels = new ArrayList<>();
    Map<Channel, Integer> like = new HashMap<>();
    for (PlanObject group : gpu.objects("channels")) {
      ChannelType type = PlanSpellings.channelType(group, group.text("channel_type"));
      for (int peer :
          type == ChannelType.SWITCH ? List.<Integer>of() : group.naturals("connected_to")) {
        requireOther(group, peer, id);
        channels.add(
            new Channel(type, peer, like.merge(new Channel(type, peer, 0), 1, Integer::sum) - 1));
      }
    }
    return channels;
  }

  /** Each group of ranks is one channel. */
  private static List<SwitchChannel> switches(PlanObject gpu, int id) {
    List<SwitchChannel> switches = new ArrayList<>();
    for (PlanObject entry : gpu.objects("channels")) {
      if (entry.text("channel_type").equals(ChannelType.SWITCH.toString())) {
        Buffer buffer = PlanSpellings.buffer(entry, entry.text("buffer_type"));
        for (PlanObject group : entry.objects("rank_groups")) {
          // The loader needs the size, although nothing uses it.
          group.natural("size");
          List<Integer> ranks = group.naturals("ranks").stream().sorted().toList();
          if (!ranks.contains(id) || ranks.stream().distinct().count() < ranks.size()) {
            throw group.error(
                "a switch channel of rank "
                    + id
                    + " must include that rank, and name no rank twice");
          }
          switches.add(new SwitchChannel(buffer, ranks));
        }
      }
    }
    return switches;
  }

  /** Each entry, once for every type of channel that it is mapped for. */
  private static List<List<RemoteBuffer>> remoteBuffers(PlanObject gpu, int id) {
    List<List<RemoteBuffer>> entries = new ArrayList<>();
    for (PlanObject entry : gpu.objects("remote_buffers")) {
      int peer = entry.natural("rank");
      requireOther(entry, peer, id);
      Buffer buffer = PlanSpellings.buffer(entry, entry.text("type"));
      entries.add(
          entry.texts("access_channel_types").stream()
              .map(type -> new RemoteBuffer(PlanSpellings.channelType(entry, type), peer, buffer))
              .toList());
    }
    return entries;
  }

  private static void requireOther(PlanObject json, int peer, int id) {
    if (peer == id) {
      throw json.error("rank " + id + " names itself as a peer, which is not modelled");
    }
  }

  private static List<Channel> heldChannels(
      PlanObject block, Map<ChannelType, List<Channel>> byType) {
    List<Channel> held = new ArrayList<>();
    for (PlanObject group : block.objects("channels")) {
      ChannelType type = PlanSpellings.channelType(group, group.text("channel_type"));
      if (group.has("buff")) {
        PlanSpellings.buffer(group, group.text("buff"));
      }
      for (int id : group.naturals("channel_ids")) {
        held.add(pick(group, byType.getOrDefault(type, List.of()), id, type + " channel"));
      }
    }
    return held;
  }

  private static List<RemoteBuffer> heldBuffers(
      PlanObject block, List<List<RemoteBuffer>> entries) {
    List<RemoteBuffer> held = new ArrayList<>();
    for (PlanObject group :
        block.has("remote_buffer_refs")
            ? block.objects("remote_buffer_refs")
            : List.<PlanObject>of()) {
      ChannelType type = PlanSpellings.channelType(group, group.text("access_channel_type"));
      for (int id : group.naturals("remote_buffer_ids")) {
        held.add(
            pick(group, entries, id, "remote buffer").stream()
                .filter(buffer -> buffer.via() == type)
                .findFirst()
                .orElseThrow(
                    () ->
                        group.error(
                            "remote buffer "
                                + id
                                + " lacks "
                                + type
                                + " in its access_channel_types")));
      }
    }
    return held;
  }

  private static <T> T pick(PlanObject json, List<T> declared, int id, String what) {
    if (id >= declared.size()) {
      throw json.error(what + " " + id + " is out of range: the GPU has " + declared.size());
    }
    return declared.get(id);
  }
}
