package dev.kernelgen.schedule;

import java.util.Locale;

/** How one rank reaches another. */
public enum ChannelType {
  /** The block's own threads load and store the peer's memory. */
  MEMORY,
  /** One thread queues a request, and the queue is served later, in order. */
  PORT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
