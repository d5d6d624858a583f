package dev.kernelgen.cli;

import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the common commands once. The launcher script has Java put the classes that they load into
 * its class-data archive.
 */
public final class TrainingRun {
  private static final String SUBSET =
      " --catalog device --nccl 2.30.7 --layout packed --arch 90 --preset training --missing fallback";

  private TrainingRun() {}

  /** Takes a scratch directory. Each command's result is of no interest. */
  public static void main(String[] args) {
    for (String command : List.of("generate", "check" + SUBSET)) {
      Main.run(
          Stream.concat(Stream.of(command.split(" ")), Stream.of(args)).toArray(String[]::new));
    }
    for (String command :
        List.of("list --format json", "audit --arch 90", "plan emit ring-allreduce")) {
      Main.run(command.split(" "));
    }
  }
}
