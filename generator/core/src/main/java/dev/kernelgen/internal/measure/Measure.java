package dev.kernelgen.internal.measure;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.kernelgen.internal.catalog.Measurements;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.BuildBudget;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.measure.ProbeRunner.Trial;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.sync.Owner;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Progress;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The {@code measure} command: compiles probes, fits a model to them, and writes it. */
public final class Measure {
  /** Two architectures that need this many times the memory of either ran at the same time. */
  private static final double MEMORY_OF_PARALLEL = 1.3;

  private static final Owner OWNER = Owner.named("kernelgen measure");

  /** Holds what the compiler writes, whose names we can't list beforehand. */
  private static final String SCRATCH = ".kernelgen-compiles";

  private final Arrangement arrangement;
  private final Probes probes;
  private final BuildBudget budget;
  private final ProbeRunner runner;

  private Measure(Arrangement arrangement, Probes probes, BuildBudget budget, ProbeRunner runner) {
    this.arrangement = arrangement;
    this.probes = probes;
    this.budget = budget;
    this.runner = runner;
  }

  /**
   * Measures the kernels that an arrangement builds, and writes their costs to a file.
   *
   * @return notes for the user
   */
  public static List<String> into(
      Path costs,
      Arrangement arrangement,
      CompileCommand compiler,
      int samples,
      BuildBudget budget,
      Progress progress) {
    if (samples < 0) {
      throw Fail.at("--samples", samples + " is negative", "give a number of kernels");
    }
    CostsFile file = CostsFile.at(costs, arrangement.catalog().origin());
    if (arrangement.outcomes().built().isEmpty()) {
      throw Fail.at(arrangement.catalog().origin(), "no kernel is built", "widen --arch");
    }
    Path work = file.workDirectory();
    Probes probes =
        Probes.of(
            arrangement.outcomes(), samples == 0 ? OptionalInt.empty() : OptionalInt.of(samples));
    // The probes are written beside all that a build has, since they may include any of it.
    List<Unit> units = Stream.concat(arrangement.units().stream(), probes.all().stream()).toList();
    SortedMap<String, String> files = Renderer.render(arrangement.withUnits(units)).files();
    // As the build glue does, this finds generated headers and those beside the catalog.
    Stream<Path> besideCatalog =
        arrangement.catalog().origin().files().stream().limit(1).map(at -> at.resolveSibling("."));
    List<String> includes =
        Stream.concat(Stream.of(work), besideCatalog).map(path -> "-I" + path).toList();
    OutputDirectory directory = new OutputDirectory(work);
    Path scratch = work.resolve(SCRATCH);
    ProbeRunner runner =
        directory.whileLocked(
            () -> progress.show("waiting for another run that measures " + costs),
            () -> {
              directory.sync(OutputDirectory.encode(files), OWNER, Optional.empty(), "");
              ProbeRunner used =
                  new ProbeRunner(compiler.with(includes), work, scratch, budget, progress);
              file.write(new Measure(arrangement, probes, budget, used).measure());
              Io.deleteTree(scratch);
              directory.remove();
              return used;
            });
    String summary =
        "measured "
            + probes.singles().size()
            + " of "
            + Words.count(arrangement.outcomes().built().size(), "kernel")
            + " in "
            + Words.count(runner.results().size(), "compile")
            + ", which took "
            + Math.round(
                runner.results().values().stream().mapToDouble(CompileUsage::seconds).sum())
            + " s of CPU; wrote "
            + costs;
    return Stream.concat(Stream.of(summary), file.advice(arrangement.catalog().origin()).stream())
        .toList();
  }

  private Measurements measure() {
    runner.run(probes.singles().stream().flatMap(this::forEachArchitecture).toList());
    List<Unit> largest = probes.ladders().stream().map(this::climb).toList();
    Map<String, Measurements.Model> models = new LinkedHashMap<>();
    runner.results().keySet().stream()
        // The order in which compiles ended must not show in the result.
        .sorted(Comparator.comparing((Trial trial) -> trial.probe().file()))
        .collect(groupingBy(Measure::nameOf, TreeMap::new, mapping(this::observation, toList())))
        .forEach((name, observations) -> models.put(name, CostFitter.of(observations)));
    for (int i = 0; i < largest.size(); i++) {
      if (forEachArchitecture(largest.get(i)).count() > 1) {
        return new Measurements(
            models, together(probes.ladders().get(i).get(0), largest.get(i), models));
      }
    }
    return new Measurements(models, Measurements.Together.UNKNOWN);
  }

  /** Compiles larger and larger units until their kernels dominate, and gives the last. */
  private Unit climb(List<Unit> ladder) {
    double single = mean(probes.singles().stream().flatMap(this::forEachArchitecture).toList());
    for (Unit unit : ladder.subList(1, ladder.size())) {
      List<Trial> trials = forEachArchitecture(unit).toList();
      runner.run(trials);
      double next =
          Probes.GROWTH
              * trials.stream().mapToDouble(t -> runner.usage(t).megabytes()).max().orElse(0);
      if (Probes.isLargeEnough(unit, mean(trials), single)
          || next > budget.megabytes().orElse(next)) {
        return unit;
      }
    }
    return ladder.get(ladder.size() - 1);
  }

  /** Compiles a small and a large unit for two architectures at once, to see what they share. */
  private Measurements.Together together(
      Unit small, Unit large, Map<String, Measurements.Model> models) {
    runner.run(List.of(forBoth(small), forBoth(large)));
    double fixed =
        firstTwo(small).stream()
            .mapToDouble(trial -> Objects.requireNonNull(models.get(nameOf(trial))).unitSeconds())
            .average()
            .orElse(0);
    double extra = mean(firstTwo(large)) - mean(firstTwo(small));
    double share =
        extra > 0 ? Math.min(0.9, Math.max(0, (saved(large) - saved(small)) / extra)) : 0;
    double hostSeconds = saved(small) - share * Math.max(0, mean(firstTwo(small)) - fixed);
    double apart =
        firstTwo(large).stream().mapToDouble(t -> runner.usage(t).megabytes()).max().orElse(0);
    return new Measurements.Together(
        Math.max(0, hostSeconds),
        share,
        runner.usage(forBoth(large)).megabytes() > MEMORY_OF_PARALLEL * apart);
  }

  /** The seconds that compiling for two architectures at once saves. */
  private double saved(Unit unit) {
    return 2 * mean(firstTwo(unit)) - runner.usage(forBoth(unit)).seconds();
  }

  private List<Trial> firstTwo(Unit unit) {
    return forEachArchitecture(unit).limit(2).toList();
  }

  private Trial forBoth(Unit unit) {
    return trial(unit, firstTwo(unit).stream().flatMap(t -> t.images().stream()).toList());
  }

  private Stream<Trial> forEachArchitecture(Unit unit) {
    Collection<List<Image>> byArchitecture =
        arrangement.outcomes().coverage().images(unit.sample()).stream()
            .collect(groupingBy(Image::compiledAs, TreeMap::new, toList()))
            .values();
    return byArchitecture.isEmpty()
        ? Stream.of(trial(unit, List.of()))
        : byArchitecture.stream().map(images -> trial(unit, images));
  }

  private Trial trial(Unit unit, List<Image> images) {
    return new Trial(
        unit, images, arrangement.outcomes().coverage().compilation(unit.sample()).flags());
  }

  private double mean(List<Trial> trials) {
    return trials.stream().mapToDouble(trial -> runner.usage(trial).seconds()).average().orElse(0);
  }

  private CostFitter.Observation observation(Trial trial) {
    return new CostFitter.Observation(
        trial.probe().kernels().stream().map(Row::point).toList(), runner.usage(trial));
  }

  private static String nameOf(Trial trial) {
    return trial.images().isEmpty() ? Measurements.DEFAULT : trial.architectures();
  }
}
