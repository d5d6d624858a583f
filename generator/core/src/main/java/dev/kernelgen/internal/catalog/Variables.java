package dev.kernelgen.internal.catalog;

import java.util.Map;
import java.util.Set;

/**
 * A catalog's {@code vars}, after {@code --set}.
 *
 * @param sources the line of each that a file sets
 * @param ofBase those that the built-in base reads, whether or not they are set
 */
public record Variables(
    Map<String, String> values, Map<String, SourceLine> sources, Set<String> ofBase) {
  /** What a base's variable holds, as {@code templates/catalogs.yaml} says. */
  public enum Kind {
    TEXT,
    /** Words with spaces between them, which a catalog may write as a list. */
    WORDS,
    /** The start of C++ names in the base's outputs. */
    PREFIX,
    NAMESPACE
  }

  /** The line or the option that gave a variable its value, for messages. */
  public String place(String name) {
    SourceLine source = sources.get(name);
    return source == null ? "--set " + name : source.toString();
  }
}
