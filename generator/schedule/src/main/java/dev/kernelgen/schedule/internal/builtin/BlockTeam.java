package dev.kernelgen.schedule.internal.builtin;

import dev.kernelgen.schedule.BlockBuilder;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/**
 * The thread blocks with which one rank talks to many peers at once. A block can hold only a few
 * channels, so the peers are dealt out among as many blocks as they need, and the blocks meet at
 * barriers. Up to eight peers need one block, and no barrier.
 */
final class BlockTeam {
  /** The most channels in one operation. */
  private static final int PEERS_PER_BLOCK = 8;

  private static final int BARRIERS = 16;

  private final List<Integer> peers;
  private final IntFunction<Link> linkTo;
  private final List<BlockBuilder> blocks = new ArrayList<>();
  private final int barrier;
  private final int blocksAtBarrier;

  BlockTeam(
      ScheduleBuilder builder,
      int rank,
      int instance,
      int instances,
      List<Integer> peers,
      IntFunction<Link> linkTo) {
    this.peers = peers;
    this.linkTo = linkTo;
    int size = (peers.size() + PEERS_PER_BLOCK - 1) / PEERS_PER_BLOCK;
    for (int block = 0; block < size; block++) {
      blocks.add(builder.block(rank, instance * size + block));
    }
    // Once the executor's barriers run out, several instances share one.
    barrier = instance % BARRIERS;
    blocksAtBarrier = size * ((instances - barrier + BARRIERS - 1) / BARRIERS);
  }

  /** The block that does the rank's own work. */
  BlockBuilder leader() {
    return blocks.get(0);
  }

  /** Orders all that the team has done before all that it does next. */
  void meet() {
    if (blocks.size() == 1) {
      leader().sync();
    } else {
      blocks.forEach(block -> block.barrier(barrier, blocksAtBarrier));
    }
  }

  /** Signals every peer, and waits for a signal from each. */
  void shakeHands() {
    onLinks(peers, (block, links) -> block.signal(links).await(links));
  }

  /**
   * Puts a range to each chosen peer, and waits until theirs have come. The chosen peers' links are
   * all of one type. Ports are flushed, so no put outlives the exchange.
   */
  void exchange(List<Integer> chosen, IntFunction<Chunks> from, IntFunction<Chunks> to) {
    boolean ports = linkTo.apply(chosen.get(0)).type() == ChannelType.PORT;
    for (int peer : chosen) {
      BlockBuilder block = blockFor(peer);
      if (ports) {
        block.putWithSignal(linkTo.apply(peer), from.apply(peer), to.apply(peer));
      } else {
        block.put(linkTo.apply(peer), from.apply(peer), to.apply(peer));
      }
    }
    onLinks(
        chosen,
        (block, links) -> {
          if (ports) {
            // Thread 0 has queued every put, and each other thread flushes one port.
            block.sync().await(links).flush(links);
          } else {
            block.sync().signal(links).await(links);
          }
        });
  }

  private BlockBuilder blockFor(int peer) {
    return blocks.get(peers.indexOf(peer) / PEERS_PER_BLOCK);
  }

  private void onLinks(List<Integer> chosen, BiConsumer<BlockBuilder, Link[]> append) {
    for (BlockBuilder block : blocks) {
      Link[] links =
          chosen.stream()
              .filter(peer -> blockFor(peer) == block)
              .map(linkTo::apply)
              .toArray(Link[]::new);
      if (links.length > 0) {
        append.accept(block, links);
      }
    }
  }
}
