package dev.kernelgen.cli;

import dev.kernelgen.cli.plan.PlanCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code kernelgen.jar}. */
@Command(name = "kernelgen", mixinStandardHelpOptions = true, subcommands = PlanCommand.class)
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }
}
