package dev.kernelgen.internal.catalog;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** How a selector or a matcher compares an axis with a word, as in {@code hdim>=128}. */
public enum Comparison {
  // A longer sign stands before the one that it starts with.
  AT_MOST("<="),
  AT_LEAST(">="),
  NOT("!="),
  BELOW("<"),
  ABOVE(">"),
  IS("=");

  private static final int MAX_DIGITS = 18;
  private static final Pattern OCTAL = Pattern.compile("-?0++(?:[89]|\\d{2,})");

  private final String sign;

  Comparison(String sign) {
    this.sign = sign;
  }

  /** The comparison whose sign starts a text. */
  public static Optional<Comparison> starting(String text) {
    for (Comparison comparison : values()) {
      if (text.startsWith(comparison.sign)) {
        return Optional.of(comparison);
      }
    }
    return Optional.empty();
  }

  /** The whole number that a word spells, if it spells the same one to C++. */
  public static OptionalLong number(String word) {
    int first = word.startsWith("-") ? 1 : 0;
    boolean digits = word.length() > first && word.length() - first <= MAX_DIGITS;
    for (int i = first; digits && i < word.length(); i++) {
      digits = word.charAt(i) >= '0' && word.charAt(i) <= '9';
    }
    return digits && !looksOctal(word)
        ? OptionalLong.of(Long.parseLong(word))
        : OptionalLong.empty();
  }

  /** Whether a leading zero changes a number for C++, which reads 064 as 52 and 09 not at all. */
  public static boolean looksOctal(String word) {
    return OCTAL.matcher(word).matches();
  }

  /** Whether it needs numbers on both sides. */
  public boolean orders() {
    return this != IS && this != NOT;
  }

  public boolean holds(long value, long bound) {
    return switch (this) {
      case AT_MOST -> value <= bound;
      case AT_LEAST -> value >= bound;
      case NOT -> value != bound;
      case BELOW -> value < bound;
      case ABOVE -> value > bound;
      case IS -> value == bound;
    };
  }

  @Override
  public String toString() {
    return sign;
  }
}
