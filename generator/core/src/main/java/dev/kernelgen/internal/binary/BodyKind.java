package dev.kernelgen.internal.binary;

/** How much a compiled function does, with those that it calls, from nothing to real work. */
enum BodyKind {
  EMPTY,
  /** It calls {@code printf}, and does nothing else. */
  PRINTS,
  /** It traps or fails an assertion, and computes nothing. */
  STOPS,
  WORKS;

  /** What a call does to a function that the image doesn't define. */
  static BodyKind ofExternal(String function) {
    return switch (function) {
      case "vprintf" -> PRINTS;
      case "__assertfail" -> STOPS;
      default -> WORKS;
    };
  }

  BodyKind and(BodyKind other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
