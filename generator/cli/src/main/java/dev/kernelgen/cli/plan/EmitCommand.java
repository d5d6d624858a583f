package dev.kernelgen.cli.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kernelgen.schedule.Algorithm;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedules;
import dev.kernelgen.schedule.mscclpp.PlanReader;
import dev.kernelgen.schedule.mscclpp.PlanWriter;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "emit",
    sortOptions = false,
    description = "Write a verified MSCCL++ v0.10.0 plan to standard output.")
final class EmitCommand extends PlanAction {
  private static final int MAX_RANKS = 512;
  private static final int MAX_INSTANCES = 128;
  private static final int MAX_THREADS = 1024;

  /** The longest schedule has ten operations for each instance and pair of ranks. */
  private static final int MAX_AREA = Plan.MAX_OPERATIONS / 10;

  @Parameters(
      paramLabel = "NAME",
      converter = AlgorithmName.class,
      description = "One of: ${COMPLETION-CANDIDATES}.")
  Algorithm algorithm;

  @Option(names = "--ranks", paramLabel = "N", description = "The number of GPUs (default: 2).")
  int ranks = 2;

  @Option(
      names = "--instances",
      paramLabel = "K",
      description = "Copies that run side by side, each on its own part of the data (default: 1).")
  int instances = 1;

  @Option(
      names = "--channel",
      paramLabel = "TYPE",
      converter = ChannelName.class,
      description = "memory (default) or port. port-allgather always uses ports.")
  @Nullable ChannelType channel;

  @Option(names = "--out-of-place", description = "Keep the input and the output apart.")
  boolean outOfPlace;

  @Option(names = "--name", paramLabel = "TEXT", description = "The plan's name (default: NAME).")
  @Nullable String name;

  @Option(
      names = {"--num-threads-per-block", "--num_threads_per_block"},
      paramLabel = "N",
      description = "1 to 1024 (default: 1024).")
  int threads = MAX_THREADS;

  @Option(
      names = {"--min-message-size", "--min_message_size"},
      paramLabel = "BYTES",
      converter = Bytes.class,
      description = "The smallest message that the plan accepts (default: 0).")
  long minMessageSize;

  @Option(
      names = {"--max-message-size", "--max_message_size"},
      paramLabel = "BYTES",
      converter = Bytes.class,
      description = "The largest (default: 2^64-1).")
  long maxMessageSize = Plan.Settings.ANY_SIZE;

  @Override
  boolean run() throws IOException {
    // What is verified is the very bytes that go out, as read back.
    byte[] json = json();
    Verdict verdict = Verifier.verify(PlanReader.read(new ByteArrayInputStream(json)).plan());
    report(verdict, finding -> subject(), err(), "kernelgen: ");
    if (verdict.verified()) {
      new InputStreamReader(new ByteArrayInputStream(json), US_ASCII).transferTo(out());
    }
    return verdict.verified();
  }

  private byte[] json() throws IOException {
    requireBetween("--ranks", ranks, 2, MAX_RANKS);
    requireBetween(
        "--instances", instances, 1, Math.min(MAX_INSTANCES, MAX_AREA / (ranks * ranks)));
    requireBetween("--num-threads-per-block", threads, 1, MAX_THREADS);
    boolean portsOnly = algorithm == Algorithm.PORT_ALLGATHER;
    if (portsOnly && (outOfPlace || channel == ChannelType.MEMORY)) {
      throw new PlanException(
          "it is always in place, on ports; ring-allgather takes these options");
    }
    ChannelType type =
        channel != null ? channel : portsOnly ? ChannelType.PORT : ChannelType.MEMORY;
    Plan plan =
        new Plan(
            algorithm.build(new Schedules.Shape(ranks, instances, type, !outOfPlace)),
            Plan.Settings.simple(
                name == null ? subject() : name, threads, minMessageSize, maxMessageSize));
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    PlanWriter.write(plan, json);
    return json.toByteArray();
  }

  private static void requireBetween(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new PlanException(option + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  @Override
  String subject() {
    return algorithm.toString();
  }

  private static <T> T named(T[] choices, String name) {
    return Arrays.stream(choices)
        .filter(choice -> choice.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + name + "' is not one of " + Arrays.toString(choices)));
  }

  static final class AlgorithmName implements ITypeConverter<Algorithm> {
    @Override
    public Algorithm convert(String name) {
      return named(Algorithm.values(), name);
    }
  }

  static final class ChannelName implements ITypeConverter<ChannelType> {
    @Override
    public ChannelType convert(String name) {
      return named(ChannelType.values(), name);
    }
  }

  static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return Long.parseUnsignedLong(text);
      } catch (NumberFormatException e) {
        throw new TypeConversionException(
            "'" + text + "' is not a number of bytes from 0 to 18446744073709551615");
      }
    }
  }
}
