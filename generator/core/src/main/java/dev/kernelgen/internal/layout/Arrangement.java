package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A catalog's rows, their outcomes and the files that hold their kernels. Every command reads one.
 */
public record Arrangement(Outcomes outcomes, List<Unit> units, Costs costs, int jobs) {
  /** How many times its fixed cost a unit is filled to, where nothing calls for a finer cut. */
  private static final double WORTH_A_UNIT = 8;

  /** Lays out catalogs that are built together. */
  public static List<Arrangement> of(List<Outcomes> allOutcomes, BuildBudget given) {
    List<Costs> costs = allOutcomes.stream().map(Costs::of).toList();
    double largestKernel = 0;
    for (int i = 0; i < allOutcomes.size(); i++) {
      largestKernel =
          Math.max(largestKernel, costs.get(i).peakMegabytes(allOutcomes.get(i).compiled()));
    }
    BuildBudget budget = given.fitting(largestKernel);
    // A subset's build lasts as long as its slowest kernel, so smaller units only add fixed costs.
    double floor = 0;
    for (int i = 0; i < allOutcomes.size(); i++) {
      if (allOutcomes.get(i).isSubset()) {
        floor =
            allOutcomes.get(i).compiled().stream()
                .mapToDouble(costs.get(i)::of)
                .reduce(floor, Math::max);
      }
    }
    // A library of several catalogs has other code to fill the jobs, so small units only add cost.
    // But no unit should outlast one job's share of the whole library.
    if (costs.size() > 1) {
      double total = 0;
      double worthwhile = 0;
      for (int i = 0; i < allOutcomes.size(); i++) {
        Packing packing = costs.get(i).packing();
        total += costs.get(i).of(allOutcomes.get(i).compiled()) + packing.otherSeconds();
        worthwhile = Math.max(worthwhile, WORTH_A_UNIT * packing.unitSeconds());
      }
      floor = Math.max(floor, Math.min(worthwhile, total / budget.jobs()));
    }
    List<Arrangement> arrangements = new ArrayList<>();
    for (int i = 0; i < allOutcomes.size(); i++) {
      Outcomes outcomes = allOutcomes.get(i);
      Costs capped = costs.get(i).within(budget, largestKernel);
      List<Unit> units =
          outcomes.inventory().settings().packed()
              ? PackedLayout.of(outcomes, capped, budget.jobs(), floor)
              : ReferenceLayout.of(outcomes, capped);
      arrangements.add(new Arrangement(outcomes, units, capped, budget.jobs()));
    }
    return List.copyOf(arrangements);
  }

  public Arrangement withUnits(List<Unit> others) {
    return new Arrangement(outcomes, others, costs, jobs);
  }

  public Inventory inventory() {
    return outcomes.inventory();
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
    long shared = inventory().rows().stream().filter(outcomes::isSharedKernel).count();
    long compiled = units.stream().filter(unit -> !unit.kernels().isEmpty()).count();
    return catalog().origin()
        + ": "
        + outcomes.built().size()
        + " of "
        + Words.count(total, "kernel")
        + (shared == 0 ? "" : ", and " + shared + " more as shared functions,")
        + " in "
        + Words.count(compiled, "unit")
        + (costs.areMeasured() && compiled > 0 ? estimate() : "");
  }

  private String estimate() {
    double largest =
        units.stream().mapToDouble(unit -> costs.megabytes(unit.kernels())).reduce(0, Math::max);
    return "; estimated compile time "
        + Math.round(Costs.cpuSeconds(units))
        + " s of CPU, "
        + Math.round(Costs.wallSeconds(units, jobs))
        + " s on "
        + Words.count(jobs, "job")
        + (costs.knowMemory() ? ", up to " + Math.round(largest) + " MB each" : "");
  }
}
