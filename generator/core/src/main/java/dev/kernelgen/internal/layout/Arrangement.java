package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A selection laid out in units: what every command reads. */
public record Arrangement(Selection selection, List<Unit> units, Costs costs, int jobs) {
  public static Arrangement of(Selection selection, int jobs) {
    Costs costs = new Costs(selection.inventory());
    List<Unit> units =
        selection.inventory().settings().packed()
            ? PackedLayout.of(selection, costs, jobs)
            : ReferenceLayout.of(selection, costs);
    return new Arrangement(selection, units, costs, jobs);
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
