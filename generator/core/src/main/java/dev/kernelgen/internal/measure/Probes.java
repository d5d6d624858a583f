package dev.kernelgen.internal.measure;

import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.layout.PackedLayout;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.select.Outcomes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The test files that {@code measure} may compile. Single kernels show what each value costs. Files
 * of more and more kernels show the fixed cost of a file, and how memory grows.
 *
 * @param ladders for each list of architectures, units that start with one of the singles and grow
 */
record Probes(List<Unit> singles, List<List<Unit>> ladders) {
  static final int GROWTH = 3;

  private static final int ENOUGH_KERNELS = 6;
  private static final double ENOUGH_GROWTH = 1.8;
  private static final int LARGEST = 1500;

  static Probes of(Outcomes outcomes, OptionalInt samples) {
    Set<Row> sampled = new LinkedHashSet<>(Sampler.choose(outcomes.built(), samples));
    List<List<Unit>> ladders = new ArrayList<>();
    for (List<Row> group : largestGroups(outcomes)) {
      // Kernels whose time alone is known come first, since only they reveal the fixed cost.
      List<Row> order = new ArrayList<>(Sampler.shuffled(group));
      order.sort((a, b) -> Boolean.compare(sampled.contains(b), sampled.contains(a)));
      List<Unit> ladder = new ArrayList<>(List.of(unit(outcomes, order.subList(0, 1))));
      for (int size = 2, last = 1; last < order.size() && size <= LARGEST; size *= GROWTH) {
        last = Math.min(size, order.size());
        ladder.add(unit(outcomes, order.subList(0, last)));
      }
      sampled.add(order.get(0));
      ladders.add(List.copyOf(ladder));
    }
    return new Probes(
        sampled.stream().map(kernel -> unit(outcomes, List.of(kernel))).toList(),
        List.copyOf(ladders));
  }

  /** Whether both a unit's kernels and the fixed costs that it saves stand out from the noise. */
  static boolean isLargeEnough(Unit unit, double seconds, double secondsOfSingle) {
    return unit.kernels().size() >= ENOUGH_KERNELS && seconds >= ENOUGH_GROWTH * secondsOfSingle;
  }

  List<Unit> all() {
    return Stream.concat(singles.stream(), ladders.stream().flatMap(List::stream))
        .distinct()
        .toList();
  }

  /** For each list of architectures, the most kernels that have it and may share a unit. */
  private static List<List<Row>> largestGroups(Outcomes outcomes) {
    Map<List<Image>, List<Row>> largest = new LinkedHashMap<>();
    for (List<Row> group : PackedLayout.mergeable(outcomes)) {
      largest.merge(
          outcomes.coverage().images(group.get(0)), group, (a, b) -> b.size() > a.size() ? b : a);
    }
    return List.copyOf(largest.values());
  }

  private static Unit unit(Outcomes outcomes, List<Row> kernels) {
    return PackedLayout.trial(
        outcomes, "_probe" + kernels.get(0).index() + "x" + kernels.size(), kernels);
  }
}
