package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.catalog.Measurements;
import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.GpuCoverage;
import dev.kernelgen.internal.kernel.Row;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Adds the measured costs of single architectures up to those of the build's own list. */
final class MeasuredCosts {
  /** By default a unit may grow until its fixed cost is this small a part of its time. */
  private static final double UNIT_COSTS_IN_LARGEST_UNIT = 40;

  private MeasuredCosts() {}

  static Costs of(GpuCoverage coverage, Measurements measured) {
    List<Row> rows = coverage.inventory().rows();
    Measurements.Together together = measured.together();
    Map<List<Image>, List<Measurements.Model>> modelsByImages = new HashMap<>();
    double[] seconds = new double[rows.size()];
    double[] unitSeconds = new double[rows.size()];
    double unitMegabytes = 0;
    double megabytesPerSecond = 0;
    for (Row kernel : rows) {
      List<Measurements.Model> models =
          modelsByImages.computeIfAbsent(
              coverage.images(kernel),
              images ->
                  measured.modelsFor(images.stream().map(Image::compiledAs).distinct().toList()));
      DoubleSummaryStatistics own = over(models, model -> model.seconds(kernel.point()));
      DoubleSummaryStatistics fixed = over(models, Measurements.Model::unitSeconds);
      int repeats = models.size() - 1;
      double total = own.getSum() - repeats * together.hostShare() * own.getAverage();
      seconds[kernel.index()] = total;
      unitSeconds[kernel.index()] =
          fixed.getSum() - repeats * Math.min(together.hostSeconds(), fixed.getMin());

      // Packing has one line for memory, so it takes the one that no kernel lies above.
      double growth =
          peak(models, together, m -> m.megabytesPerSecond() * m.seconds(kernel.point()));
      unitMegabytes =
          Math.max(unitMegabytes, peak(models, together, Measurements.Model::unitMegabytes));
      megabytesPerSecond = Math.max(megabytesPerSecond, total > 0 ? growth / total : 0);
    }
    Packing given = coverage.inventory().catalog().packing();
    double fixed = Arrays.stream(unitSeconds).max().orElse(0);
    double maxSeconds =
        Double.isFinite(given.maxSeconds())
            ? given.maxSeconds()
            : Math.max(Packing.USUAL_MAX_SECONDS, UNIT_COSTS_IN_LARGEST_UNIT * fixed);
    return new Costs(
        seconds,
        unitSeconds,
        new Packing(
            fixed,
            maxSeconds,
            unitMegabytes,
            0,
            megabytesPerSecond,
            given.maxMegabytes(),
            given.otherSeconds(),
            true));
  }

  private static double peak(
      List<Measurements.Model> models,
      Measurements.Together together,
      ToDoubleFunction<Measurements.Model> megabytes) {
    DoubleSummaryStatistics each = over(models, megabytes);
    return together.parallel() ? each.getSum() : each.getMax();
  }

  private static DoubleSummaryStatistics over(
      List<Measurements.Model> models, ToDoubleFunction<Measurements.Model> figure) {
    return models.stream().mapToDouble(figure).summaryStatistics();
  }
}
