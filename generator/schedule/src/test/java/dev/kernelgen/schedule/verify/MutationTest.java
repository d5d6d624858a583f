package dev.kernelgen.schedule.verify;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.schedule.Algorithm;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.Schedules;
import dev.kernelgen.schedule.Schedules.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Breaks right schedules at random, and holds the verifier to the simulator's verdict. */
class MutationTest {
  private static final int MUTANTS = Integer.getInteger("kernelgen.mutants", 150);

  static Stream<Arguments> seeds() {
    Map<String, Schedule> seeds = Samples.all();
    for (ChannelType type : ChannelType.values()) {
      for (int ranks = 2; ranks <= 3; ranks++) {
        Shape shape = new Shape(ranks, 1, type, (ranks == 2) == (type == ChannelType.PORT));
        seeds.put("ring-allreduce " + shape, Algorithm.RING_ALLREDUCE.build(shape));
        seeds.put("ring-allgather " + shape, Algorithm.RING_ALLGATHER.build(shape));
        seeds.put("ring-reducescatter " + shape, Algorithm.RING_REDUCESCATTER.build(shape));
        seeds.put("chain-allreduce " + shape, Schedules.chainAllReduce(shape, 4 - ranks));
      }
    }
    seeds.put("port-allgather", Schedules.portAllGather(2, 1));
    return seeds.entrySet().stream().map(seed -> Arguments.of(seed.getKey(), seed.getValue()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("seeds")
  void agreesWithEveryInterleaving(String name, Schedule seed) {
    // Three elements to a chunk, window or half, so that the next one falls to other threads.
    int elements = name.contains("split") ? 6 : 3;
    assertThat(agreedVerdict(seed, elements)).hasValue(true);
    Random random = new Random(name.hashCode());
    int right = 0;
    int wrong = 0;
    for (int i = 0; i < MUTANTS; i++) {
      Schedule mutant = seed;
      for (int changes = 1 + random.nextInt(2) * random.nextInt(3); changes > 0; changes--) {
        mutant = mutate(mutant, random);
      }
      Optional<Boolean> verdict = agreedVerdict(mutant, elements);
      right += verdict.equals(Optional.of(true)) ? 1 : 0;
      wrong += verdict.equals(Optional.of(false)) ? 1 : 0;
    }
    System.out.printf(
        "%s: %d right, %d wrong, %d refused%n", name, right, wrong, MUTANTS - right - wrong);
    assertWithMessage("mutants with a verdict").that(right + wrong).isAtLeast(MUTANTS * 9 / 10);
    assertWithMessage("wrong mutants").that(wrong).isAtLeast(MUTANTS / 4);
    assertWithMessage("right mutants").that(right).isGreaterThan(0);
  }

  /** Whether the schedule is right; empty if the verifier gives no verdict. */
  private static Optional<Boolean> agreedVerdict(Schedule schedule, int elements) {
    boolean gathers = schedule.collective() == Collective.ALL_GATHER;
    long size = 16L * elements * (gathers ? schedule.outputChunks() : schedule.inputChunks());
    Verdict verdict;
    try {
      verdict = Verifier.verify(Samples.plan(schedule, size, size));
    } catch (PlanException e) {
      return Optional.empty();
    }
    Optional<String> fault = Simulator.fault(schedule, elements);
    if (verdict.verified() != fault.isEmpty()) {
      String ops =
          schedule.ranks().stream()
              .flatMap(rank -> rank.blocks().stream())
              .map(
                  block ->
                      block.ops().stream().map(String::valueOf).collect(Collectors.joining("\n")))
              .collect(Collectors.joining("\n\n"));
      assertWithMessage("verifier: %s\nsimulator: %s\n%s", verdict.faults(), fault, ops).fail();
    }
    return Optional.of(verdict.verified());
  }

  private static Schedule mutate(Schedule schedule, Random random) {
    int rank = random.nextInt(schedule.ranks().size());
    int blocks = schedule.ranks().get(rank).blocks().size();
    List<Op> taken = new ArrayList<>();
    Schedule mutant =
        Samples.edit(
            schedule, rank, random.nextInt(blocks), ops -> mutate(schedule, ops, taken, random));
    return Samples.edit(
        mutant,
        rank,
        random.nextInt(blocks),
        ops -> ops.addAll(random.nextInt(ops.size() + 1), taken));
  }

  /** Changes one operation; any in {@code taken} is to be put back anywhere on the rank. */
  private static void mutate(Schedule schedule, List<Op> ops, List<Op> taken, Random random) {
    if (ops.isEmpty()) {
      return;
    }
    int at = random.nextInt(ops.size());
    Op op = ops.get(at);
    if (op instanceof Op.Pipeline pipeline && random.nextInt(4) > 0) {
      List<Op> body = new ArrayList<>(pipeline.body());
      mutate(schedule, body, taken, random);
      ops.set(at, new Op.Pipeline(pipeline.unitBytes(), pipeline.chunks(), body));
      return;
    }
    switch (random.nextInt(op instanceof Op.Move ? 6 : 4)) {
      case 0 -> ops.remove(at);
      case 1 -> Collections.swap(ops, at, (at + 1) % ops.size());
      case 2 -> taken.add(ops.remove(at));
      case 3 -> taken.add(op);
      default -> {
        Op.Move move = (Op.Move) op;
        List<Chunks> from = new ArrayList<>(move.from());
        List<Chunks> to = new ArrayList<>(move.to());
        shift(schedule, random.nextBoolean() ? from : to, random);
        ops.set(at, new Op.Move(move.kind(), move.via(), move.channels(), from, to, move.share()));
      }
    }
  }

  private static void shift(Schedule schedule, List<Chunks> ranges, Random random) {
    int at = random.nextInt(ranges.size());
    Chunks old = ranges.get(at);
    int size =
        switch (old.buffer()) {
          case INPUT -> schedule.inputChunks();
          case OUTPUT -> schedule.outputChunks();
          case SCRATCH -> schedule.ranks().get(old.rank()).scratchChunks();
        };
    int index =
        Math.floorMod(old.index() + (random.nextBoolean() ? 1 : -1), size - old.count() + 1);
    ranges.set(at, new Chunks(old.rank(), old.buffer(), index, old.count()));
  }
}
