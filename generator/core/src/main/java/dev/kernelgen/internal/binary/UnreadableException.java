package dev.kernelgen.internal.binary;

import java.io.IOException;

/** Why one file, or some of its code, can't be read. The audit names it, and goes on. */
final class UnreadableException extends IOException {
  private static final long serialVersionUID = 1L;

  private final String fix;

  UnreadableException(String cause, String fix) {
    super(cause);
    this.fix = fix;
  }

  static UnreadableException damaged() {
    return new UnreadableException("it is cut short or damaged", "download or build it again");
  }

  String fix() {
    return fix;
  }
}
