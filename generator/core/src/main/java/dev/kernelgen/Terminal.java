package dev.kernelgen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.internal.text.Fail;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs a command for a program that has a terminal. All that such programs print is printed here.
 */
public final class Terminal {
  private static final int DONE = 0;
  private static final int FINDING = 1;
  private static final int FAILED = 2;

  private Terminal() {}

  /**
   * Prints the command's output to standard output, and its diagnostics to standard error.
   *
   * @return the exit code: 0 when done, 1 on a finding, and 2 on a failure
   */
  public static int run(Supplier<Result> command) {
    try {
      Result result = command.get();
      if (!print(result)) {
        throw Fail.because("can't write to standard output", "");
      }
      return result.finding() ? FINDING : DONE;
    } catch (KernelgenException e) {
      e.partial().ifPresent(Terminal::print);
      print(e.diagnostics());
    } catch (InvalidPathException e) {
      print(List.of(Fail.error(e.getInput(), "not a path: " + e.getReason(), "")));
    } catch (OutOfMemoryError e) {
      print(List.of(Fail.error("", "out of memory", "give Java more: JAVA_TOOL_OPTIONS=-Xmx8g")));
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      print(List.of(Fail.error("", "internal error: " + e, "please report it")));
    }
    return FAILED;
  }

  /** Prints a line that says how far a long command has come. */
  public static void progress(String line) {
    System.err.println("kernelgen: " + line);
  }

  /** Says whether the output could be written. */
  private static boolean print(Result result) {
    print(result.diagnostics());
    PrintStream out = new PrintStream(System.out, false, UTF_8);
    out.print(result.output());
    return !out.checkError() && !System.out.checkError();
  }

  private static void print(List<Diagnostic> diagnostics) {
    diagnostics.forEach(diagnostic -> System.err.println("kernelgen: " + diagnostic));
  }
}
