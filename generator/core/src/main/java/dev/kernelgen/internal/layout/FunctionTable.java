package dev.kernelgen.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Outcomes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The numbering of device functions and of the entry points that launch them. Both are sorted by
 * label. A placeholder is an entry with no kernel.
 */
public final class FunctionTable {
  /** One numbered function or launcher. */
  public record Entry(int id, Optional<Row> kernel) {}

  private static final int PLACEHOLDER = -1;

  private final Outcomes outcomes;
  private final Map<Integer, Entry> functions;
  private final Map<Integer, Entry> launchers;

  public FunctionTable(Outcomes outcomes) {
    this.outcomes = outcomes;
    Inventory inventory = outcomes.inventory();
    Catalog.Placeholders placeholders = inventory.catalog().placeholders();
    List<Optional<Row>> present =
        new ArrayList<>(outcomes.slots().stream().map(Optional::of).toList());
    if (inventory.rows().stream()
        .anyMatch(row -> outcomes.outcome(row).reason() == Outcome.Reason.FILTERED)) {
      present.add(Optional.empty());
    }
    functions = number(present, placeholders.function());
    launchers =
        number(
            present.stream().map(function -> function.flatMap(outcomes::launcher)).toList(),
            placeholders.launcher());
  }

  public List<Entry> functions() {
    return List.copyOf(functions.values());
  }

  public List<Entry> launchers() {
    return List.copyOf(launchers.values());
  }

  /** The entry that a row's call runs, if the row has one. */
  public Optional<Entry> functionOf(Row row) {
    int key =
        outcomes.outcome(row).reason() == Outcome.Reason.FILTERED
            ? PLACEHOLDER
            : outcomes.inventory().primary(row).index();
    return Optional.ofNullable(functions.get(key));
  }

  /** The entry of a function that has a slot. */
  public Entry entryOf(Row function) {
    return requireNonNull(functions.get(function.index()));
  }

  public Entry launcherOf(Entry function) {
    return requireNonNull(launchers.get(key(function.kernel.flatMap(outcomes::launcher))));
  }

  private static Map<Integer, Entry> number(List<Optional<Row>> kernels, String placeholder) {
    Map<Integer, Entry> entries = new LinkedHashMap<>();
    kernels.stream()
        .sorted(Comparator.comparing(kernel -> kernel.map(Row::label).orElse(placeholder)))
        .forEachOrdered(
            kernel -> entries.putIfAbsent(key(kernel), new Entry(entries.size(), kernel)));
    return entries;
  }

  private static int key(Optional<Row> kernel) {
    return kernel.map(Row::index).orElse(PLACEHOLDER);
  }
}
