package dev.kernelgen.internal.binary;

/** How much a compiled function does, with those that it calls, from nothing to real work. */
enum BodyKind {
  EMPTY,
  /** It reads memory or a clock, and nothing comes of it. */
  READS,
  /** It has a loop, and nothing comes of it. */
  LOOPS,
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

  /** To wait for, print or check what was read is work. */
  BodyKind and(BodyKind other) {
    BodyKind more = compareTo(other) >= 0 ? this : other;
    return (this == READS || other == READS) && more != READS ? WORKS : more;
  }

  /** What a caller sees of a whole function. */
  BodyKind effect() {
    return this == READS || this == LOOPS ? EMPTY : this;
  }
}
