package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.function.Supplier;

/** The fixed sizes in MSCCL++ v0.10.0's executor. It checks only the first of them itself. */
final class ExecutorLimits {
  static final int MAX_BLOCKS = 4096;

  private static final int OPERATIONS_PER_BLOCK = 64;
  private static final int CHANNELS_PER_BLOCK = 16;
  private static final int CHANNELS_PER_OPERATION = 8;
  private static final int BUFFERS_PER_OPERATION = 10;
  private static final int BARRIERS = 16;
  private static final int SEMAPHORES_PER_OPERATION = 16;
  private static final int THREADS_PER_BLOCK = 1024;

  /** A port's request has 10 bits for its channel, and 9 for a buffer, of which 3 ids are local. */
  private static final int PORTS_PER_RANK = 1024;

  private static final int PORT_BUFFERS_PER_RANK = 509;

  /** The multiprocessors of an H100, each sure to hold one block. */
  private static final int RESIDENT_BLOCKS = 132;

  private final Plan plan;
  private final Findings findings;

  private ExecutorLimits(Plan plan, Findings findings) {
    this.plan = plan;
    this.findings = findings;
  }

  static void check(Plan plan, Conditions conditions, Findings findings) {
    ExecutorLimits limits = new ExecutorLimits(plan, findings);
    limits.atMost(THREADS_PER_BLOCK, plan.settings().threadsPerBlock(), () -> "a block", "threads");
    if (plan.settings().threadsPerBlock() < 1) {
      findings.fault(Kind.LIMIT, () -> "a block needs at least 1 thread");
    }
    if (Long.compareUnsigned(plan.settings().minMessageSize(), Integer.MAX_VALUE) > 0) {
      findings.warn(
          "min size",
          () ->
              "the loader reads min_message_size as a 32-bit int, so with 2 GiB or more it takes or refuses the wrong messages; lower min_message_size");
    }
    for (int rank = 0; rank < plan.schedule().ranks().size(); rank++) {
      limits.rank(rank, plan.schedule().ranks().get(rank));
    }
    OperationWalker.over(plan.schedule(), limits::operation);
    if (conditions.ranksPerNode() < plan.schedule().ranks().size()) {
      NodeBoundaries.check(plan.schedule(), conditions, findings);
    }
  }

  private void rank(int id, Schedule.Rank rank) {
    int blocks = rank.blocks().size();
    if (blocks > MAX_BLOCKS) {
      throw new PlanException("rank " + id + " has more than " + MAX_BLOCKS + " thread blocks");
    }
    if (blocks > RESIDENT_BLOCKS) {
      findings.warn(
          "resident",
          () ->
              "rank "
                  + id
                  + " has "
                  + blocks
                  + " thread blocks, and the plan can hang on a GPU that does not run them all at once; use at most "
                  + RESIDENT_BLOCKS
                  + " for an H100");
    }
    long ports = rank.channels().stream().filter(c -> c.type() == ChannelType.PORT).count();
    long mapped = rank.remoteBuffers().stream().filter(b -> b.via() == ChannelType.PORT).count();
    atMost(PORTS_PER_RANK, ports, () -> "rank " + id, "port channels");
    atMost(PORT_BUFFERS_PER_RANK, mapped, () -> "rank " + id, "remote buffers on ports");
    for (int b = 0; b < blocks; b++) {
      Schedule.Block block = rank.blocks().get(b);
      String name = "rank " + id + ", block " + b;
      for (ChannelType type : ChannelType.values()) {
        long channels = block.channels().stream().filter(c -> c.type() == type).count();
        long buffers = block.remoteBuffers().stream().filter(r -> r.via() == type).count();
        atMost(CHANNELS_PER_BLOCK, channels, () -> name, type + " channels");
        if (type != ChannelType.SWITCH) {
          atMost(
              CHANNELS_PER_BLOCK, buffers, () -> name, "remote buffers on " + type + " channels");
        }
      }
      if (block.operations() > OPERATIONS_PER_BLOCK) {
        int last = block.ops().size() - 1;
        Place place = new Place(id, b, last, -1, block.ops().get(last).kind());
        atMost(
            OPERATIONS_PER_BLOCK,
            block.operations(),
            () -> place + ": the block",
            "operations",
            place);
      }
    }
  }

  private void operation(Place place, Op op) {
    int threads = 0;
    if (op instanceof Op.OnChannels on) {
      threads = on.channels().size();
      atMost(CHANNELS_PER_OPERATION, threads, place::toString, "channels", place);
    } else if (op instanceof Op.OnSemaphores on) {
      threads = on.ids().size();
      atMost(SEMAPHORES_PER_OPERATION, threads, place::toString, "semaphores", place);
    } else if (op instanceof Op.Move move && !move.kind().usesSwitch()) {
      threads = move.via() == ChannelType.PORT ? move.to().size() : 0;
      atMost(CHANNELS_PER_OPERATION, move.channels().size(), place::toString, "channels", place);
      atMost(BUFFERS_PER_OPERATION, move.from().size(), place::toString, "sources", place);
      atMost(BUFFERS_PER_OPERATION, move.to().size(), place::toString, "targets", place);
    } else if (op instanceof Op.Barrier barrier && barrier.id() >= BARRIERS) {
      findings.fault(
          Kind.LIMIT,
          () ->
              place
                  + " uses barrier "
                  + barrier.id()
                  + "; the executor has only 0 to "
                  + (BARRIERS - 1),
          place);
    }
    int needed = threads;
    if (needed > plan.settings().threadsPerBlock()) {
      findings.fault(
          Kind.LIMIT, () -> place + " needs " + needed + " threads, more than a block has", place);
    }
  }

  private void atMost(
      int limit, long actual, Supplier<String> owner, String things, Place... places) {
    if (actual > limit) {
      findings.fault(
          Kind.LIMIT,
          () -> owner.get() + " has " + actual + " " + things + "; the executor allows " + limit,
          places);
    }
  }
}
