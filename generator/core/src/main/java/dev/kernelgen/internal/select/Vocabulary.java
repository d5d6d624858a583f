package dev.kernelgen.internal.select;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.text.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The words that selectors may use for some catalogs.
 *
 * @param axes each axis and its words, by their lower-case spelling
 */
public record Vocabulary(Map<String, Map<String, String>> axes) {
  public static Vocabulary of(List<Catalog> catalogs) {
    Map<String, Map<String, String>> axes = new LinkedHashMap<>();
    for (Catalog catalog : catalogs) {
      catalog.axes().forEach((name, axis) -> add(axes, name, axis.values().keySet()));
      catalog
          .rules()
          .answers()
          .forEach(rule -> rule.fact().forEach((name, words) -> add(axes, name, words)));
    }
    return new Vocabulary(axes);
  }

  /** What a kernel answers to on each of its axes, in lower case. */
  static Map<String, Set<String>> wordsOf(Inventory inventory, Kernel kernel) {
    Map<String, Map<String, String>> axes = new HashMap<>();
    kernel.point().values().forEach((axis, value) -> add(axes, axis, List.of(value.name())));
    inventory
        .matching(Rules::answers, kernel)
        .forEach(rule -> rule.fact().forEach((axis, words) -> add(axes, axis, words)));
    Map<String, Set<String>> words = new HashMap<>();
    axes.forEach((axis, spellings) -> words.put(axis, spellings.keySet()));
    return words;
  }

  /** A message for each of the selectors' first few unknown axes and values. */
  public List<String> unknownIn(List<Selector> selectors) {
    return selectors.stream()
        .flatMap(
            selector ->
                selector.terms().entrySet().stream()
                    .flatMap(term -> unknown(term.getKey(), term.getValue()))
                    .map(message -> selector.where() + ": " + message))
        .limit(20)
        .toList();
  }

  private Stream<String> unknown(String axis, Set<String> words) {
    Map<String, String> known = axes.get(axis);
    if (known == null) {
      return Stream.of("unknown axis '" + axis + "'; valid: " + String.join(", ", axes.keySet()));
    }
    return words.stream()
        .filter(word -> !known.containsKey(word))
        .limit(5)
        .map(word -> "unknown " + axis + " '" + word + "'; " + Words.suggest(word, known.values()));
  }

  private static void add(
      Map<String, Map<String, String>> axes, String axis, Collection<String> words) {
    Map<String, String> known =
        axes.computeIfAbsent(Words.lower(axis), key -> new LinkedHashMap<>());
    words.forEach(word -> known.putIfAbsent(Words.lower(word), word));
  }
}
