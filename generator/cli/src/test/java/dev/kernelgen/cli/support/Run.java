package dev.kernelgen.cli.support;

import static com.google.common.truth.Truth.assertWithMessage;

import java.util.List;

/** What a finished program gave. */
public record Run(int exit, String out, String err) {
  private static final String WARNING = "kernelgen: warning: ";

  /** The first line of each warning that kernelgen printed, without its prefix. */
  public List<String> warnings() {
    return err.lines()
        .filter(line -> line.startsWith(WARNING))
        .map(line -> line.substring(WARNING.length()))
        .toList();
  }

  /** Fails the test, showing the program's output, unless it exited with 0. */
  public Run ok() {
    return exits(0);
  }

  public Run exits(int expected) {
    assertWithMessage("exit code; output:\n%s\n%s", out, err).that(exit).isEqualTo(expected);
    return this;
  }
}
