package dev.kernelgen.cli.support;

import static com.google.common.truth.Truth.assertWithMessage;

/** What a finished program gave. */
public record Run(int exit, String out, String err) {
  /** Fails the test, showing the program's output, unless it exited with 0. */
  public Run ok() {
    return exits(0);
  }

  public Run exits(int expected) {
    assertWithMessage("exit code; output:\n%s\n%s", out, err).that(exit).isEqualTo(expected);
    return this;
  }
}
