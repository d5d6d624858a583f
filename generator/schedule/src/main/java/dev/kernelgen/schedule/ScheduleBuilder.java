package dev.kernelgen.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds a {@link Schedule}. It adds no synchronization of its own and proves nothing: that is the
 * verifier's job. Scratch buffers grow to hold the chunks that are named.
 */
public final class ScheduleBuilder {
  private final Collective collective;
  private final boolean inPlace;
  private final int inputChunks;
  private final List<RankParts> ranks = new ArrayList<>();
  private final Map<Link, Integer> linksLike = new HashMap<>();

  /** A two-way channel between two ranks. */
  public record Link(ChannelType type, int low, int high, int ordinal) {
    Channel endAt(int rank) {
      if (rank != low && rank != high) {
        throw new IllegalArgumentException("rank " + rank + " is at neither end of " + this);
      }
      return new Channel(type, rank == low ? high : low, ordinal);
    }
  }

  private static final class RankParts {
    final List<Channel> channels = new ArrayList<>();
    final List<Integer> semaphores = new ArrayList<>();
    final List<BlockBuilder> blocks = new ArrayList<>();
    int scratchChunks;
  }

  public ScheduleBuilder(Collective collective, int ranks, int inputChunks, boolean inPlace) {
    this.collective = collective;
    this.inPlace = inPlace;
    this.inputChunks = inputChunks;
    for (int rank = 0; rank < ranks; rank++) {
      this.ranks.add(new RankParts());
    }
  }

  /** Opens a new channel between two ranks. */
  public Link connect(ChannelType type, int one, int other) {
    if (one == other) {
      throw new IllegalArgumentException("rank " + one + " cannot be connected to itself");
    }
    Link first = new Link(type, Math.min(one, other), Math.max(one, other), 0);
    Link link =
        new Link(type, first.low(), first.high(), linksLike.merge(first, 1, Integer::sum) - 1);
    ranks.get(one).channels.add(link.endAt(one));
    ranks.get(other).channels.add(link.endAt(other));
    return link;
  }

  /** Adds a semaphore to a rank, and returns its id. */
  public int semaphore(int rank, int initialValue) {
    List<Integer> semaphores = ranks.get(rank).semaphores;
    semaphores.add(initialValue);
    return semaphores.size() - 1;
  }

  /** A rank's thread block, which is made on first use. */
  public BlockBuilder block(int rank, int block) {
    List<BlockBuilder> blocks = ranks.get(rank).blocks;
    while (blocks.size() <= block) {
      blocks.add(new BlockBuilder(this, rank));
    }
    return blocks.get(block);
  }

  public Schedule build() {
    return new Schedule(
        collective, inPlace, inputChunks, ranks.stream().map(ScheduleBuilder::build).toList());
  }

  private static Schedule.Rank build(RankParts rank) {
    List<Schedule.Block> blocks = rank.blocks.stream().map(BlockBuilder::build).toList();
    Set<RemoteBuffer> remote = new LinkedHashSet<>();
    blocks.forEach(block -> remote.addAll(block.remoteBuffers()));
    return new Schedule.Rank(
        rank.scratchChunks, rank.channels, List.copyOf(remote), rank.semaphores, blocks);
  }

  void reserve(Chunks chunks) {
    if (chunks.buffer() == Buffer.SCRATCH) {
      RankParts owner = ranks.get(chunks.rank());
      owner.scratchChunks = Math.max(owner.scratchChunks, chunks.index() + chunks.count());
    }
  }
}
