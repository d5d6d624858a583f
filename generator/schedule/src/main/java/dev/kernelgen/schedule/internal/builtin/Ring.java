package dev.kernelgen.schedule.internal.builtin;

import dev.kernelgen.schedule.BlockBuilder;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import java.util.function.Consumer;

/**
 * Builds the ring schedules. A step depends only on the step before it on the previous rank, so a
 * long ring is cut into thread blocks that need no barrier between them: each block has one channel
 * for its own steps, and another on which its first step is handed over.
 */
final class Ring {
  /** The executor's 64, less room for a handshake or one longer step. */
  private static final int OPERATIONS_PER_BLOCK = 60;

  /** One step of one rank, whose wait for the previous rank has already been appended. */
  record Step(
      BlockBuilder block,
      int number,
      int previous,
      int rank,
      int next,
      int instance,
      Link in,
      Link out,
      boolean lastOnLink) {
    /** Sends to the next rank. A channel's last put is flushed, so none outlives the launch. */
    void send(Chunks from, Chunks to) {
      if (lastOnLink) {
        block.putWithSignalAndFlush(out, from, to);
      } else {
        block.putWithSignal(out, from, to);
      }
    }

    /** Sends on what has just arrived. On a port, the thread that waited also queues the put. */
    void forward(Chunks from, Chunks to) {
      if (out.type() == ChannelType.MEMORY) {
        block.sync();
      }
      send(from, to);
    }
  }

  private Ring() {}

  /**
   * Appends {@code steps} steps to every rank and instance.
   *
   * @param handshake whether each block first learns that the next rank has begun this launch
   */
  static Schedule build(
      ScheduleBuilder builder,
      Schedules.Shape shape,
      int steps,
      int operationsPerStep,
      boolean handshake,
      Consumer<Step> body) {
    int ranks = shape.ranks();
    int perBlock = OPERATIONS_PER_BLOCK / operationsPerStep;
    int blocks = (steps + perBlock - 1) / perBlock;
    for (int instance = 0; instance < shape.instances(); instance++) {
      // into[rank][step] carries the signal that starts that step.
      Link[][] into = new Link[ranks][steps];
      for (int rank = 0; rank < ranks; rank++) {
        for (int step = 0; step < steps; step++) {
          boolean fresh = step == 0 || (step >= perBlock && step % perBlock <= 1);
          into[rank][step] =
              fresh
                  ? builder.connect(shape.channel(), (rank + ranks - 1) % ranks, rank)
                  : into[rank][step - 1];
        }
      }
      for (int rank = 0; rank < ranks; rank++) {
        int next = (rank + 1) % ranks;
        for (int step = 0; step < steps; step++) {
          BlockBuilder block = builder.block(rank, instance * blocks + step / perBlock);
          Link in = into[rank][step];
          if (handshake && step % perBlock == 0 && step < steps - 1) {
            block.signal(in).await(into[next][step]);
          }
          if (step > 0) {
            block.await(in);
          }
          Link out = into[next][Math.min(step + 1, steps - 1)];
          boolean lastOnLink = step + 2 >= steps || !out.equals(into[next][step + 2]);
          body.accept(
              new Step(
                  block,
                  step,
                  (rank + ranks - 1) % ranks,
                  rank,
                  next,
                  instance,
                  in,
                  out,
                  lastOnLink));
        }
      }
    }
    return builder.build();
  }
}
