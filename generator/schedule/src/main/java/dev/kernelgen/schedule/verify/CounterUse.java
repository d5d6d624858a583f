package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Place;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How often a plan raises and waits on one counter: a semaphore, or one direction of a channel. */
final class CounterUse {
  /**
   * Names a counter from the side that waits on it.
   *
   * @param channel null for a semaphore
   */
  record Key(int rank, @Nullable Channel channel, int semaphore) {
    /** A record's own hash would depend only on the sum of the two ranks, and so collide. */
    @Override
    public int hashCode() {
      return (Objects.hashCode(channel) + semaphore) * 1_000_003 + rank;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && rank == key.rank
          && semaphore == key.semaphore
          && Objects.equals(channel, key.channel);
    }

    @Override
    public String toString() {
      return channel == null ? "semaphore " + semaphore : channel.toString();
    }
  }

  /** The threads on one side. While there is just one, program order is the only order. */
  static final class Users {
    private long only = -1;
    private boolean several;

    void add(Place place, int thread) {
      long user = ((long) place.block() << 32) | thread;
      several |= only >= 0 && only != user;
      only = user;
    }

    boolean any() {
      return only >= 0;
    }

    boolean several() {
      return several;
    }
  }

  final Key key;
  final int initial;
  final Users senders = new Users();
  final Users waiters = new Users();

  /** Posts less takes. */
  long surplus;

  long usesOutsidePipelines;
  boolean takenInPipeline;
  boolean usedInPipeline;
  @Nullable Place lastPost;

  CounterUse(Key key, int initial) {
    this.key = key;
    this.initial = initial;
  }

  boolean isPort() {
    return key.channel() != null && key.channel().type() == ChannelType.PORT;
  }

  void posted(Place place, int thread) {
    senders.add(place, thread);
    surplus++;
    lastPost = place;
    used(place);
  }

  void taken(Place place, int thread) {
    waiters.add(place, thread);
    surplus--;
    takenInPipeline |= place.inner() >= 0;
    used(place);
  }

  private void used(Place place) {
    usedInPipeline |= place.inner() >= 0;
    usesOutsidePipelines += place.inner() < 0 ? 1 : 0;
  }
}
