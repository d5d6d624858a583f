package dev.kernelgen;

import java.util.List;

/**
 * What a run gave.
 *
 * @param output the result itself, which the command line prints on standard output
 * @param messages summaries, and warnings, which start with {@code warning:}
 * @param finding files are stale, or the audit found a fault
 */
public record Result(String output, List<String> messages, boolean finding) {
  public Result {
    messages = List.copyOf(messages);
  }
}
