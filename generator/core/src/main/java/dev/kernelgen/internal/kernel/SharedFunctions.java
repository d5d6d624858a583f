package dev.kernelgen.internal.kernel;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.NamePattern;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The functions that a catalog's {@code shared} rules make, and the rows that need each. */
public final class SharedFunctions {
  public static final SharedFunctions NONE = new SharedFunctions(List.of());

  private final List<SharedFunction> all;
  private final Map<Integer, SharedFunction> byKernel = new HashMap<>();
  private final Map<Integer, List<SharedFunction>> byUser = new HashMap<>();

  private SharedFunctions(List<SharedFunction> all) {
    this.all = all;
    for (SharedFunction function : all) {
      byKernel.put(function.kernel().index(), function);
      for (Row user : function.users()) {
        byUser.computeIfAbsent(user.index(), index -> new ArrayList<>()).add(function);
      }
    }
  }

  /** Rows for which a rule gives the same symbol share one function. */
  public static SharedFunctions of(Inventory inventory) {
    CatalogErrors problems = new CatalogErrors();
    Holes holes = Holes.of(inventory.catalog());
    List<SharedFunction> all = new ArrayList<>();
    for (Rule<Rules.Sharing> rule : inventory.catalog().rules().shared()) {
      Map<String, List<Row>> users = new LinkedHashMap<>();
      for (Row row : inventory.rows()) {
        if (row.exclusion().isEmpty()
            && inventory.isPrimary(row)
            && rule.condition().holds(row.point(), inventory.settings())) {
          String symbol = names(rule, row, holes, problems).getOrDefault(Row.SYMBOL, "");
          users.computeIfAbsent(symbol, fresh -> new ArrayList<>()).add(row);
        }
      }
      for (List<Row> rows : users.values()) {
        Row sample = leastGuarded(inventory, rule, rows);
        Map<String, String> names = new HashMap<>(sample.names());
        names.remove(Row.DEPFILE);
        names.putAll(names(rule, sample, holes, problems));
        Enumerator.checkNames(names, rule.source(), problems);
        Row kernel =
            new Row(
                inventory.rows().size() + all.size(),
                sample.point(),
                sample.label(),
                Map.copyOf(names),
                sample.guard(),
                Optional.empty(),
                rule.source());
        all.add(new SharedFunction(kernel, rule, sample, List.copyOf(rows)));
      }
    }
    problems.throwIfAny();
    return new SharedFunctions(List.copyOf(all));
  }

  /** In the order of the rules. */
  public List<SharedFunction> all() {
    return all;
  }

  /** The functions that do a row's work, of which the first takes its slot; none if it has none. */
  public List<SharedFunction> neededBy(Row row) {
    return byUser.getOrDefault(row.index(), List.of());
  }

  /** The function that a layout's kernel stands for; empty for a row. */
  public Optional<SharedFunction> behind(Row kernel) {
    return Optional.ofNullable(byKernel.get(kernel.index()));
  }

  private static Map<String, String> names(
      Rule<Rules.Sharing> rule, Row row, Holes holes, CatalogErrors problems) {
    Namer namer = Namer.of(holes, row, problems);
    Map<String, String> names = new HashMap<>();
    for (Map.Entry<String, NamePattern> name : rule.fact().names().entrySet()) {
      names.put(name.getKey(), namer.fill(name.getValue()));
    }
    return names;
  }

  /** A function must have a body wherever any of its users has one. */
  private static Row leastGuarded(Inventory inventory, Rule<Rules.Sharing> rule, List<Row> users) {
    Row sample =
        users.stream()
            .min(Comparator.comparingInt(row -> inventory.matching(Rules::requires, row).size()))
            .orElseThrow();
    List<String> needs = guardNames(inventory, sample);
    for (Row user : needs.isEmpty() ? List.<Row>of() : users) {
      if (!guardNames(inventory, user).containsAll(needs)) {
        throw Fail.at(
            rule.source(),
            "'"
                + sample.label()
                + "' and '"
                + user.label()
                + "' would share a function, but neither one's guard covers the other's",
            "put the axis that tells them apart into 'symbol'");
      }
    }
    return sample;
  }

  private static List<String> guardNames(Inventory inventory, Row row) {
    return inventory.matching(Rules::requires, row).stream().map(Rule::name).toList();
  }
}
