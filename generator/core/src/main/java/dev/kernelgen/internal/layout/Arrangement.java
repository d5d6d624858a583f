package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A selection laid out in units: what every command reads. */
public record Arrangement(Selection selection, List<Unit> units, Costs costs, int jobs) {
  /** Lays out catalogs that are built together. */
  public static List<Arrangement> of(List<Selection> selections, int jobs) {
    List<Costs> costs =
        selections.stream().map(selection -> new Costs(selection.inventory())).toList();
    // A subset's build lasts as long as its dearest kernel, so smaller units only add fixed costs.
    double floor = 0;
    for (int i = 0; i < selections.size(); i++) {
      if (selections.get(i).isSubset()) {
        floor =
            selections.get(i).built().stream()
                .mapToDouble(costs.get(i)::of)
                .reduce(floor, Math::max);
      }
    }
    List<Arrangement> arrangements = new ArrayList<>();
    for (int i = 0; i < selections.size(); i++) {
      Selection selection = selections.get(i);
      List<Unit> units =
          selection.inventory().settings().packed()
              ? PackedLayout.of(selection, costs.get(i), jobs, floor)
              : ReferenceLayout.of(selection, costs.get(i));
      arrangements.add(new Arrangement(selection, units, costs.get(i), jobs));
    }
    return List.copyOf(arrangements);
  }

  public Inventory inventory() {
    return selection.inventory();
  }

  public Catalog catalog() {
    return inventory().catalog();
  }

  /** The file of each kernel that is built, by the kernel's index. */
  public Map<Integer, String> files() {
    Map<Integer, String> files = new HashMap<>();
    units.forEach(unit -> unit.kernels().forEach(kernel -> files.put(kernel.index(), unit.file())));
    return files;
  }

  public String summary() {
    long total =
        inventory().rows().stream()
            .filter(row -> row.exclusion().isEmpty() && inventory().isPrimary(row))
            .count();
    long compiled = units.stream().filter(unit -> !unit.kernels().isEmpty()).count();
    return catalog().origin()
        + ": "
        + selection.built().size()
        + " of "
        + Words.count(total, "kernel")
        + " in "
        + Words.count(compiled, "unit")
        + "; estimated compile time "
        + Math.round(Costs.cpuSeconds(units))
        + " s of CPU, "
        + Math.round(Costs.wallSeconds(units, jobs))
        + " s on "
        + Words.count(jobs, "job");
  }
}
