package dev.kernelgen.internal.select;

import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Words that may be typed in any case, except those that a catalog tells apart by case alone. */
final class WordSet {
  /** One word for each lower-case form, or several where the case matters. */
  private final Map<String, List<String>> byLowerCase = new LinkedHashMap<>();

  /** Adds one catalog's words. Its {@code sum} and another catalog's {@code Sum} are one word. */
  void addAll(Collection<String> words) {
    Map<String, Set<String>> added = new LinkedHashMap<>();
    for (String word : words) {
      added.computeIfAbsent(Words.lower(word), lower -> new LinkedHashSet<>()).add(word);
    }
    added.forEach(
        (lower, alike) -> {
          List<String> known = byLowerCase.computeIfAbsent(lower, unused -> new ArrayList<>(1));
          if (known.isEmpty() || alike.size() > 1) {
            alike.stream().filter(word -> !known.contains(word)).forEach(known::add);
          }
        });
  }

  /** The one word that a typed one means. */
  Optional<String> find(String typed) {
    List<String> alike = alike(typed);
    return alike.stream().filter(word -> alike.size() == 1 || word.equals(typed)).findFirst();
  }

  /** The words that differ from a typed one in case at most. */
  List<String> alike(String typed) {
    return byLowerCase.getOrDefault(Words.lower(typed), List.of());
  }

  List<String> all() {
    return byLowerCase.values().stream().flatMap(List::stream).toList();
  }
}
