package dev.kernelgen.cli;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.Result;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * A command that gives a result. Standard output carries only that; the rest goes to standard
 * error.
 */
@Command(
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true)
abstract class Job implements Callable<Integer> {
  @Spec CommandSpec spec;

  abstract Result run();

  @Override
  public Integer call() {
    Result result = run();
    result
        .messages()
        .forEach(message -> spec.commandLine().getErr().println("kernelgen: " + message));
    PrintWriter out = spec.commandLine().getOut();
    out.print(result.output());
    if (out.checkError() || System.out.checkError()) {
      throw new KernelgenException("can't write to standard output");
    }
    return result.finding() ? 1 : 0;
  }
}
