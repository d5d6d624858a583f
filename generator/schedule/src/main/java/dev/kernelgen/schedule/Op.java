package dev.kernelgen.schedule;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One operation of a thread block. */
public sealed interface Op {
  OpKind kind();

  /** Orders the threads of one block, as {@code __syncthreads} does. */
  record Nop() implements Op {
    @Override
    public OpKind kind() {
      return OpKind.NOP;
    }
  }

  /** Orders the threads of {@code blocks} blocks of one rank. */
  record Barrier(int id, int blocks) implements Op {
    @Override
    public OpKind kind() {
      return OpKind.BARRIER;
    }
  }

  /** A signal, wait or flush. Thread i alone serves the i-th channel. */
  record OnChannels(OpKind kind, List<Channel> channels) implements Op {
    public OnChannels {
      channels = List.copyOf(channels);
    }
  }

  /** An acquire or release of the rank's semaphores. Thread i alone serves the i-th. */
  record OnSemaphores(OpKind kind, List<Integer> ids) implements Op {
    public OnSemaphores {
      ids = List.copyOf(ids);
    }
  }

  /**
   * Moves or sums data. On a port, thread i queues the i-th target on the i-th channel; otherwise
   * all threads share the work.
   *
   * @param via how other ranks' chunks are reached; null if there are none
   */
  record Move(
      OpKind kind,
      @Nullable ChannelType via,
      List<Channel> channels,
      List<Chunks> from,
      List<Chunks> to,
      Share share)
      implements Op {
    public Move {
      channels = List.copyOf(channels);
      from = List.copyOf(from);
      to = List.copyOf(to);
    }
  }

  /**
   * Repeats its body over successive windows of {@code unitBytes}, across {@code chunks} chunks.
   */
  record Pipeline(int unitBytes, int chunks, List<Op> body) implements Op {
    public Pipeline {
      body = List.copyOf(body);
    }

    @Override
    public OpKind kind() {
      return OpKind.PIPELINE;
    }
  }

  /** The part of a move that this block does, where a group of blocks splits it. */
  record Share(int index, int of) {
    public static final Share WHOLE = new Share(0, 1);
  }
}
