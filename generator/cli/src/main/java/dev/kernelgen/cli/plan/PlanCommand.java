package dev.kernelgen.cli.plan;

import picocli.CommandLine.Command;

/** The parent of the commands that write and verify MSCCL++ plans. */
@Command(name = "plan", description = "Write and verify MSCCL++ execution plans.")
public final class PlanCommand {}
