package dev.kernelgen.internal.kernel;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.NamePattern;
import dev.kernelgen.internal.catalog.Problems;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.catalog.Source;
import dev.kernelgen.internal.catalog.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Resolves the rules that lead from one row to another: aliases and launchers. */
final class Links {
  private final Catalog catalog;
  private final Settings settings;
  private final List<Kernel> rows;
  private final Problems problems;
  private final Map<String, Kernel> byLabel = new HashMap<>();

  Links(Catalog catalog, Settings settings, List<Kernel> rows, Problems problems) {
    this.catalog = catalog;
    this.settings = settings;
    this.rows = rows;
    this.problems = problems;
    rows.stream()
        .filter(row -> row.exclusion().isEmpty())
        .forEach(row -> byLabel.put(row.label(), row));
  }

  List<Kernel> primaries() {
    return follow(catalog.rules().aliases(), rows);
  }

  List<Kernel> launchers(List<Kernel> primaries) {
    return catalog.rules().launchers().isEmpty()
        ? List.of()
        : follow(catalog.rules().launchers(), primaries);
  }

  /** Each row's target under the rules, which must lead no further. */
  private List<Kernel> follow(List<Rule<Map<String, NamePattern>>> rules, List<Kernel> primaries) {
    List<Kernel> targets =
        primaries.stream().map(row -> primaries.get(target(rules, row).index())).toList();
    for (Kernel row : rows) {
      Kernel target = targets.get(row.index());
      if (targets.get(target.index()).index() != target.index()) {
        Source source =
            Rule.last(rules, target.point(), settings).map(Rule::source).orElse(target.source());
        problems.addOnce(
            source,
            "chain",
            () ->
                "'"
                    + row.label()
                    + "' leads to '"
                    + target.label()
                    + "', which this rule leads further; point both at the last one");
      }
    }
    return targets;
  }

  private Kernel target(List<Rule<Map<String, NamePattern>>> rules, Kernel row) {
    Optional<Rule<Map<String, NamePattern>>> rule = Rule.last(rules, row.point(), settings);
    if (rule.isEmpty() || row.exclusion().isPresent()) {
      return row;
    }
    Namer namer = new Namer(catalog, row.point(), Map.of(), problems);
    Map<String, Value> values = new HashMap<>(row.point().values());
    rule.get()
        .fact()
        .forEach(
            (axis, pattern) ->
                values.put(axis, new Value(namer.fill(pattern), Set.of(), Map.of())));
    String label = Enumerator.label(catalog, values);
    Kernel target = byLabel.get(label);
    if (target == null) {
      problems.addOnce(
          rule.get().source(),
          "target",
          () ->
              "this leads from '"
                  + row.label()
                  + "' to '"
                  + label
                  + "', which is no kernel; add that kernel, or a later rule for this one");
      return row;
    }
    return target;
  }
}
