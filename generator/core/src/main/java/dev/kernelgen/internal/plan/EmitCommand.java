package dev.kernelgen.internal.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kernelgen.Result;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.builtin.Schedules;
import dev.kernelgen.schedule.mscclpp.PlanReader;
import dev.kernelgen.schedule.mscclpp.PlanWriter;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The {@code plan emit} command: builds a built-in schedule, verifies it and writes it as JSON.
 *
 * @param ranksPerNode null if the ranks are not said to be on several nodes
 * @param channel null for the algorithm's own choice
 */
public record EmitCommand(
    String algorithm,
    int ranks,
    int instances,
    @Nullable Integer ranksPerNode,
    @Nullable String channel,
    boolean inPlace,
    Plan.Settings settings) {
  public static final int MAX_THREADS = 1024;

  private static final int MAX_RANKS = 512;

  /** The executor lets a rank map the buffers of 509 peers for its ports. */
  private static final int MAX_RANKS_ON_ALL_PORTS = 510;

  private static final int MAX_INSTANCES = 128;

  /** The longest schedule has ten operations for each instance and pair of ranks. */
  private static final int MAX_AREA = Plan.MAX_OPERATIONS / 10;

  /** The plan is verified for any number of launches. */
  public Result run() {
    Conditions conditions = OptionRanges.conditions(Conditions.MAX_LAUNCHES, ranksPerNode);
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      Result limits = writeIfItFits(conditions, out);
      return limits.finding() ? limits : verified(out.toByteArray(), conditions);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A plan that breaks a limit is refused here, before the long work. */
  private Result writeIfItFits(Conditions conditions, OutputStream out) throws IOException {
    PlanInput input = new PlanInput(algorithm, new Plan(schedule(), settings), null);
    Verdict verdict = input.attempt(plan -> Verifier.checkLimits(plan, conditions));
    if (verdict.verified()) {
      PlanWriter.write(input.plan(), out);
    }
    return input.result("", verdict);
  }

  /** What is verified is the very bytes that go out, as read back. */
  private Result verified(byte[] json, Conditions conditions) throws IOException {
    PlanInput input =
        new PlanInput(algorithm, PlanReader.read(new ByteArrayInputStream(json)).plan(), null);
    Verdict verdict = input.report(conditions).verdict();
    return input.result(verdict.verified() ? new String(json, US_ASCII) : "", verdict);
  }

  private Schedule schedule() {
    Algorithm chosen = named(Algorithm.values(), algorithm);
    OptionRanges.between(
        "--ranks",
        ranks,
        2,
        chosen == Algorithm.PORT_ALLGATHER ? MAX_RANKS_ON_ALL_PORTS : MAX_RANKS);
    OptionRanges.between(
        "--instances", instances, 1, Math.min(MAX_INSTANCES, MAX_AREA / (ranks * ranks)));
    OptionRanges.between("--num-threads-per-block", settings.threadsPerBlock(), 1, MAX_THREADS);
    if (chosen == Algorithm.TWO_LEVEL_ALLREDUCE && ranksPerNode == null) {
      throw Fail.at(algorithm, "the size of a node is not known", "add --ranks-per-node");
    }
    ChannelType usual = chosen == Algorithm.PORT_ALLGATHER ? ChannelType.PORT : ChannelType.MEMORY;
    ChannelType type =
        channel == null
            ? usual
            : named(new ChannelType[] {ChannelType.MEMORY, ChannelType.PORT}, channel);
    try {
      return chosen.build(
          new Schedules.Shape(ranks, instances, type, inPlace),
          ranksPerNode == null ? ranks : ranksPerNode);
    } catch (IllegalArgumentException e) {
      throw Fail.at(algorithm, String.valueOf(e.getMessage()), "");
    }
  }

  private static <T> T named(T[] choices, String name) {
    return Arrays.stream(choices)
        .filter(choice -> choice.toString().equals(Words.lower(name)))
        .findFirst()
        .orElseThrow(
            () -> Fail.because("'" + name + "' is not one of " + Arrays.toString(choices), ""));
  }
}
