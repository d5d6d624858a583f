package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.kernel.GpuCoverage;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.kernel.SharedFunction;
import dev.kernelgen.internal.select.Outcomes;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Estimates of compile time and memory. They come from a catalog's {@code measured} section if it
 * has one, and otherwise from its {@code costs} rules.
 */
public final class Costs {
  private static final double DEFAULT_SECONDS = 0.1;

  private final double[] seconds;
  private final double[] unitSeconds;
  private final Packing packing;

  /**
   * Both arrays are by the kernel's index; the second is the fixed cost of a unit that holds it.
   */
  Costs(double[] seconds, double[] unitSeconds, Packing packing) {
    this.seconds = seconds;
    this.unitSeconds = unitSeconds;
    this.packing = packing;
  }

  /** The costs of a selection's rows, and of its shared functions after them. */
  public static Costs of(Outcomes outcomes) {
    Costs rows = of(outcomes.coverage());
    List<SharedFunction> shared = outcomes.sharedFunctions().all();
    double[] seconds = Arrays.copyOf(rows.seconds, rows.seconds.length + shared.size());
    double[] unitSeconds = Arrays.copyOf(rows.unitSeconds, seconds.length);
    for (SharedFunction function : shared) {
      Rules.Cost cost = function.rule().fact().cost();
      Row sample = function.sample();
      double own = rows.of(sample) / copies(outcomes.inventory(), sample);
      seconds[function.kernel().index()] = cost.seconds().orElse(own) * cost.times();
      unitSeconds[function.kernel().index()] = unitSeconds[sample.index()];
    }
    return new Costs(seconds, unitSeconds, rows.packing);
  }

  public static Costs of(GpuCoverage coverage) {
    Inventory inventory = coverage.inventory();
    Catalog catalog = inventory.catalog();
    if (catalog.measured().isPresent()) {
      return MeasuredCosts.of(coverage, catalog.measured().get());
    }
    double[] seconds =
        inventory.rows().stream().mapToDouble(row -> byRules(inventory, row)).toArray();
    double[] unitSeconds = new double[seconds.length];
    Arrays.fill(unitSeconds, catalog.packing().unitSeconds());
    return new Costs(seconds, unitSeconds, catalog.packing());
  }

  /** False where the seconds are only weights for packing, which no user should take for a time. */
  public boolean areMeasured() {
    return packing.timed();
  }

  public boolean knowMemory() {
    return areMeasured() && packing.unitMegabytes() > 0;
  }

  public double of(Row kernel) {
    return seconds[kernel.index()];
  }

  /** The peak memory of compiling some kernels as one unit. */
  public double megabytes(List<Row> kernels) {
    return packing.megabytes(kernels.size(), of(kernels));
  }

  Packing packing() {
    return packing;
  }

  /** The most memory that any of these kernels needs in a unit of its own; 0 if it is unknown. */
  double peakMegabytes(List<Row> kernels) {
    return knowMemory()
        ? packing.megabytes(1, kernels.stream().mapToDouble(this::of).reduce(0, Math::max))
        : 0;
  }

  /** The same costs, with each unit held to its share of the build's memory. */
  Costs within(BuildBudget budget, double peakMegabytes) {
    double share = budget.megabytesPerUnit(packing, peakMegabytes);
    double cap = Math.min(packing.maxMegabytes(), share);
    return knowMemory() ? new Costs(seconds, unitSeconds, packing.withMaxMegabytes(cap)) : this;
  }

  double of(List<Row> kernels) {
    double sum = 0;
    for (Row kernel : kernels) {
      sum += of(kernel);
    }
    return sum;
  }

  double ofUnit(List<Row> kernels) {
    return unitSeconds[kernels.get(0).index()] + of(kernels);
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

  /** A launcher inlines a second copy of its function. */
  private static int copies(Inventory inventory, Row kernel) {
    return inventory.isLauncher(kernel) ? 2 : 1;
  }

  private static double byRules(Inventory inventory, Row kernel) {
    double base = DEFAULT_SECONDS;
    double factor = copies(inventory, kernel);
    for (Rule<Rules.Cost> rule : inventory.matching(Rules::costs, kernel)) {
      base = rule.fact().seconds().orElse(base);
      factor *= rule.fact().times();
    }
    return base * factor;
  }
}
