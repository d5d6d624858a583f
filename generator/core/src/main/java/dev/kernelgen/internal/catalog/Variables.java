package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.text.Fail;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A catalog's {@code vars}, after {@code --set}.
 *
 * @param sources the line of each that a file sets
 * @param ofBase those that the built-in base reads, whether or not they are set
 */
public record Variables(
    Map<String, String> values, Map<String, Source> sources, Set<String> ofBase) {
  private static final String NAME = "[\\p{L}_][\\p{L}\\w]*+";
  private static final Pattern C_NAME = Pattern.compile(NAME);
  private static final Pattern C_NAMESPACE =
      Pattern.compile("|" + NAME + "(?: *:: *(?:inline +)?" + NAME + ")*+");

  /** What a base's variable holds, as {@code templates/catalogs.yaml} says. */
  public enum Kind {
    TEXT,
    /** Words with spaces between them, which a catalog may write as a list. */
    WORDS,
    /** The start of C++ names in the base's outputs. */
    PREFIX,
    NAMESPACE
  }

  static Variables read(Fields root, Map<String, Kind> kinds, Map<String, String> replacements) {
    Fields section = root.section("vars");
    Map<String, String> values = new LinkedHashMap<>();
    Map<String, Source> sources = new HashMap<>();
    section
        .entries()
        .forEach(
            (name, node) -> {
              sources.put(name, node.source());
              Optional<String> text =
                  kinds.get(name) == Kind.WORDS
                      ? Optional.of(String.join(" ", section.list(name, word -> word)))
                      : section.text(node);
              text.ifPresent(value -> values.put(name, value));
            });
    replacements.forEach(
        (name, value) -> {
          if (values.containsKey(name) || kinds.containsKey(name)) {
            values.put(name, value);
            sources.remove(name);
          }
        });
    Variables variables =
        new Variables(Collections.unmodifiableMap(values), Map.copyOf(sources), kinds.keySet());
    boolean hasOutputs = root.node("outputs").isPresent();
    values.forEach(
        (name, value) -> {
          Kind kind = kinds.getOrDefault(name, Kind.TEXT);
          if (kind == Kind.PREFIX && hasOutputs && !C_NAME.matcher(value).matches()) {
            throw Fail.at(
                variables.place(name),
                "the " + name + " '" + value + "' can't start a C++ name",
                "use letters, digits and _, and start with no digit");
          } else if (kind == Kind.NAMESPACE && !C_NAMESPACE.matcher(value).matches()) {
            throw Fail.at(
                variables.place(name),
                "'" + value + "' can't be a C++ namespace",
                "write it like lib or lib::detail");
          }
        });
    return variables;
  }

  /** The line or the option that gave a variable its value, for messages. */
  public String place(String name) {
    Source source = sources.get(name);
    return source == null ? "--set " + name : source.toString();
  }
}
