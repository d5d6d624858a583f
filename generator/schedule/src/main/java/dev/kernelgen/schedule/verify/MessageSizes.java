package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the chunk sizes to verify a plan at. One stands for all, unless pipelines repeat by size,
 * groups of blocks split ranges, or the scratch buffer has a fixed size.
 */
final class MessageSizes {
  private static final long REUSED_SCRATCH_BYTES = 1L << 26;

  /** The executor's offsets have 32 bits, and its count of iterations 16. */
  private static final long MAX_BUFFER_BYTES = (1L << 32) - 1;

  private static final long MAX_ITERATIONS = 65_535;
  private static final int MAX_REMAINDERS = 64;

  private record Split(int chunks, int blocks) {}

  private final Plan plan;
  private final Findings findings;
  private final long alignment;
  private final long messageChunks;
  private final SortedSet<Long> units = new TreeSet<>();
  private final Set<Split> splits = new HashSet<>();
  private long lowest;
  private final long highest;

  /** The smallest scratch slot in use, and the first operation that outgrows one unfolded. */
  private long slot = Long.MAX_VALUE;

  private @Nullable Place firstOnScratch;
  private @Nullable Place unfolded;
  private long widestFolded = 1;

  MessageSizes(Plan plan, Findings findings) {
    this.plan = plan;
    this.findings = findings;
    Schedule schedule = plan.schedule();
    alignment = plan.settings().alignment();
    messageChunks =
        schedule.collective() == Collective.ALL_GATHER
            ? schedule.outputChunks()
            : schedule.inputChunks();
    lowest =
        roundUp(
            Math.max(1, ceil(capped(plan.settings().minMessageSize()), messageChunks)), alignment);
    highest = capped(plan.settings().maxMessageSize()) / messageChunks / alignment * alignment;
    OperationWalker.over(schedule, this::note);
    if (!units.isEmpty() || !splits.isEmpty()) {
      if (lowest > highest) {
        throw PlanException.inField(
            "max_message_size",
            "no message between min_message_size and max_message_size, and under 4 GiB, divides into this plan's chunks and blocks");
      }
    } else if (!folds()) {
      lowest = alignment;
    }
    requireModelledScratch();
  }

  /** The room that the executor gives each scratch chunk; unbounded unless it reuses resources. */
  static long scratchSlotBytes(Plan.Settings settings, Schedule.Rank rank) {
    if (!settings.reuseResources() || rank.scratchChunks() == 0) {
      return Long.MAX_VALUE;
    }
    long bytes = REUSED_SCRATCH_BYTES / (settings.doubleScratch() ? 2 : 1);
    return roundUp(ceil(bytes, rank.scratchChunks()), settings.alignment());
  }

  long smallest() {
    return fitted(lowest);
  }

  /**
   * All the sizes, the smallest first.
   *
   * @param lead how many iterations one pipeline can get ahead of another
   */
  SortedSet<Long> all(long lead) {
    SortedSet<Long> sizes = new TreeSet<>(List.of(smallest()));
    if (splits.size() == 1 && units.isEmpty() && splits.iterator().next().chunks() == 1) {
      // Every chunk is cut alike, so all that can change is whether the parts are equal.
      sizes.add(fitted(lowest + alignment));
    } else if (!splits.isEmpty()) {
      // Cuts meet or miss one another, and the ends of chunks, by the remainder.
      long period = 1;
      long finest = 1;
      for (Split split : splits) {
        // Four chunks among 28 blocks leave the same remainder after 7 more units in a chunk.
        long own = split.blocks() / gcd(split.blocks(), split.chunks());
        period = Math.min(lcm(period, own), ExecutorLimits.MAX_BLOCKS);
        finest = Math.min(lcm(finest, split.blocks()), ExecutorLimits.MAX_BLOCKS);
      }
      long large = lowest + finest * finest * alignment;
      for (int i = 0; i < Math.min(period, MAX_REMAINDERS); i++) {
        sizes.add(fitted(lowest + i * alignment));
        sizes.add(fitted(large + i * alignment));
      }
    }
    long many = 2 * Math.min(lead, MAX_ITERATIONS) + 4;
    for (long unit : units) {
      long start = lowest / unit * unit;
      for (long iterations : new long[] {1, 2, 3, many}) {
        sizes.add(fitted(start + iterations * unit));
      }
      sizes.add(fitted(start + unit + alignment));
      if (folds()) {
        sizes.add(fitted(slot + many * unit));
      }
    }
    return sizes;
  }

  long messageBytes(long chunkBytes) {
    return chunkBytes * messageChunks;
  }

  /** Says which size a fault was found at, where that matters. */
  String describe(long chunkBytes) {
    return units.isEmpty() && splits.isEmpty()
        ? ""
        : " [in a message of " + messageBytes(chunkBytes) + " bytes]";
  }

  private void note(Place place, Op op) {
    if (op instanceof Op.Pipeline pipeline) {
      units.add((long) pipeline.unitBytes());
      if (ceil(highest * pipeline.chunks(), pipeline.unitBytes()) > MAX_ITERATIONS) {
        findings.warn(
            "iterations",
            () ->
                place
                    + ": the executor miscounts more than "
                    + MAX_ITERATIONS
                    + " iterations, and leaves part of such a message undone; lower max_message_size to "
                    + MAX_ITERATIONS * pipeline.unitBytes() / pipeline.chunks() * messageChunks,
            place);
      }
    } else if (op instanceof Op.Move move) {
      if (move.share().of() > 1) {
        move.from().forEach(chunks -> split(place, new Split(chunks.count(), move.share().of())));
      }
      if (plan.settings().reuseResources()) {
        Stream.concat(move.from().stream(), move.to().stream())
            .filter(chunks -> chunks.buffer() == Buffer.SCRATCH)
            .forEach(chunks -> reusedScratch(place, move, chunks));
      }
    }
  }

  private void split(Place place, Split split) {
    splits.add(split);
    long least = ceil(split.blocks(), split.chunks()) * alignment;
    if (least > lowest) {
      lowest = least;
      findings.warn(
          "small share",
          () ->
              place
                  + ": the loader cannot split a message under "
                  + least * messageChunks
                  + " bytes among "
                  + split.blocks()
                  + " blocks, and can crash on one; raise min_message_size",
          place);
    }
  }

  private void reusedScratch(Place place, Op.Move move, Chunks chunks) {
    long own = scratchSlotBytes(plan.settings(), plan.schedule().ranks().get(place.rank()));
    boolean uneven = firstOnScratch != null && own != slot;
    slot = Math.min(slot, own);
    firstOnScratch = firstOnScratch == null ? place : firstOnScratch;
    if (place.inner() >= 0) {
      widestFolded = Math.max(widestFolded, chunks.count());
    }
    if (unfolded == null && (uneven || place.inner() < 0 || move.kind().usesPackets())) {
      unfolded = place;
    }
  }

  private boolean folds() {
    return highest > slot / widestFolded;
  }

  private void requireModelledScratch() {
    if (firstOnScratch == null || !folds()) {
      return;
    }
    boolean even = units.size() == 1 && slot % units.first() == 0 && units.first() % alignment == 0;
    if (unfolded != null || !even || widestFolded > 1 || !splits.isEmpty()) {
      throw new PlanException(
          unfolded == null ? firstOnScratch : unfolded,
          "with reuse_resources, messages above "
              + slot / widestFolded * messageChunks
              + " bytes outgrow the scratch chunks, which is modelled only for one-chunk ranges in pipelines whose unit_size divides "
              + slot
              + "; lower max_message_size");
    }
  }

  /** The nearest size that the plan accepts. One that folds is made of whole windows. */
  private long fitted(long bytes) {
    long size = Math.max(lowest, Math.min(roundUp(bytes, alignment), highest));
    return size > slot && !units.isEmpty() ? roundUp(size, units.first()) : size;
  }

  private static long capped(long unsigned) {
    return unsigned < 0 ? MAX_BUFFER_BYTES : Math.min(unsigned, MAX_BUFFER_BYTES);
  }

  private static long ceil(long value, long divisor) {
    return (value + divisor - 1) / divisor;
  }

  private static long roundUp(long value, long multiple) {
    return ceil(value, multiple) * multiple;
  }

  private static long lcm(long one, long other) {
    return one / gcd(one, other) * other;
  }

  static long gcd(long one, long other) {
    return other == 0 ? one : gcd(other, one % other);
  }
}
