package dev.kernelgen.schedule;

import dev.kernelgen.schedule.ScheduleBuilder.Link;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends operations to one thread block. A signal, a wait or a put on a port runs on one thread,
 * so it takes a {@link #sync} to order it with the data that all threads move.
 */
public final class BlockBuilder {
  private static final Op NOP = new Op.Nop();

  private final ScheduleBuilder schedule;
  private final int rank;
  private final Set<Channel> channels = new LinkedHashSet<>();
  private final Set<RemoteBuffer> remoteBuffers = new LinkedHashSet<>();
  private final List<Op> ops = new ArrayList<>();

  BlockBuilder(ScheduleBuilder schedule, int rank) {
    this.schedule = schedule;
    this.rank = rank;
  }

  /** A barrier for the threads of this block: a {@code nop} in a plan. */
  public BlockBuilder sync() {
    return add(NOP);
  }

  /** A barrier for the {@code blocks} blocks of this rank that name the same id. */
  public BlockBuilder barrier(int id, int blocks) {
    return add(new Op.Barrier(id, blocks));
  }

  public BlockBuilder signal(Link... links) {
    return add(new Op.OnChannels(OpKind.SIGNAL, ends(links)));
  }

  /** Waits for the next signal on each link. */
  public BlockBuilder await(Link... links) {
    return add(new Op.OnChannels(OpKind.WAIT, ends(links)));
  }

  /** Waits until everything queued on these ports is done. */
  public BlockBuilder flush(Link... links) {
    return add(new Op.OnChannels(OpKind.FLUSH, ends(links)));
  }

  public BlockBuilder acquire(int semaphore) {
    return add(new Op.OnSemaphores(OpKind.ACQUIRE, List.of(semaphore)));
  }

  public BlockBuilder release(int semaphore) {
    return add(new Op.OnSemaphores(OpKind.RELEASE, List.of(semaphore)));
  }

  public BlockBuilder put(Link link, Chunks from, Chunks to) {
    return move(OpKind.PUT, link, List.of(from), List.of(to));
  }

  /** Puts, then signals. A memory channel has no such operation, so there it takes three. */
  public BlockBuilder putWithSignal(Link link, Chunks from, Chunks to) {
    return link.type() == ChannelType.PORT
        ? move(OpKind.PUT_WITH_SIGNAL, link, List.of(from), List.of(to))
        : put(link, from, to).sync().signal(link);
  }

  /** As {@link #putWithSignal}, and goes on only once the source has been read. */
  public BlockBuilder putWithSignalAndFlush(Link link, Chunks from, Chunks to) {
    return link.type() == ChannelType.PORT
        ? move(OpKind.PUT_WITH_SIGNAL_AND_FLUSH, link, List.of(from), List.of(to))
        : putWithSignal(link, from, to);
  }

  public BlockBuilder copy(Chunks from, Chunks to) {
    return move(OpKind.COPY, null, List.of(from), List.of(to));
  }

  /** {@code to = one + other}, all on this rank. */
  public BlockBuilder reduce(Chunks one, Chunks other, Chunks to) {
    return move(OpKind.REDUCE, null, List.of(one, other), List.of(to));
  }

  /** {@code to = local + remote}, reading the peer's memory. */
  public BlockBuilder readReduce(Link link, Chunks local, Chunks remote, Chunks to) {
    return move(OpKind.READ_REDUCE, link, List.of(local, remote), List.of(to));
  }

  /** Repeats what {@code body} appends, over windows of {@code unitBytes}. */
  public BlockBuilder pipeline(int unitBytes, int chunks, Consumer<BlockBuilder> body) {
    int start = ops.size();
    body.accept(this);
    List<Op> appended = ops.subList(start, ops.size());
    Op pipeline = new Op.Pipeline(unitBytes, chunks, appended);
    appended.clear();
    return add(pipeline);
  }

  /** Appends any move, the fused and packet ones too. The link is null for a local one. */
  public BlockBuilder move(OpKind kind, @Nullable Link link, List<Chunks> from, List<Chunks> to) {
    for (List<Chunks> side : List.of(from, to)) {
      for (Chunks chunks : side) {
        schedule.reserve(chunks);
        if (link != null && chunks.rank() != rank) {
          remoteBuffers.add(new RemoteBuffer(link.type(), chunks.rank(), chunks.buffer()));
        }
      }
    }
    ChannelType via = link == null ? null : link.type();
    List<Channel> port = link != null && via == ChannelType.PORT ? ends(link) : List.of();
    return add(new Op.Move(kind, via, port, from, to, Op.Share.WHOLE));
  }

  Schedule.Block build() {
    return new Schedule.Block(List.copyOf(channels), List.copyOf(remoteBuffers), ops);
  }

  private List<Channel> ends(Link... links) {
    Channel[] ends = new Channel[links.length];
    for (int i = 0; i < links.length; i++) {
      ends[i] = links[i].endAt(rank);
      channels.add(ends[i]);
    }
    return Arrays.asList(ends);
  }

  private BlockBuilder add(Op op) {
    ops.add(op);
    return this;
  }
}
