package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.SourceLine;
import dev.kernelgen.internal.catalog.Variables;
import dev.kernelgen.internal.catalog.Variables.Kind;
import dev.kernelgen.internal.text.Fail;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a catalog's {@code vars}, and applies {@code --set} to them. */
final class VariablesReader {
  private static final String NAME = "[\\p{L}_][\\p{L}\\w]*+";
  private static final Pattern C_NAME = Pattern.compile(NAME);
  private static final Pattern C_NAMESPACE =
      Pattern.compile("|" + NAME + "(?: *:: *(?:inline +)?" + NAME + ")*+");

  private VariablesReader() {}

  static Variables read(
      YamlFields root, Map<String, Kind> kinds, Map<String, String> replacements) {
    YamlFields section = root.section("vars");
    Map<String, String> values = new LinkedHashMap<>();
    Map<String, SourceLine> sources = new HashMap<>();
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
}
