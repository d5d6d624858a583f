package dev.kernelgen.cli.plan;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The parent of the commands that write and verify MSCCL++ plans. */
@Command(
    name = "plan",
    description = "Write and verify MSCCL++ execution plans.",
    subcommands = {EmitCommand.class, VerifyCommand.class, DrawCommand.class})
public final class PlanCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
