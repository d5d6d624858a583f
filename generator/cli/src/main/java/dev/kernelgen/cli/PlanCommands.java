package dev.kernelgen.cli;

import dev.kernelgen.PlanOptions;
import dev.kernelgen.Plans;
import dev.kernelgen.Result;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The arguments of {@code plan emit}, {@code verify} and {@code draw}, and the calls they make. */
@Command(
    name = "plan",
    description = "Write and verify MSCCL++ execution plans.",
    subcommands = {PlanCommands.Emit.class, PlanCommands.Verify.class, PlanCommands.Draw.class})
final class PlanCommands {
  private static final String FILE = "An MSCCL++ v0.10.0 plan, or - for standard input.";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Each option that is given changes {@link #options}. */
  abstract static class PlanJob extends Job {
    PlanOptions options = PlanOptions.defaults();

    @Option(
        names = "--ranks-per-node",
        order = 2,
        paramLabel = "N",
        description =
            "The GPUs in each node (default: all). Only a port channel may join two nodes.")
    void ranksPerNode(int ranks) {
      options = options.ranksPerNode(ranks);
    }
  }

  /** A command that verifies the plans it is given. */
  abstract static class Verifying extends PlanJob {
    @Option(
        names = "--launches",
        order = 1,
        paramLabel = "N",
        description =
            "Verify only N launches in a row (default: any number, where a fast rank runs ahead). 1 suits a caller that puts a barrier of all ranks between launches.")
    void launches(int launches) {
      options = options.launches(launches);
    }
  }

  @Command(name = "emit", description = "Write a verified MSCCL++ v0.10.0 plan to standard output.")
  static final class Emit extends PlanJob {
    @Parameters(
        paramLabel = "NAME",
        completionCandidates = Algorithms.class,
        description = "One of: ${COMPLETION-CANDIDATES}.")
    String algorithm;

    @Option(
        names = "--ranks",
        order = 1,
        paramLabel = "N",
        description = "The number of GPUs (default: 2).")
    void ranks(int ranks) {
      options = options.ranks(ranks);
    }

    @Option(
        names = "--instances",
        order = 3,
        paramLabel = "K",
        description =
            "Copies that run side by side, each on its own part of the data (default: 1).")
    void instances(int instances) {
      options = options.instances(instances);
    }

    @Option(
        names = "--channel",
        order = 4,
        paramLabel = "TYPE",
        description = "memory (default) or port. port-allgather always uses ports.")
    void channel(String type) {
      options = options.channel(type);
    }

    @Option(
        names = "--out-of-place",
        order = 5,
        description = "Keep the input and the output apart.")
    void outOfPlace(boolean apart) {
      options = options.outOfPlace(apart);
    }

    @Option(
        names = "--name",
        order = 6,
        paramLabel = "TEXT",
        description = "The plan's name (default: NAME).")
    void name(String name) {
      options = options.name(name);
    }

    @Option(
        names = {"--num-threads-per-block", "--num_threads_per_block"},
        order = 7,
        paramLabel = "N",
        description = "1 to 1024 (default: 1024).")
    void threads(int threads) {
      options = options.threadsPerBlock(threads);
    }

    @Option(
        names = {"--min-message-size", "--min_message_size"},
        order = 8,
        paramLabel = "BYTES",
        converter = Bytes.class,
        description = "The smallest message that the plan accepts (default: 0).")
    void minMessageSize(long bytes) {
      options = options.minMessageSize(bytes);
    }

    @Option(
        names = {"--max-message-size", "--max_message_size"},
        order = 9,
        paramLabel = "BYTES",
        converter = Bytes.class,
        description = "The largest (default: 2^64-1).")
    void maxMessageSize(long bytes) {
      options = options.maxMessageSize(bytes);
    }

    @Override
    Result run() {
      return Plans.emit(options, algorithm);
    }
  }

  @Command(
      name = "verify",
      description =
          "Prove a plan free of deadlocks and races, within the executor's limits, and right.",
      footer =
          "Exit code, the highest of any file: 0 verified; 1 wrong; 2 malformed or not modelled.")
  static final class Verify extends Verifying {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = FILE)
    List<Path> files;

    @Option(
        names = "--format",
        order = 3,
        paramLabel = "FORMAT",
        description = "text (default) or json.")
    void format(String format) {
      options = options.format(format);
    }

    @Override
    Result run() {
      return Plans.verify(options, files);
    }
  }

  @Command(
      name = "draw",
      description = "Write an SVG picture of a plan to standard output, with any fault marked.",
      footer = "Exit code: 0 verified; 1 wrong, and still drawn; 2 malformed or not modelled.")
  static final class Draw extends Verifying {
    @Parameters(paramLabel = "FILE", description = FILE)
    Path file;

    @Override
    Result run() {
      return Plans.draw(options, file);
    }
  }

  static final class Algorithms implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Plans.algorithms().iterator();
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
