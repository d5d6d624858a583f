package dev.kernelgen.cli.plan;

import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the plan commands share: their exit codes, and how they report. */
abstract class PlanAction implements Callable<Integer> {
  private static final int WRONG = 1;
  private static final int NO_VERDICT = 2;

  @Spec CommandSpec spec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Does the work, and says whether the plan is verified. */
  abstract boolean run() throws IOException;

  /** What an error is about: a file, or the plan to emit. */
  abstract String subject();

  @Override
  public Integer call() {
    try {
      boolean verified = run();
      // Both layers swallow a failed write, such as to a full disk.
      if (out().checkError() || System.out.checkError()) {
        return refuse("cannot write to standard output");
      }
      return verified ? 0 : WRONG;
    } catch (PlanException e) {
      return refuse(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return refuse("cannot read it: " + e.getMessage());
    } catch (OutOfMemoryError e) {
      return refuse("out of memory; give Java more, as in java -Xmx8g");
    }
  }

  private int refuse(String message) {
    err().println("kernelgen: " + subject() + ": " + message);
    return NO_VERDICT;
  }

  /** Prints the faults to {@code faults}, and the warnings to standard error. */
  void report(Verdict verdict, Function<Finding, String> where, PrintWriter faults, String prefix) {
    verdict.warnings().forEach(w -> err().println("kernelgen: " + where.apply(w) + ": " + w));
    verdict.faults().forEach(f -> faults.println(prefix + where.apply(f) + ": " + f));
    if (verdict.faultsLeftOut() > 0) {
      faults.println(prefix + subject() + ": and " + verdict.faultsLeftOut() + " more faults");
    }
  }

  PrintWriter out() {
    return spec.commandLine().getOut();
  }

  PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
