package dev.kernelgen.schedule.verify;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.SwitchSamples;
import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.builtin.Schedules;
import dev.kernelgen.schedule.internal.builtin.Schedules.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Breaks right schedules at random, and holds the verifier to the simulator's verdict. */
class MutationTest {
  private static final int MUTANTS = Integer.getInteger("kernelgen.mutants", 150);
  private static final Conditions THRICE = new Conditions(3, Plan.MAX_RANKS, false);

  /** A schedule that is right in one launch. */
  record Seed(String name, Schedule schedule, boolean doubleScratch) {
    /** Three elements to a chunk, window or half, so that the next one falls to other threads. */
    int elements() {
      return name.contains("split") ? 6 : 3;
    }

    Plan plan(Schedule mutant) {
      boolean gathers = mutant.collective() == Collective.ALL_GATHER;
      long size = 16L * elements() * (gathers ? mutant.outputChunks() : mutant.inputChunks());
      return new Plan(
          mutant, new Plan.Settings(name, true, 1024, false, doubleScratch, 16, size, size));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Seed> seeds() {
    Map<String, Schedule> seeds = Samples.all();
    seeds.putAll(SwitchSamples.all());
    seeds.put("split of two chunks in three", thirds());
    seeds.put("send and receive", Samples.sendReceive());
    for (ChannelType type : List.of(ChannelType.MEMORY, ChannelType.PORT)) {
      for (int ranks = 2; ranks <= 3; ranks++) {
        Shape shape = new Shape(ranks, 1, type, (ranks == 2) == (type == ChannelType.PORT));
        seeds.put("ring-allreduce " + shape, Algorithm.RING_ALLREDUCE.build(shape));
        seeds.put("ring-allgather " + shape, Algorithm.RING_ALLGATHER.build(shape));
        seeds.put("ring-reducescatter " + shape, Algorithm.RING_REDUCESCATTER.build(shape));
        seeds.put("chain-allreduce " + shape, Schedules.chainAllReduce(shape, 4 - ranks));
      }
      Shape pair = new Shape(2, 1, type, type == ChannelType.PORT);
      seeds.put("all-pairs-allreduce " + pair, Schedules.allPairsAllReduce(pair));
      seeds.put("switch-allreduce " + pair, Schedules.switchAllReduce(pair));
    }
    seeds.put(
        "switch-allreduce of 3",
        Schedules.switchAllReduce(new Shape(3, 1, ChannelType.MEMORY, true)));
    seeds.put("port-allgather", Schedules.portAllGather(2, 1));
    Stream<Seed> doubled =
        Stream.of(
                "packet exchange",
                "packets through a port",
                "switch packets",
                "switch into scratch")
            .map(name -> new Seed(name + ", double scratch", seeds.get(name), true));
    return Stream.concat(
        seeds.entrySet().stream().map(seed -> new Seed(seed.getKey(), seed.getValue(), false)),
        doubled);
  }

  /** The two chunks are cut at different offsets, until a mutant shifts a range by one chunk. */
  private static Schedule thirds() {
    Schedule schedule =
        Samples.pair(
            Collective.ALL_GATHER,
            2,
            true,
            ChannelType.MEMORY,
            s -> {
              Chunks from = Chunks.output(s.me(), 2 * s.me()).spanning(2);
              Chunks to = Chunks.output(s.peer(), 2 * s.me()).spanning(2);
              int blocks = s.me() == 0 ? 3 : 1;
              for (int block = 0; block < blocks; block++) {
                s.block(block).put(s.link(), from, to).barrier(0, blocks);
              }
              s.greeted(0);
            });
    for (int block = 0; block < 3; block++) {
      Op.Share share = new Op.Share(block, 3);
      schedule =
          Samples.edit(schedule, 0, block, ops -> ops.set(0, Samples.shared(ops.get(0), share)));
    }
    return schedule;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesOnOneLaunch(Seed seed) {
    assertThat(agreedVerdict(seed, seed.schedule(), Conditions.ONCE)).hasValue(true);
    List<Optional<Boolean>> verdicts =
        mutants(seed).map(mutant -> agreedVerdict(seed, mutant, Conditions.ONCE)).toList();
    int right = Collections.frequency(verdicts, Optional.of(true));
    int wrong = Collections.frequency(verdicts, Optional.of(false));
    assertWithMessage("mutants with a verdict").that(right + wrong).isAtLeast(MUTANTS * 9 / 10);
    assertWithMessage("wrong mutants").that(wrong).isAtLeast(MUTANTS / 4);
    assertWithMessage("right mutants").that(right).isGreaterThan(0);
  }

  /** Only a mutant that is right once has anything new to show in three launches. */
  @Test
  void agreesOnThreeLaunches() {
    List<Optional<Boolean>> verdicts = new ArrayList<>();
    for (Seed seed : seeds().filter(seed -> seed.schedule().ranks().size() == 2).toList()) {
      Stream.concat(Stream.of(seed.schedule()), mutants(seed))
          .distinct()
          .filter(
              mutant ->
                  verdict(seed.plan(mutant), Conditions.ONCE).filter(Verdict::verified).isPresent())
          .limit(MUTANTS / 15)
          .forEach(
              mutant -> {
                Optional<Boolean> thrice = agreedVerdict(seed, mutant, THRICE);
                if (!thrice.orElse(false)) {
                  assertThat(isVerifiedForEver(seed.plan(mutant))).isFalse();
                }
                verdicts.add(thrice);
              });
    }
    assertThat(Collections.frequency(verdicts, Optional.of(true))).isAtLeast(MUTANTS / 3);
    assertThat(Collections.frequency(verdicts, Optional.of(false))).isAtLeast(MUTANTS / 3);
    assertThat(Collections.frequency(verdicts, Optional.empty())).isAtMost(verdicts.size() / 10);
  }

  @Test
  void agreesOnNodes() {
    List<Boolean> verdicts =
        seeds()
            .map(
                seed ->
                    agreedVerdict(
                            seed,
                            seed.schedule(),
                            new Conditions(1, seed.schedule().ranks().size() - 1, false))
                        .orElseThrow())
            .toList();
    assertThat(verdicts).containsAtLeast(true, false);
  }

  private static boolean isVerifiedForEver(Plan plan) {
    return verdict(plan, new Conditions(1, Plan.MAX_RANKS, true))
        .filter(Verdict::verified)
        .isPresent();
  }

  private static Stream<Schedule> mutants(Seed seed) {
    Random random = new Random(seed.name().hashCode());
    return Stream.generate(
            () -> {
              Schedule mutant = seed.schedule();
              for (int changes = 1 + random.nextInt(2) * random.nextInt(3);
                  changes > 0;
                  changes--) {
                mutant = mutate(mutant, random);
              }
              return mutant;
            })
        .limit(MUTANTS);
  }

  private static Optional<Verdict> verdict(Plan plan, Conditions conditions) {
    try {
      return Optional.of(Verifier.report(plan, conditions).verdict());
    } catch (PlanException e) {
      return Optional.empty();
    }
  }

  /** Whether the schedule is right; empty if the verifier gives no verdict. */
  private static Optional<Boolean> agreedVerdict(
      Seed seed, Schedule schedule, Conditions conditions) {
    Verdict verdict = verdict(seed.plan(schedule), conditions).orElse(null);
    if (verdict == null) {
      return Optional.empty();
    }
    Optional<String> fault = Simulator.fault(seed.plan(schedule), conditions, seed.elements());
    if (verdict.verified() != fault.isEmpty()) {
      String ops =
          schedule.ranks().stream()
              .flatMap(rank -> rank.blocks().stream())
              .map(
                  block ->
                      block.ops().stream().map(String::valueOf).collect(Collectors.joining("\n")))
              .collect(Collectors.joining("\n\n"));
      assertWithMessage("%s\nverifier: %s\nsimulator: %s\n%s", seed, verdict.faults(), fault, ops)
          .fail();
    }
    return Optional.of(verdict.verified());
  }

  private static Schedule mutate(Schedule schedule, Random random) {
    int rank = random.nextInt(schedule.ranks().size());
    int blocks = schedule.ranks().get(rank).blocks().size();
    List<Op> taken = new ArrayList<>();
    Schedule mutant =
        Samples.edit(
            schedule,
            rank,
            random.nextInt(blocks),
            ops -> mutate(schedule, rank, ops, taken, random));
    return Samples.edit(
        mutant,
        rank,
        random.nextInt(blocks),
        ops -> ops.addAll(random.nextInt(ops.size() + 1), taken));
  }

  /** Changes one operation; any in {@code taken} is to be put back anywhere on the rank. */
  private static void mutate(
      Schedule schedule, int rank, List<Op> ops, List<Op> taken, Random random) {
    if (ops.isEmpty()) {
      return;
    }
    int at = random.nextInt(ops.size());
    Op op = ops.get(at);
    if (op instanceof Op.Pipeline pipeline && random.nextInt(4) > 0) {
      List<Op> body = new ArrayList<>(pipeline.body());
      mutate(schedule, rank, body, taken, random);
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
        List<Chunks> side = random.nextBoolean() ? from : to;
        if (move.kind().usesSwitch() && side.size() > 1) {
          regroup(schedule, side, rank, random);
        } else {
          shift(schedule, side, random.nextInt(side.size()), random.nextBoolean());
        }
        ops.set(at, new Op.Move(move.kind(), move.via(), move.channels(), from, to, move.share()));
      }
    }
  }

  /** Drops another member from a switch's group, or shifts the range on all of them. */
  private static void regroup(Schedule schedule, List<Chunks> members, int rank, Random random) {
    int at = random.nextInt(members.size());
    boolean up = random.nextBoolean();
    if (members.get(at).rank() != rank && random.nextBoolean()) {
      members.remove(at);
    } else {
      for (int i = 0; i < members.size(); i++) {
        shift(schedule, members, i, up);
      }
    }
  }

  private static void shift(Schedule schedule, List<Chunks> ranges, int at, boolean up) {
    Chunks old = ranges.get(at);
    int size = schedule.chunks(old.rank(), old.buffer());
    int index = Math.floorMod(old.index() + (up ? 1 : -1), size - old.count() + 1);
    ranges.set(at, new Chunks(old.rank(), old.buffer(), index, old.count()));
  }
}
