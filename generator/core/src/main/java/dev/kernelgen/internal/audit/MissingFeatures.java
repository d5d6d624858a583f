package dev.kernelgen.internal.audit;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.catalog.reader.BuiltIns;
import dev.kernelgen.internal.catalog.reader.CatalogReader;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The features that {@code audit --without} says the machines lack, such as multicast. A word
 * stands for each {@code host} rule that has it as its name, or in what it {@code needs}.
 */
public record MissingFeatures(List<String> words) {
  public static final MissingFeatures NOTHING = new MissingFeatures(List.of());

  public static MissingFeatures parse(List<String> lists) {
    return new MissingFeatures(
        lists.stream()
            .flatMap(list -> Words.split(Words.lower(list), "[,;\\s]+").stream())
            .toList());
  }

  boolean rulesOut(Rule<Rules.Pick> rule) {
    return words.stream().anyMatch(word -> standsFor(word, rule));
  }

  /** One list serves every built-in catalog, so a word that any of them knows is no error. */
  public void check(List<Catalog> audited) {
    List<String> unknown = unknownTo(audited);
    if (!unknown.isEmpty()) {
      List<Catalog> known = Stream.concat(audited.stream(), newestBuiltIns()).toList();
      List<String> valid = needs(known).map(Rule::name).distinct().toList();
      for (String word : unknownTo(known)) {
        throw Fail.at(
            "--without " + word, "no kernel needs that", "valid: " + String.join(", ", valid));
      }
    }
  }

  private List<String> unknownTo(List<Catalog> catalogs) {
    return words.stream()
        .filter(word -> needs(catalogs).noneMatch(rule -> standsFor(word, rule)))
        .toList();
  }

  private static Stream<Rule<Rules.Pick>> needs(List<Catalog> catalogs) {
    return catalogs.stream()
        .flatMap(catalog -> catalog.rules().host().stream())
        .filter(rule -> !rule.fact().needs().isEmpty());
  }

  private static Stream<Catalog> newestBuiltIns() {
    return BuiltIns.all().values().stream()
        .flatMap(
            entry ->
                entry.releases().keySet().stream()
                    .reduce((older, newer) -> newer)
                    .map(
                        release ->
                            CatalogReader.read(
                                entry.name(), release, Map.of(), new CatalogErrors()))
                    .stream());
  }

  private static boolean standsFor(String word, Rule<Rules.Pick> rule) {
    String needs = Words.lower(rule.fact().needs());
    return !needs.isEmpty()
        && (word.equals(Words.lower(rule.name())) || Words.split(needs, "\\s+").contains(word));
  }
}
