package dev.kernelgen.internal.measure;

import dev.kernelgen.internal.catalog.Measurements;
import dev.kernelgen.internal.catalog.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Fits one architecture's model to its probes. A unit takes a fixed time plus that of its kernels,
 * and a kernel's time is a product with one factor for each of its values.
 *
 * <p>For a given fixed time, each factor in turn is scaled until the kernels that have it add up to
 * what was seen. The fixed time is then the one whose factors explain all probes best.
 */
final class CostFitter {
  /** One compiled probe. */
  record Observation(List<Point> kernels, CompileUsage usage) {}

  private record Factor(String axis, String value) {}

  private record Candidate(double unitSeconds, List<Double> factors, double error) {}

  private static final int FIXED_TIMES_TRIED = 50;
  private static final int ROUNDS = 60;

  /**
   * How far, as a fraction, one compile's time and one value's factor are expected to stray. Where
   * kernels are cheap beside that noise, the factors stay near 1 and don't chase it.
   */
  private static final double TIME_SPREAD = 0.07;

  private static final double FACTOR_SPREAD = 0.5;

  /** No kernel is free, and no product can recover from a factor of zero. */
  private static final double LEAST_SECONDS = 0.001;

  /** Room for kernels that were not sampled, and for what a process grows after the last look. */
  private static final double MEMORY_MARGIN = 1.1;

  private final List<Observation> probes;

  /** Factor 0 is the one that every kernel has. */
  private final Map<Factor, Integer> numbers = new HashMap<>();

  /** For each factor, the places in {@link #probeOf} of the kernels that have it. */
  private final List<List<Integer>> holders = new ArrayList<>(List.of(new ArrayList<>()));

  private final List<Integer> probeOf = new ArrayList<>();

  private CostFitter(List<Observation> probes) {
    this.probes = probes;
    for (int probe = 0; probe < probes.size(); probe++) {
      for (Point kernel : probes.get(probe).kernels) {
        holders.get(0).add(probeOf.size());
        kernel.values().forEach((axis, value) -> hold(new Factor(axis, value.name())));
        probeOf.add(probe);
      }
    }
  }

  static Measurements.Model of(List<Observation> probes) {
    return new CostFitter(probes).model();
  }

  private void hold(Factor factor) {
    int number = numbers.computeIfAbsent(factor, unused -> holders.size());
    if (number == holders.size()) {
      holders.add(new ArrayList<>());
    }
    holders.get(number).add(probeOf.size());
  }

  private Measurements.Model model() {
    double[] sorted = probes.stream().mapToDouble(one -> one.usage.seconds()).sorted().toArray();
    // Noise can put the fastest probes below the fixed time, but not half of all.
    boolean separable = probeOf.size() > probes.size();
    double most = separable ? sorted[(sorted.length - 1) / 2] : 0;
    Candidate best =
        IntStream.rangeClosed(0, FIXED_TIMES_TRIED)
            .mapToObj(step -> withFixedTime(most * step / FIXED_TIMES_TRIED))
            .min(Comparator.comparingDouble(Candidate::error))
            .orElseThrow();
    Map<String, Map<String, Double>> times = new TreeMap<>();
    numbers.forEach(
        (factor, number) ->
            times
                .computeIfAbsent(factor.axis, axis -> new TreeMap<>())
                .put(factor.value, best.factors.get(number)));
    Measurements.Model timeOnly =
        new Measurements.Model(best.unitSeconds, best.factors.get(0), times, 0, 0);
    ToDoubleFunction<Observation> size =
        probe -> probe.kernels.stream().mapToDouble(timeOnly::seconds).sum();
    double growth = steepestGrowth(size);
    double base =
        probes.stream()
            .mapToDouble(probe -> probe.usage.megabytes() - growth * size.applyAsDouble(probe))
            .reduce(1, Math::max);
    return new Measurements.Model(
        best.unitSeconds, best.factors.get(0), times, MEMORY_MARGIN * base, MEMORY_MARGIN * growth);
  }

  private Candidate withFixedTime(double fixed) {
    double[] seen = probes.stream().mapToDouble(one -> one.usage.seconds() - fixed).toArray();
    double mean = Math.max(LEAST_SECONDS, Arrays.stream(seen).sum() / probeOf.size());
    double[] factors = new double[holders.size()];
    Arrays.fill(factors, 1);
    factors[0] = mean;
    double[] ofKernel = new double[probeOf.size()];
    Arrays.fill(ofKernel, mean);
    double[] ofProbe = probes.stream().mapToDouble(one -> mean * one.kernels.size()).toArray();
    double caution = Math.pow(TIME_SPREAD * (fixed + mean) / FACTOR_SPREAD, 2) / mean;
    for (int round = 0; round < ROUNDS; round++) {
      for (int factor = factors.length - 1; factor >= 0; factor--) {
        double wanted = 0;
        double predicted = 0;
        for (int kernel : holders.get(factor)) {
          int probe = probeOf.get(kernel);
          wanted += ofKernel[kernel] / ofProbe[probe] * seen[probe];
          predicted += ofKernel[kernel];
        }
        double prior = factor == 0 ? 0 : caution;
        double scale =
            (Math.max(LEAST_SECONDS, wanted) + prior) / (predicted + prior * factors[factor]);
        factors[factor] *= scale;
        for (int kernel : holders.get(factor)) {
          ofProbe[probeOf.get(kernel)] += (scale - 1) * ofKernel[kernel];
          ofKernel[kernel] *= scale;
        }
      }
    }
    double error = 0;
    for (int probe = 0; probe < seen.length; probe++) {
      error += Math.pow((ofProbe[probe] - seen[probe]) / (fixed + ofProbe[probe]), 2);
    }
    return new Candidate(fixed, Arrays.stream(factors).boxed().toList(), error);
  }

  /**
   * The megabytes for each second of the program whose memory grows fastest. In small units, the
   * flat peak of another program often hides the one that will be highest in large ones.
   */
  private double steepestGrowth(ToDoubleFunction<Observation> size) {
    return probes.stream()
        .flatMap(probe -> probe.usage.megabytesByProgram().keySet().stream())
        .distinct()
        .mapToDouble(program -> growth(program, size))
        .reduce(0, Math::max);
  }

  /** The least-squares slope over the probes in which the program was seen. */
  private double growth(String program, ToDoubleFunction<Observation> size) {
    List<Observation> seen =
        probes.stream().filter(one -> one.usage.megabytesByProgram().containsKey(program)).toList();
    double meanSize = seen.stream().mapToDouble(size).average().orElse(0);
    double covariance = 0;
    // Start the variance at 1, so that similar sizes don't give a huge slope.
    double variance = 1;
    for (Observation probe : seen) {
      double offset = size.applyAsDouble(probe) - meanSize;
      covariance += offset * probe.usage.megabytesByProgram().getOrDefault(program, 0.0);
      variance += offset * offset;
    }
    return covariance / variance;
  }
}
