package dev.kernelgen.internal.kernel;

import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.NamePattern;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.RuleSet;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.catalog.SourceLine;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;

/** Resolves the rules that lead from one row to another: aliases, launchers and fallbacks. */
final class RowLinks {
  private final Catalog catalog;
  private final Settings settings;
  private final List<Row> rows;
  private final CatalogErrors problems;
  private final Holes holes;
  private final Rounding rounding;

  /** The kernels by {@link #identity}; filled when the first link is followed. */
  private final Map<String, Row> kernels = new HashMap<>();

  RowLinks(Catalog catalog, Settings settings, List<Row> rows, CatalogErrors problems) {
    this.catalog = catalog;
    this.settings = settings;
    this.rows = rows;
    this.problems = problems;
    this.holes = Holes.of(catalog);
    this.rounding = Rounding.of(catalog);
  }

  /** For each row, the row whose code it runs. */
  List<Row> primaries() {
    List<Row> primaries =
        follow(catalog.rules().aliases(), Function.identity(), RowLinks::isKernel, rows);
    rows.forEach(row -> checkFit(row, primaries.get(row.index())));
    return primaries;
  }

  private void checkFit(Row alias, Row primary) {
    rounding
        .misfit(alias, primary)
        .ifPresent(
            axis -> {
              SourceLine source =
                  catalog.rules().aliases().last(alias.point(), settings).orElseThrow().source();
              problems.addOnce(
                  source,
                  "fit",
                  () ->
                      Fail.error(
                          source,
                          "this makes '%s' an alias of '%s', whose %s doesn't fit it"
                              .formatted(alias.label(), primary.label(), axis),
                          rounding.fix(axis)));
            });
  }

  /**
   * For each row, the row whose entry point launches it; none where the catalog has no such rule.
   */
  List<Row> launchers(List<Row> primaries) {
    return catalog.rules().launchers().isEmpty()
        ? List.of()
        : follow(catalog.rules().launchers(), Function.identity(), RowLinks::isKernel, primaries);
  }

  /** For each row, its general kernel: itself, where no rule names another. */
  List<Row> fallbacks(List<Row> primaries) {
    List<Row> targets =
        follow(catalog.rules().fallbacks(), Rules.Fallback::to, Row::launchable, primaries);
    for (Row row : rows) {
      if (primaries.get(row.index()).index() != row.index()) {
        catalog
            .rules()
            .fallbacks()
            .last(row.point(), settings)
            .filter(rule -> !rule.fact().to().isEmpty())
            .ifPresent(rule -> checkAlias(row, rule, primaries, targets.get(row.index())));
      }
    }
    // A kernel for any size is its own general kernel, since no kernel for one size can replace it.
    return primaries.stream()
        .map(row -> rounding.limits(row, targets.get(row.index())) ? row : targets.get(row.index()))
        .toList();
  }

  /**
   * An alias shares its primary's slot, and so its fallback. Its own rule must not name another.
   */
  private void checkAlias(Row alias, Rule<Rules.Fallback> rule, List<Row> primaries, Row shared) {
    Row own = kernels().get(identity(changed(alias, rule.fact().to())));
    if (own != null && primaries.get(own.index()).index() != shared.index()) {
      problems.addOnce(
          rule.source(),
          "alias",
          () ->
              Fail.error(
                  rule.source(),
                  "this leads '"
                      + alias.label()
                      + "' to '"
                      + own.label()
                      + "', but as an alias it falls back on '"
                      + shared.label()
                      + "'",
                  "make the first of those an alias of the second, or give the row code of its own"));
    }
  }

  private static boolean isKernel(Row row) {
    return row.exclusion().isEmpty();
  }

  /** Each row's target under the rules, which must lead no further. */
  private <T> List<Row> follow(
      RuleSet<T> rules,
      Function<T, Map<String, NamePattern>> changes,
      Predicate<Row> leaves,
      List<Row> primaries) {
    if (rules.isEmpty()) {
      return primaries;
    }
    List<Row> targets = new ArrayList<>(rows.size());
    for (Row row : primaries) {
      Row target =
          rules
              .last(row.point(), settings)
              .filter(rule -> leaves.test(row))
              .map(rule -> target(row, changes.apply(rule.fact()), rule.source()))
              .orElse(row);
      targets.add(primaries.get(target.index()));
    }
    for (Row row : rows) {
      Row target = targets.get(row.index());
      if (targets.get(target.index()).index() != target.index()) {
        SourceLine source =
            rules.last(target.point(), settings).map(Rule::source).orElse(target.source());
        problems.addOnce(
            source,
            "chain",
            () ->
                Fail.error(
                    source,
                    "'"
                        + row.label()
                        + "' leads to '"
                        + target.label()
                        + "', which this rule leads further",
                    "point both at the last one"));
      }
    }
    return List.copyOf(targets);
  }

  private Row target(Row row, Map<String, NamePattern> changes, SourceLine source) {
    if (changes.isEmpty()) {
      return row;
    }
    Map<String, AxisValue> values = changed(row, changes);
    Row target = kernels().get(identity(values));
    if (target == null) {
      problems.addOnce(
          source,
          "target",
          () ->
              Fail.error(
                  source,
                  "this leads from '"
                      + row.label()
                      + "' to '"
                      + Enumerator.label(catalog, values)
                      + "', which is no kernel",
                  "add a kernel with " + identity(values) + ", or a later rule for this one"));
      return row;
    }
    return target;
  }

  private Map<String, AxisValue> changed(Row row, Map<String, NamePattern> changes) {
    Namer namer = new Namer(holes, row.point(), Map.of(), problems);
    Map<String, AxisValue> values = new HashMap<>(row.point().values());
    changes.forEach(
        (axis, pattern) ->
            values.put(axis, new AxisValue(namer.fill(pattern), Set.of(), Map.of())));
    // An empty value leads to the kernel that lacks the axis.
    values.values().removeIf(value -> value.name().isEmpty());
    return values;
  }

  private Map<String, Row> kernels() {
    if (kernels.isEmpty()) {
      rows.stream()
          .filter(RowLinks::isKernel)
          .forEach(one -> kernels.put(identity(one.point().values()), one));
    }
    return kernels;
  }

  /** What tells rows apart. A label doesn't: {@code in=f32} and {@code out=f32} have the same. */
  private String identity(Map<String, AxisValue> values) {
    StringJoiner identity = new StringJoiner(" ");
    for (String axis : catalog.axes().keySet()) {
      AxisValue value = values.get(axis);
      if (value != null) {
        identity.add(axis + "=" + value.name());
      }
    }
    return identity.toString();
  }
}
