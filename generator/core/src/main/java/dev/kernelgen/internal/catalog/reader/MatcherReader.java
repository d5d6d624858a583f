package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Condition;
import dev.kernelgen.internal.catalog.Product;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.catalog.SourceLine;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads the mappings that name values of axes: the products under {@code kernels}, and the matchers
 * under {@code when} and {@code unless}.
 *
 * <p>A key is an axis ({@code type}), one of its spellings ({@code type.bits}), or several of those
 * ({@code m,n}) with a list of tuples. kernelgen's own keys start with an underscore ({@code
 * _layout}, {@code _tag}, {@code _each}), which may be left out where no axis has that name.
 */
final class MatcherReader {
  private static final int MAX_CLAUSES = 100_000;

  private final YamlFields root;
  private final CatalogErrors problems;
  private final AxesReader axes;
  private final ValuePicker picker;
  private final Set<String> spellingsRead = new HashSet<>();
  private long clauses;

  MatcherReader(YamlFields root, AxesReader axes) {
    this.root = root;
    this.problems = root.problems();
    this.axes = axes;
    this.picker = new ValuePicker(root);
  }

  /** The keys such as {@code type.bits} that have been read so far. */
  Set<String> spellingsRead() {
    return Set.copyOf(spellingsRead);
  }

  /** A group of {@code kernels}: one product or a list of them. */
  List<Product> products(YamlNode group) {
    return YamlFields.items(group).stream().map(node -> product(root.of(node))).toList();
  }

  Product product(YamlFields fields) {
    List<Map.Entry<String, YamlNode>> loops = new ArrayList<>();
    List<Product> each = List.of();
    for (Map.Entry<String, YamlNode> entry : fields.entries().entrySet()) {
      if (ownKey(entry.getKey()).equals("each")) {
        each = products(entry.getValue());
      } else {
        loops.add(entry);
      }
    }
    return product(loops, each, fields.source());
  }

  /** A list of tuples is one product for each, around the loops that follow it. */
  private Product product(
      List<Map.Entry<String, YamlNode>> keys, List<Product> each, SourceLine source) {
    Map<String, List<AxisValue>> loops = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Map.Entry<String, YamlNode> key = keys.get(i);
      if (key.getKey().contains(",")) {
        List<Product> inner = List.of(product(keys.subList(i + 1, keys.size()), each, source));
        List<Product> tuples =
            tuples(key.getKey(), key.getValue()).stream()
                .map(tuple -> Product.of(tuple, inner, source))
                .toList();
        return Product.of(loops, tuples, source);
      }
      narrow(loops, key.getKey(), key.getValue());
    }
    return Product.of(loops, each, source);
  }

  Condition condition(YamlFields rule) {
    SourceLine source =
        rule.node("when").or(() -> rule.node("unless")).map(YamlNode::source).orElse(rule.source());
    return new Condition(
        rule.node("when").map(this::clauses).orElse(List.of(Condition.Clause.ALWAYS)),
        rule.node("unless").map(this::clauses).orElse(List.of()),
        source);
  }

  private List<Condition.Clause> clauses(YamlNode node) {
    return YamlFields.items(node).stream()
        .flatMap(item -> clauses(root.of(item)).stream())
        .toList();
  }

  /** One matcher is one clause, or one for each of its tuples. */
  private List<Condition.Clause> clauses(YamlFields fields) {
    if (fields.entries().isEmpty()) {
      // Most often a slip of indentation, which would silently widen the rule to every kernel.
      problems.add(fields.source(), "this condition is empty", "name an axis in it, or remove it");
    }
    Map<String, List<AxisValue>> values = new HashMap<>();
    Map<String, Set<String>> tags = new HashMap<>();
    Map<String, Set<String>> settings = new HashMap<>();
    List<List<Map<String, List<AxisValue>>>> tupleLists = new ArrayList<>();
    fields
        .entries()
        .forEach(
            (key, node) -> {
              List<String> choices = Settings.CHOICES.get(ownKey(key));
              if (choices != null) {
                settings.put(ownKey(key), known(fields, key, choices));
              } else if (ownKey(key).equals("tag")) {
                tags.put(
                    Condition.TAG, known(fields, key, root.section("tags").entries().keySet()));
              } else if (key.contains(",")) {
                tupleLists.add(tuples(key, node));
              } else {
                narrow(values, key, node);
              }
            });
    List<Map<String, Set<String>>> alternatives = List.of(both(tags, values));
    for (List<Map<String, List<AxisValue>>> tuples : tupleLists) {
      if (clauses + (long) alternatives.size() * tuples.size() > MAX_CLAUSES) {
        throw Fail.at(
            fields.source(),
            "more than the limit of " + MAX_CLAUSES + " tuples in matchers",
            "list them under 'kernels' instead");
      }
      alternatives =
          alternatives.stream()
              .flatMap(terms -> tuples.stream().map(tuple -> both(terms, tuple)))
              .toList();
    }
    clauses += tupleLists.isEmpty() ? 0 : alternatives.size();
    return alternatives.stream().map(terms -> new Condition.Clause(terms, settings)).toList();
  }

  private static Map<String, Set<String>> both(
      Map<String, Set<String>> terms, Map<String, List<AxisValue>> more) {
    Map<String, Set<String>> both = new HashMap<>(terms);
    more.forEach(
        (axis, values) ->
            both.put(
                axis,
                values.stream()
                    .map(AxisValue::name)
                    .filter(name -> !terms.containsKey(axis) || terms.get(axis).contains(name))
                    .collect(Collectors.toSet())));
    return both;
  }

  private List<Map<String, List<AxisValue>>> tuples(String keys, YamlNode list) {
    List<String> names = Words.split(keys, "[,\\s]+");
    List<YamlNode> items = YamlFields.items(list);
    boolean lone = items.stream().allMatch(YamlNode.Text.class::isInstance);
    List<Map<String, List<AxisValue>>> tuples = new ArrayList<>();
    for (YamlNode tuple : lone ? List.of(list) : items) {
      List<YamlNode> cells = YamlFields.items(tuple);
      Map<String, List<AxisValue>> values = new LinkedHashMap<>();
      if (cells.size() != names.size()) {
        problems.add(
            tuple.source(),
            "this tuple has " + Words.count(cells.size(), "value") + " for '" + keys + "'",
            "write each like [" + String.join(", ", names) + "]");
      }
      for (int i = 0; i < names.size(); i++) {
        narrow(
            values,
            names.get(i),
            cells.size() == names.size()
                ? cells.get(i)
                : new YamlNode.Items(List.of(), tuple.source()));
      }
      tuples.add(values);
    }
    return tuples;
  }

  /** Adds what one key asks for. Where two keys are about one axis, a value must satisfy both. */
  private void narrow(Map<String, List<AxisValue>> values, String key, YamlNode words) {
    String[] parts = key.split("\\.", 2);
    if (parts.length > 1) {
      spellingsRead.add(key);
    }
    List<AxisValue> picked =
        axes.axis(parts[0], words.source())
            .map(
                axis ->
                    picker.pick(new ValuePicker.Key(axis, parts.length > 1 ? parts[1] : ""), words))
            .orElse(List.of());
    Set<AxisValue> allowed = values.containsKey(parts[0]) ? new HashSet<>(picked) : Set.of();
    values.merge(
        parts[0], picked, (earlier, later) -> earlier.stream().filter(allowed::contains).toList());
  }

  /** The key without its underscore; empty where it names an axis. */
  private String ownKey(String key) {
    return key.startsWith("_") ? key.substring(1) : axes.axes().containsKey(key) ? "" : key;
  }

  private Set<String> known(YamlFields fields, String key, Collection<String> valid) {
    List<String> words = fields.list(key, word -> word);
    SourceLine source = fields.node(key).orElseThrow().source();
    if (!source.inherited()) {
      if (words.isEmpty()) {
        problems.add(source, "'" + key + "' lists nothing", "name one, or remove the key");
      }
      words.stream()
          .filter(word -> !valid.contains(word))
          .forEach(
              word ->
                  problems.add(
                      source,
                      "unknown " + ownKey(key) + " '" + word + "'",
                      Words.suggest(word, valid)));
    }
    return Set.copyOf(words);
  }
}
