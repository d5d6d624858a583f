package dev.kernelgen.internal.measure;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.Fixtures;
import dev.kernelgen.internal.catalog.Measurements;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.select.Outcomes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sampling and fitting, against made-up compilers whose true costs are known. */
class CostFitterTest {
  private static Outcomes outcomes;

  /** Each value multiplies a kernel's time, and each kernel strays from that product a little. */
  private static final class Truth {
    static final double UNIT_SECONDS = 6;

    final Map<Row, Double> seconds = new HashMap<>();
    final Random random;

    Truth(int seed, double kernelSeconds) {
      random = new Random(seed);
      Map<String, Double> factors = new HashMap<>();
      for (Row kernel : outcomes.built()) {
        double product = kernelSeconds * Math.exp(0.1 * random.nextGaussian());
        for (String value : kernel.label().split(" ")) {
          product *=
              factors.computeIfAbsent(value, unused -> Math.exp(0.4 * random.nextGaussian()));
        }
        seconds.put(kernel, product);
      }
    }

    double of(List<Row> kernels) {
      return kernels.stream().mapToDouble(seconds::get).sum();
    }

    /** The host compiler's flat peak hides the device compiler's in all but large units. */
    CompileUsage compile(List<Row> kernels) {
      double device = 100 + 4 * of(kernels);
      return new CompileUsage(
          (UNIT_SECONDS + of(kernels)) * (1 + 0.03 * random.nextGaussian()),
          Math.max(330, device),
          Map.of("host", 330.0, "device", device));
    }
  }

  @BeforeAll
  static void arrange(@TempDir Path directory) {
    String catalog =
        """
        extends: generic
        vars: {prefix: k, header: k.cuh, parameters: int* out}
        axes: {op: [a, b, c, d, e, f], type: [g, h, i, j, k], tile: [l, m, n, o], mask: [p, q]}
        kernels: {every: {op: all, type: all, tile: all, mask: all}}
        names: {default: {symbol: "k_{op}{type}{tile}{mask}", call: "run(out)"}}
        """;
    outcomes = Fixtures.arrange(Fixtures.catalog(directory, catalog)).outcomes();
  }

  @Test
  void aFewSamplesShowEveryValue() {
    List<Row> samples = Sampler.choose(outcomes.built(), OptionalInt.empty());

    assertThat(samples.size()).isAtMost(outcomes.built().size() / 10);
    assertThat(
            samples.stream().flatMap(k -> k.point().values().values().stream()).distinct().count())
        .isEqualTo(17);
    assertThat(Sampler.choose(outcomes.built(), OptionalInt.of(3)))
        .isEqualTo(samples.subList(0, 3));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.03, 0.5, 5, 60})
  void predictsWholeBuildsAndBoundsTheirMemory(double kernelSeconds) {
    Probes probes = Probes.of(outcomes, OptionalInt.empty());
    List<Row> all = outcomes.built();
    for (int seed = 0; seed < 10; seed++) {
      Truth truth = new Truth(seed, kernelSeconds);
      List<CostFitter.Observation> seen = new ArrayList<>();
      probes.singles().forEach(unit -> seen.add(observe(truth, unit)));
      double single = seen.stream().mapToDouble(one -> one.usage().seconds()).average().orElse(0);
      for (Unit unit : probes.ladders().get(0).stream().skip(1).toList()) {
        seen.add(observe(truth, unit));
        if (Probes.isLargeEnough(unit, seen.get(seen.size() - 1).usage().seconds(), single)) {
          break;
        }
      }

      Measurements.Model model = CostFitter.of(seen);

      double kernels = all.stream().mapToDouble(kernel -> model.seconds(kernel.point())).sum();
      for (int units : List.of(4, all.size())) {
        assertWithMessage("seed %s, %s units", seed, units)
            .that(
                (units * model.unitSeconds() + kernels)
                    / (units * Truth.UNIT_SECONDS + truth.of(all)))
            .isWithin(0.25)
            .of(1);
      }
      assertWithMessage("seed %s, memory", seed)
          .that(model.unitMegabytes() + model.megabytesPerSecond() * kernels)
          .isAtLeast(truth.compile(all).megabytes());
    }
  }

  private static CostFitter.Observation observe(Truth truth, Unit unit) {
    return new CostFitter.Observation(
        unit.kernels().stream().map(Row::point).toList(), truth.compile(unit.kernels()));
  }
}
