package dev.kernelgen;

import java.util.List;

/**
 * What a command gave.
 *
 * @param output the result itself, which the command line prints on standard output
 * @param diagnostics the summaries, warnings and findings, in the order in which they arose
 * @param finding whether the command found something wrong, such as a stale file or a fault
 */
public record Result(String output, List<Diagnostic> diagnostics, boolean finding) {
  public Result {
    diagnostics = List.copyOf(diagnostics);
  }

  /** The diagnostics as lines of text. A warning starts with {@code warning:}. */
  public List<String> messages() {
    return diagnostics.stream().map(Diagnostic::toString).toList();
  }
}
