package dev.kernelgen.cli;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Result;
import dev.kernelgen.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code measure}. */
@Command(
    description = "Compile a sample of the kernels, and write their costs for the packed layout.",
    customSynopsis = "kernelgen measure COSTS [OPTIONS] [-- COMPILER FLAGS...]",
    footer = {
      "%nExample:",
      "  kernelgen measure costs.yaml --catalog catalog.yaml --arch 90 -- nvcc -O3",
      "%nA run that was stopped goes on when it is started again."
    })
final class MeasureCommand extends Job {
  @Parameters(index = "0", paramLabel = "COSTS", description = "The costs file to write or update.")
  Path costs;

  @Parameters(
      index = "1..*",
      paramLabel = "COMPILER FLAGS",
      description = "The project's compile command, after -- (default: nvcc).")
  List<String> command = new ArrayList<>();

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "How many kernels to compile alone (default: enough to show every value).")
  int samples;

  @Mixin CatalogOptions options;

  @Override
  Result run() {
    return Kernelgen.measure(options.options(null), costs, command, samples, Terminal::progress);
  }
}
