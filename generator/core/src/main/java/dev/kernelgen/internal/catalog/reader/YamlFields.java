package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.catalog.SourceLine;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads a mapping's fields by type. What doesn't fit is reported, and reads as missing. */
final class YamlFields {
  private static final Set<String> NOTHING = Set.of("", "~", "null");

  private final Map<String, YamlNode> entries;
  private final SourceLine source;
  private final CatalogErrors problems;

  YamlFields(YamlNode node, CatalogErrors problems) {
    this.source = node.source();
    this.problems = problems;
    if (node instanceof YamlNode.Entries mapping) {
      entries = mapping.entries();
    } else {
      entries = Map.of();
      if (!isNothing(node)) {
        problems.add(
            source,
            "expected a mapping here, written as 'key: value' with a space after the colon",
            "");
      }
    }
  }

  static boolean isNothing(YamlNode node) {
    return node instanceof YamlNode.Text text && NOTHING.contains(text.text());
  }

  /** A lone item stands for a list of one. */
  static List<YamlNode> items(YamlNode node) {
    return node instanceof YamlNode.Items list ? list.items() : List.of(node);
  }

  SourceLine source() {
    return source;
  }

  CatalogErrors problems() {
    return problems;
  }

  Map<String, YamlNode> entries() {
    return entries;
  }

  void allow(Collection<String> keys) {
    entries.forEach(
        (key, node) -> {
          if (!keys.contains(key)) {
            problems.add(node.source(), "unknown key '" + key + "'", Words.suggest(key, keys));
          }
        });
  }

  /** Reports a mapping that has none of these keys, and so would do nothing. */
  void needOneOf(String... keys) {
    if (Arrays.stream(keys).noneMatch(entries::containsKey)) {
      problems.add(source, "this needs '" + String.join("' or '", keys) + "'", "");
    }
  }

  Optional<YamlNode> node(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  YamlFields section(String key) {
    return of(entries.getOrDefault(key, new YamlNode.Text("", source)));
  }

  YamlFields of(YamlNode node) {
    return new YamlFields(node, problems);
  }

  Optional<String> text(String key) {
    return node(key).flatMap(this::text);
  }

  Optional<String> text(YamlNode node) {
    if (node instanceof YamlNode.Text text) {
      return Optional.of(text.text());
    }
    problems.add(node.source(), "expected text here", "quote text that starts with { or [");
    return Optional.empty();
  }

  <T> Optional<T> parsed(String key, Function<String, T> parser) {
    return node(key).flatMap(node -> parsed(node, parser));
  }

  <T> Optional<T> parsed(YamlNode node, Function<String, T> parser) {
    return text(node).flatMap(text -> problems.attempt(node.source(), () -> parser.apply(text)));
  }

  <T> List<T> list(String key, Function<String, T> parser) {
    return node(key).stream()
        .flatMap(node -> items(node).stream())
        .flatMap(item -> parsed(item, parser).stream())
        .toList();
  }

  double number(String key, double fallback) {
    return parsed(key, YamlFields::parseNumber).orElse(fallback);
  }

  boolean flag(String key) {
    return parsed(key, YamlFields::parseFlag).orElse(false);
  }

  /** A file, named relative to the catalog that names it. */
  Optional<Location> location(YamlNode node) {
    return parsed(node, node.source().file()::sibling);
  }

  private static double parseNumber(String text) {
    if (!text.matches("\\d{1,9}(\\.\\d{1,9})?")) {
      throw Fail.because("'" + text + "' is not a number", "write it like 12 or 0.5");
    }
    return Double.parseDouble(text);
  }

  private static boolean parseFlag(String text) {
    return switch (Words.lower(text)) {
      case "true", "yes" -> true;
      case "false", "no" -> false;
      default -> throw Fail.because("expected true or false, not '" + text + "'", "");
    };
  }
}
