package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Estimates of compile time, from a catalog's costs. */
public final class Costs {
  private static final double DEFAULT_SECONDS = 0.1;

  private final double[] seconds;
  private final double unitSeconds;

  public Costs(Inventory inventory) {
    unitSeconds = inventory.catalog().packing().unitSeconds();
    seconds = inventory.rows().stream().mapToDouble(row -> estimate(inventory, row)).toArray();
  }

  public double of(Kernel kernel) {
    return seconds[kernel.index()];
  }

  double of(List<Kernel> kernels) {
    double sum = 0;
    for (Kernel kernel : kernels) {
      sum += of(kernel);
    }
    return sum;
  }

  double ofUnit(List<Kernel> kernels) {
    return unitSeconds + of(kernels);
  }

  /** The wall time of compiling units on some jobs, longest first. */
  public static double wallSeconds(List<Unit> units, int jobs) {
    PriorityQueue<Double> busyUntil = new PriorityQueue<>(Collections.nCopies(jobs, 0.0));
    units.stream()
        .map(Unit::seconds)
        .sorted(Comparator.reverseOrder())
        .forEachOrdered(cost -> busyUntil.add(busyUntil.remove() + cost));
    return Collections.max(busyUntil);
  }

  public static double cpuSeconds(List<Unit> units) {
    return units.stream().mapToDouble(Unit::seconds).sum();
  }

  private static double estimate(Inventory inventory, Kernel kernel) {
    double base = DEFAULT_SECONDS;
    // A launcher inlines a second copy of its function.
    double factor = inventory.isLauncher(kernel) ? 2 : 1;
    for (Rule<Rules.Cost> rule : inventory.matching(Rules::costs, kernel)) {
      base = rule.fact().seconds().orElse(base);
      factor *= rule.fact().times();
    }
    return base * factor;
  }
}
