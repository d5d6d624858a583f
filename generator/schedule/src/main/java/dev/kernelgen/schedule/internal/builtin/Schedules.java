package dev.kernelgen.schedule.internal.builtin;

import static dev.kernelgen.schedule.Chunks.input;
import static dev.kernelgen.schedule.Chunks.output;
import static dev.kernelgen.schedule.Chunks.scratch;

import dev.kernelgen.schedule.BlockBuilder;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import java.util.ArrayList;
import java.util.List;

/**
 * The built-in schedules. On ports they only push: they put with a signal, wait, and reduce or copy
 * locally. None writes to an input that is not also an output.
 */
public final class Schedules {
  private static final int PEERS_PER_BLOCK = 8;

  /**
   * The size and transport of a schedule.
   *
   * @param instances how many copies run side by side, each on its own blocks, channels and chunks
   */
  public record Shape(int ranks, int instances, ChannelType channel, boolean inPlace) {
    public Shape {
      if (ranks < 2 || instances < 1) {
        throw new IllegalArgumentException("a schedule needs at least 2 ranks and 1 instance");
      }
    }

    /** The chunk that an instance handles of a rank's share; the rank is taken round the ring. */
    int chunk(int owner, int instance) {
      return Math.floorMod(owner, ranks) * instances + instance;
    }

    ScheduleBuilder builder(Collective collective, int chunksPerInstance) {
      return new ScheduleBuilder(collective, ranks, chunksPerInstance * instances, inPlace);
    }
  }

  private Schedules() {}

  /**
   * Each chunk goes round once to be summed and once more to be handed out. On memory channels a
   * rank reads its predecessor's partial sum; on ports the sum is put into its scratch.
   */
  public static Schedule ringAllReduce(Shape shape) {
    int ranks = shape.ranks();
    // No handshake: a rank writes a peer's output only with a sum that the peer has added to, and
    // ends only when every sum is complete, so that no scratch is still in use.
    return Ring.build(
        shape.builder(Collective.ALL_REDUCE, ranks),
        shape,
        2 * ranks - 1,
        /* operationsPerStep= */ 5,
        /* handshake= */ false,
        step -> {
          int chunk = shape.chunk(step.rank() - step.number(), step.instance());
          Chunks result = output(step.rank(), chunk);
          if (step.number() >= ranks) {
            if (step.number() < 2 * ranks - 2) {
              step.forward(result, output(step.next(), chunk));
            }
            return;
          }
          if (shape.channel() == ChannelType.MEMORY) {
            pullSum(step, ranks, chunk);
          } else {
            pushSum(step, shape, chunk, result);
          }
          if (step.number() == ranks - 1) {
            step.block().sync();
            step.send(result, output(step.next(), chunk));
          }
        });
  }

  /**
   * Each rank sends every peer the chunk that the peer owns, sums its own chunk, and sends the
   * total to every peer. That is two steps for any number of ranks up to 72, which suits small
   * messages.
   */
  public static Schedule allPairsAllReduce(Shape shape) {
    return AllPairs.allReduce(shape, shape.ranks());
  }

  /**
   * Sums within each node, then across the nodes, and hands the totals out the same way back, in
   * four steps. The shape's channel is the one within a node; between nodes it is always a port.
   */
  public static Schedule twoLevelAllReduce(Shape shape, int ranksPerNode) {
    return AllPairs.allReduce(shape, ranksPerNode);
  }

  /**
   * Between two handshakes with every peer, each rank has the switch sum its chunk and store the
   * total on all ranks. It needs NVLS, which Hopper and later GPUs have. The shape's channel
   * carries the handshakes.
   */
  public static Schedule switchAllReduce(Shape shape) {
    return AllPairs.allReduceOnSwitch(shape);
  }

  /** Each rank's share is passed round the ring, from output to output. */
  public static Schedule ringAllGather(Shape shape) {
    return Ring.build(
        shape.builder(Collective.ALL_GATHER, 1),
        shape,
        shape.ranks(),
        /* operationsPerStep= */ shape.channel() == ChannelType.PORT ? 2 : 5,
        /* handshake= */ true,
        step -> {
          int chunk = shape.chunk(step.rank() - step.number(), step.instance());
          if (step.number() == 0 && !shape.inPlace()) {
            step.block()
                .copy(input(step.rank(), step.instance()), output(step.rank(), chunk))
                .sync();
            step.send(output(step.rank(), chunk), output(step.next(), chunk));
          } else if (step.number() < shape.ranks() - 1) {
            step.forward(output(step.rank(), chunk), output(step.next(), chunk));
          }
        });
  }

  /** Each share's sum grows in scratch on its way round the ring, and ends at its owner. */
  public static Schedule ringReduceScatter(Shape shape) {
    return Ring.build(
        shape.builder(Collective.REDUCE_SCATTER, shape.ranks()),
        shape,
        shape.ranks(),
        /* operationsPerStep= */ shape.channel() == ChannelType.PORT ? 5 : 7,
        /* handshake= */ true,
        step -> {
          int chunk = shape.chunk(step.rank() - step.number() - 1, step.instance());
          pushSum(step, shape, chunk, output(step.rank(), step.instance()));
        });
  }

  private static void pullSum(Ring.Step step, int ranks, int chunk) {
    if (step.number() > 0) {
      Chunks partial =
          step.number() == 1 ? input(step.previous(), chunk) : output(step.previous(), chunk);
      step.block()
          .sync()
          .readReduce(step.in(), input(step.rank(), chunk), partial, output(step.rank(), chunk));
    }
    if (step.number() < ranks - 1) {
      (step.number() == 0 ? step.block() : step.block().sync()).signal(step.out());
    }
  }

  /** Every step has a scratch chunk of its own, so a sender never waits for one to be free. */
  private static void pushSum(Ring.Step step, Shape shape, int chunk, Chunks total) {
    Chunks own = input(step.rank(), chunk);
    Chunks onward = scratch(step.next(), shape.chunk(step.number(), step.instance()));
    if (step.number() == 0) {
      step.forward(own, onward);
      return;
    }
    Chunks arrived = scratch(step.rank(), shape.chunk(step.number() - 1, step.instance()));
    if (step.number() == shape.ranks() - 1) {
      step.block().sync().reduce(own, arrived, total);
    } else {
      step.block().sync().reduce(own, arrived, arrived).sync();
      step.send(arrived, onward);
    }
  }

  /**
   * A pipelined chain. Chunk by chunk, a rank adds its data to its predecessor's sum and passes it
   * on; the last rank's totals then travel round the ring. Each instance is one block.
   *
   * @param depth the chunks of each instance; up to 5 fit the executor's limit
   */
  public static Schedule chainAllReduce(Shape shape, int depth) {
    int ranks = shape.ranks();
    ScheduleBuilder builder = shape.builder(Collective.ALL_REDUCE, depth);
    for (int instance = 0; instance < shape.instances(); instance++) {
      List<Link> toNext = new ArrayList<>();
      for (int rank = 0; rank < ranks; rank++) {
        toNext.add(builder.connect(shape.channel(), rank, (rank + 1) % ranks));
      }
      for (int rank = 0; rank < ranks; rank++) {
        Link in = toNext.get((rank + ranks - 1) % ranks);
        Chunks slice = input(rank, instance * depth).spanning(depth);
        chain(builder.block(rank, instance), in, toNext.get(rank), slice, ranks);
      }
    }
    return builder.build();
  }

  private static void chain(BlockBuilder block, Link in, Link out, Chunks slice, int ranks) {
    int rank = slice.rank();
    int next = (rank + 1) % ranks;
    int end = slice.index() + slice.count();
    boolean last = rank == ranks - 1;
    for (int chunk = slice.index(); chunk < end; chunk++) {
      Chunks sum = input(rank, chunk);
      if (rank > 0) {
        sum = last ? output(rank, chunk) : scratch(rank, chunk);
        block.await(in).sync().reduce(input(rank, chunk), scratch(rank, chunk), sum).sync();
      }
      send(
          block,
          out,
          sum,
          last ? output(next, chunk) : scratch(next, chunk),
          last && chunk == end - 1);
    }
    for (int chunk = slice.index(); chunk < end && !last; chunk++) {
      block.await(in);
      if (next < ranks - 1) {
        if (out.type() == ChannelType.MEMORY) {
          block.sync();
        }
        send(block, out, output(rank, chunk), output(next, chunk), chunk == end - 1);
      }
    }
  }

  private static void send(BlockBuilder block, Link link, Chunks from, Chunks to, boolean flush) {
    if (flush) {
      block.putWithSignalAndFlush(link, from, to);
    } else {
      block.putWithSignal(link, from, to);
    }
  }

  /**
   * Every pair of ranks shakes hands on two ports and swaps two chunks, in all three ways to put.
   * The lower rank uses put, signal and flush on the first port, and put-with-signal and flush on
   * the second. The higher one sends both chunks in one put-with-signal-and-flush. It is in place.
   */
  public static Schedule portAllGather(int ranks, int instances) {
    Shape shape = new Shape(ranks, instances, ChannelType.PORT, true);
    ScheduleBuilder builder = shape.builder(Collective.ALL_GATHER, 2);
    int groups = (ranks - 2) / PEERS_PER_BLOCK + 1;
    record End(int rank, int peer, int port, int chunk, Link link, BlockBuilder block) {}
    List<End> ends = new ArrayList<>();
    for (int instance = 0; instance < instances; instance++) {
      for (int low = 0; low < ranks; low++) {
        for (int high = low + 1; high < ranks; high++) {
          for (int port = 0; port < 2; port++) {
            Link link = builder.connect(ChannelType.PORT, low, high);
            for (int rank : new int[] {low, high}) {
              int peer = low + high - rank;
              int group = instance * groups + (peer < rank ? peer : peer - 1) / PEERS_PER_BLOCK;
              int chunk = 2 * shape.chunk(rank, instance) + port;
              ends.add(
                  new End(rank, peer, port, chunk, link, builder.block(rank, 2 * group + port)));
            }
          }
        }
      }
    }
    ends.forEach(end -> end.block().signal(end.link()));
    ends.forEach(end -> end.block().await(end.link()));
    for (End end : ends) {
      Chunks from = output(end.rank(), end.chunk());
      Chunks to = output(end.peer(), end.chunk());
      if (end.rank() < end.peer() && end.port() == 0) {
        end.block().put(end.link(), from, to).signal(end.link()).flush(end.link());
      } else if (end.rank() < end.peer()) {
        end.block().putWithSignal(end.link(), from, to).flush(end.link());
      } else if (end.port() == 0) {
        end.block().putWithSignalAndFlush(end.link(), from.spanning(2), to.spanning(2));
      }
    }
    for (End end : ends) {
      if (end.port() == 0 || end.rank() > end.peer()) {
        end.block().await(end.link());
      }
    }
    return builder.build();
  }
}
