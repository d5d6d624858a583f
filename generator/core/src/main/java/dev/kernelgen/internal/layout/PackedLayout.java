package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.Compilation;
import dev.kernelgen.internal.kernel.FileNames;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.kernel.SharedFunction;
import dev.kernelgen.internal.select.Outcomes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Merges and splits units by cost.
 *
 * <p>The whole catalog is first dealt into bins of equal cost, a multiple of the job count. The
 * bins are the middle of a binary tree: neighbours merge above them and each halves below. A
 * selection only decides where that tree is cut, and never moves a kernel to another branch, so a
 * small change to the selection disturbs few units.
 */
public final class PackedLayout {
  /** A finer cut must promise this much less time, so that the choice rarely flips. */
  private static final double WORTH_SPLITTING = 0.95;

  private static final int CUTS_TRIED = 8;

  /** The kernels that may share a unit. */
  private record Group(String name, String extension, List<Image> targets, List<Row> kernels) {
    /** Kernels of one name fall into several groups if they are compiled differently. */
    Group namedApart(Set<String> taken) {
      String free = name;
      for (int number = 2; !taken.add(free + extension); number++) {
        free = name + "_" + number;
      }
      return new Group(free, extension, targets, kernels);
    }
  }

  private record Tree(Group group, List<List<Row>> bins) {}

  private record Branch(String name, List<Row> kernels) {}

  private final Outcomes outcomes;
  private final Costs costs;
  private final int jobs;
  private final Packing packing;

  private PackedLayout(Outcomes outcomes, Costs costs, int jobs) {
    this.outcomes = outcomes;
    this.costs = costs;
    this.jobs = jobs;
    this.packing = costs.packing();
  }

  /**
   * The units, slowest first, which is the order to start them in.
   *
   * @param floor seconds that the build waits for something else anyway
   */
  public static List<Unit> of(Outcomes outcomes, Costs costs, int jobs, double floor) {
    return new PackedLayout(outcomes, costs, jobs).pack(floor);
  }

  /** The kernels that are built, in sets that may share a unit. */
  public static List<List<Row>> mergeable(Outcomes outcomes) {
    return groups(outcomes).stream()
        .map(group -> group.kernels.stream().filter(outcomes::isBuilt).toList())
        .filter(kernels -> !kernels.isEmpty())
        .filter(kernels -> outcomes.sharedFunctions().behind(kernels.get(0)).isEmpty())
        .toList();
  }

  /** A unit that no build has, for timing some mergeable kernels. Its name has a suffix. */
  public static Unit trial(Outcomes outcomes, String suffix, List<Row> kernels) {
    Group group = emptyGroupOf(outcomes, kernels.get(0));
    return unit(group, group.name + suffix, kernels, unmeasured -> 0);
  }

  private List<Unit> pack(double floor) {
    List<Tree> trees = trees(groups(outcomes));
    double limit =
        trees.stream()
            .flatMap(tree -> tree.bins.stream())
            .mapToDouble(costs::of)
            .reduce(floor, Math::max);
    List<Unit> best = cut(trees, limit);
    // With several units for each job, a finer cut only adds their fixed costs.
    for (int i = 1; i < CUTS_TRIED && best.size() < 4 * jobs; i++) {
      limit = Math.max(floor, limit / Math.sqrt(2));
      List<Unit> finer = cut(trees, limit);
      if (price(finer) < WORTH_SPLITTING * price(best)) {
        best = finer;
      }
    }
    return best.stream().sorted(Comparator.comparingDouble(unit -> -unit.seconds())).toList();
  }

  /** Counts CPU time beside wall time, since the rest of the build wants the same cores. */
  private double price(List<Unit> units) {
    return Costs.wallSeconds(units, jobs) + Costs.cpuSeconds(units) / jobs;
  }

  private static List<Group> groups(Outcomes outcomes) {
    Inventory inventory = outcomes.inventory();
    record Key(
        String name, String extension, String before, Compilation compilation, boolean shared) {}
    Map<Key, Group> groups = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    Stream<Row> rows =
        inventory.rows().stream()
            .filter(row -> row.exclusion().isEmpty() && inventory.isPrimary(row))
            .filter(outcomes.coverage()::usable);
    Stream<Row> shared =
        outcomes.sharedFunctions().all().stream()
            .map(SharedFunction::kernel)
            .filter(outcomes::isBuilt);
    for (Row kernel : Stream.concat(rows, shared).toList()) {
      Group fresh = emptyGroupOf(outcomes, kernel);
      Key key =
          new Key(
              fresh.name,
              fresh.extension,
              kernel.name(Row.BEFORE),
              outcomes.coverage().compilation(kernel),
              outcomes.sharedFunctions().behind(kernel).isPresent());
      groups.computeIfAbsent(key, unused -> fresh.namedApart(taken)).kernels.add(kernel);
    }
    return List.copyOf(groups.values());
  }

  private static Group emptyGroupOf(Outcomes outcomes, Row kernel) {
    List<Image> targets = outcomes.coverage().fitted(kernel).orElse(List.of());
    String name = kernel.names().getOrDefault(Row.GROUP, "kernels");
    for (Image image : targets) {
      if (!image.ptx() || !targets.contains(Image.machineCode(image.code()))) {
        name = name + "_" + image.code();
      }
    }
    String extension = FileNames.extension(kernel.name(Row.FILE));
    return new Group(name, extension, targets, new ArrayList<>());
  }

  /** Shares the bins out among the groups, always to the one whose bins are fullest. */
  private List<Tree> trees(List<Group> groups) {
    double[] totals = groups.stream().mapToDouble(group -> costs.of(group.kernels)).toArray();
    double rounds = Math.max(1, Math.ceil(packing.load(0, Arrays.stream(totals).sum()) / jobs));
    int[] bins = new int[groups.size()];
    Arrays.fill(bins, 1);
    PriorityQueue<Integer> fullest =
        new PriorityQueue<>(
            Comparator.comparingDouble((Integer g) -> -totals[g] / bins[g]).thenComparing(g -> g));
    IntStream.range(0, groups.size()).forEach(fullest::add);
    for (int dealt = groups.size(); !fullest.isEmpty(); ) {
      int g = fullest.remove();
      boolean needsMore =
          dealt < rounds * jobs || packing.load(groups.get(g).kernels.size(), totals[g]) > bins[g];
      if (needsMore && bins[g] < groups.get(g).kernels.size()) {
        bins[g]++;
        dealt++;
        fullest.add(g);
      }
    }
    return IntStream.range(0, groups.size())
        .mapToObj(g -> new Tree(groups.get(g), deal(groups.get(g).kernels, bins[g])))
        .toList();
  }

  /** Deals kernels into bins, slowest first and each to the emptiest bin. */
  private List<List<Row>> deal(List<Row> kernels, int count) {
    List<List<Row>> bins = Stream.<List<Row>>generate(ArrayList::new).limit(count).toList();
    double[] loads = new double[count];
    PriorityQueue<Integer> emptiest =
        new PriorityQueue<>(
            Comparator.comparingDouble((Integer b) -> loads[b])
                .thenComparingInt(b -> bins.get(b).size())
                .thenComparing(b -> b));
    IntStream.range(0, count).forEach(emptiest::add);
    for (Row kernel :
        kernels.stream().sorted(Comparator.comparingDouble(k -> -costs.of(k))).toList()) {
      int b = emptiest.remove();
      bins.get(b).add(kernel);
      loads[b] += costs.of(kernel);
      emptiest.add(b);
    }
    return bins;
  }

  private List<Unit> cut(List<Tree> trees, double limit) {
    List<Unit> units = new ArrayList<>();
    for (Tree tree : trees) {
      List<Branch> branches = new ArrayList<>();
      split(tree.bins, 0, "", limit, branches);
      joinNeighbours(branches, limit).forEach(branch -> units.add(unit(tree.group, branch)));
    }
    return units;
  }

  /**
   * Takes a branch whole if it fits, and otherwise tries its halves.
   *
   * @param first the number of the branch's first bin
   * @param halves the way down from that bin, a letter for each halving
   */
  private void split(
      List<List<Row>> bins, int first, String halves, double limit, List<Branch> branches) {
    List<Row> kept = bins.stream().flatMap(List::stream).filter(outcomes::isBuilt).toList();
    if (kept.isEmpty()) {
      return;
    }
    if (kept.size() == 1 || fits(kept, limit)) {
      branches.add(new Branch(first + halves, kept));
    } else if (bins.size() > 1) {
      int middle = bins.size() / 2;
      split(bins.subList(0, middle), first, "", limit, branches);
      split(bins.subList(middle, bins.size()), first + middle, "", limit, branches);
    } else {
      List<List<Row>> two = deal(bins.get(0), 2);
      split(two.subList(0, 1), first, halves + "a", limit, branches);
      split(two.subList(1, 2), first, halves + "b", limit, branches);
    }
  }

  /** Splitting leaves scraps beside dear kernels, and each would pay a unit's fixed cost. */
  private List<Branch> joinNeighbours(List<Branch> branches, double limit) {
    Deque<Branch> joined = new ArrayDeque<>();
    for (Branch next : branches) {
      List<Row> both = new ArrayList<>(joined.isEmpty() ? List.of() : joined.getLast().kernels);
      both.addAll(next.kernels);
      joined.add(
          !joined.isEmpty() && fits(both, limit)
              ? new Branch(joined.removeLast().name, both)
              : next);
    }
    return List.copyOf(joined);
  }

  private boolean fits(List<Row> kernels, double limit) {
    double seconds = costs.of(kernels);
    return seconds <= limit && packing.load(kernels.size(), seconds) <= 1;
  }

  private Unit unit(Group group, Branch branch) {
    String stem = group.name + "_part" + branch.name;
    return unit(group, stem, branch.kernels, costs::ofUnit);
  }

  private static Unit unit(
      Group group, String stem, List<Row> kernels, ToDoubleFunction<List<Row>> seconds) {
    List<Row> ordered = kernels.stream().sorted(Comparator.comparingInt(Row::index)).toList();
    return new Unit(
        stem + group.extension,
        ordered,
        ordered.get(0),
        group.targets,
        seconds.applyAsDouble(ordered));
  }
}
