package dev.kernelgen.internal.render;

import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An arrangement's units, in each of the orders in which build rules list them. */
record UnitLists(Arrangement arrangement, List<Unit> byName) {
  UnitLists(Arrangement arrangement) {
    this(
        arrangement,
        arrangement.units().stream().sorted(Comparator.comparing(Unit::file)).toList());
  }

  List<Unit> inBuildOrder() {
    return arrangement.inventory().settings().packed() ? arrangement.units() : byName;
  }

  /** The units that hold kernels, in build order. */
  List<Unit> compiled() {
    return inBuildOrder().stream().filter(unit -> !unit.kernels().isEmpty()).toList();
  }

  /** The compiled units, in sets whose members differ only in the catalog's {@code variants}. */
  List<List<Unit>> variantSets() {
    Map<Map<String, String>, List<Unit>> sets = new LinkedHashMap<>();
    for (Unit unit : byVariant(compiled())) {
      Map<String, String> shared = new HashMap<>();
      unit.sample().point().values().forEach((axis, value) -> shared.put(axis, value.name()));
      shared.keySet().removeAll(variants().keySet());
      sets.computeIfAbsent(shared, key -> new ArrayList<>()).add(unit);
    }
    return List.copyOf(sets.values());
  }

  /** The first variant of every set, then the second, and so on. */
  List<Unit> compiledByVariant() {
    return byVariant(variantSets().stream().flatMap(List::stream).toList());
  }

  private List<Unit> byVariant(List<Unit> units) {
    return units.stream().sorted(Comparator.comparingInt(this::variant)).toList();
  }

  private int variant(Unit unit) {
    int number = 0;
    for (Map.Entry<String, List<AxisValue>> loop : variants().entrySet()) {
      number =
          number * loop.getValue().size()
              + loop.getValue().indexOf(unit.sample().point().values().get(loop.getKey()));
    }
    return number;
  }

  private Map<String, List<AxisValue>> variants() {
    return arrangement.catalog().variants().loops();
  }
}
