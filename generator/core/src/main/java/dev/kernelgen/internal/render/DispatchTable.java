package dev.kernelgen.internal.render;

import dev.kernelgen.internal.catalog.Axis;
import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Rounding;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The data of a generated dispatcher: a search tree with a level for each axis, which takes a
 * call's values to a row. {@code templates/generic/search.ftl} prints it, with the search.
 *
 * @param parameters the axes, in the catalog's order
 * @param levels the same with the exact ones first, so that a value is rounded among the rows that
 *     agree on those
 * @param rows those that a call can reach. They are numbered from 1, since 0 means none.
 * @param nodes the root first, and each node's children side by side, by rising key
 */
record DispatchTable(
    List<Parameter> parameters, List<Parameter> levels, List<Row> rows, List<Node> nodes) {
  /** The C++ type of an axis's parameter. */
  enum Type {
    ENUM,
    NUMBER,
    FLAG
  }

  /** An axis as a parameter of the dispatcher. */
  record Parameter(Axis axis, Type type, Optional<Rounding.Direction> rounding) {
    /** What the search compares. A complement reverses the order, so it only ever rounds up. */
    Map<String, Long> keys() {
      Map<String, Long> keys = new HashMap<>();
      for (String value : axis.values().keySet()) {
        long key =
            switch (type) {
              case ENUM -> keys.size();
              case NUMBER -> Long.parseLong(value);
              case FLAG -> value.equals("true") ? 1 : 0;
            };
        keys.put(value, rounding.equals(Optional.of(Rounding.Direction.DOWN)) ? ~key : key);
      }
      return keys;
    }
  }

  /**
   * One node of the tree.
   *
   * @param depth how many levels lie above it
   * @param value of the level above; empty for the root, and for the rows that lack that axis
   * @param first its first child that has a value, or in a leaf the row's number
   * @param end the node after its last such child
   * @param other the child for the rows that lack the axis, or 0
   */
  record Node(int depth, Optional<AxisValue> value, int first, int end, int other) {}

  /** A node whose children are not laid out yet, and the numbers of the rows below it. */
  private record Branch(int depth, Optional<AxisValue> value, List<Integer> rows) {}

  /** For {@code generic}: each axis is an enum, and only rows with a kernel or a stub count. */
  static DispatchTable byEnum(Outcomes outcomes) {
    Inventory inventory = outcomes.inventory();
    return of(
        inventory.catalog().axes().values().stream()
            .map(axis -> new Parameter(axis, Type.ENUM, Optional.empty()))
            .toList(),
        inventory.rows().stream()
            .filter(Row::launchable)
            .filter(row -> outcomes.outcome(row).effect() != Outcome.Effect.DOES_NOTHING)
            .toList());
  }

  /** For {@code instantiate}: numbers and flags are passed as they are, and may be rounded. */
  static DispatchTable byValue(Outcomes outcomes) {
    Inventory inventory = outcomes.inventory();
    Rounding rounding = Rounding.of(inventory.catalog());
    List<Row> rows = inventory.rows().stream().filter(Row::launchable).toList();
    for (Row row : rows) {
      outcomes.outcome(row).server().ifPresent(server -> requireFit(rounding, row, server));
    }
    List<Parameter> parameters = new ArrayList<>();
    for (Axis axis : inventory.catalog().axes().values()) {
      Type type = axis.holdsNumbers() ? Type.NUMBER : axis.holdsFlags() ? Type.FLAG : Type.ENUM;
      parameters.add(
          new Parameter(axis, type, Optional.ofNullable(rounding.axes().get(axis.name()))));
    }
    return of(List.copyOf(parameters), rows);
  }

  private static void requireFit(Rounding rounding, Row row, Row server) {
    Optional<String> axis = rounding.misfit(row, server);
    if (axis.isPresent()) {
      throw Fail.at(
          row.source(),
          "'%s' falls back on '%s', whose %s doesn't fit it"
              .formatted(row.label(), server.label(), axis.get()),
          "under 'fallbacks', " + rounding.fix(axis.get()));
    }
  }

  /** Lays the tree out breadth first, which puts each node's children next to one another. */
  private static DispatchTable of(List<Parameter> parameters, List<Row> rows) {
    List<Parameter> levels =
        parameters.stream().sorted(Comparator.comparing(one -> one.rounding.isPresent())).toList();
    List<Map<String, Long>> keys = levels.stream().map(Parameter::keys).toList();
    List<Branch> branches = new ArrayList<>();
    branches.add(
        new Branch(0, Optional.empty(), IntStream.rangeClosed(1, rows.size()).boxed().toList()));
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < branches.size()) {
      Branch branch = branches.get(nodes.size());
      int depth = branch.depth;
      if (depth == levels.size()) {
        nodes.add(new Node(depth, branch.value, branch.rows.stream().findFirst().orElse(0), 0, 0));
        continue;
      }
      SortedMap<Long, Branch> children = new TreeMap<>();
      Branch lacking = new Branch(depth + 1, Optional.empty(), new ArrayList<>());
      for (int number : branch.rows) {
        AxisValue value = rows.get(number - 1).point().values().get(levels.get(depth).axis.name());
        Branch child =
            value == null
                ? lacking
                : children.computeIfAbsent(
                    keys.get(depth).get(value.name()),
                    key -> new Branch(depth + 1, Optional.of(value), new ArrayList<>()));
        child.rows.add(number);
      }
      int first = branches.size();
      branches.addAll(children.values());
      int end = branches.size();
      if (!lacking.rows.isEmpty()) {
        branches.add(lacking);
      }
      nodes.add(new Node(depth, branch.value, first, end, lacking.rows.isEmpty() ? 0 : end));
    }
    return new DispatchTable(parameters, levels, rows, List.copyOf(nodes));
  }
}
