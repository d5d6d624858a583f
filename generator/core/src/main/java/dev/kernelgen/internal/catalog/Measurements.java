package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.gpu.Arch;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What {@code measure} learned of a catalog's compile costs. It names axes and values only as text,
 * so it stays usable when the catalog gains or loses some.
 *
 * @param architectures by name, such as {@code 90a}, or under {@link #DEFAULT}; never empty
 */
public record Measurements(Map<String, Model> architectures, Together together) {
  /** Stands for whatever the compiler builds when nothing names an architecture. */
  public static final String DEFAULT = "default";

  /**
   * The costs of compiling for one architecture.
   *
   * @param times what each value of each axis multiplies {@code kernelSeconds} by
   * @param megabytesPerSecond how a unit's peak memory grows with the seconds of its kernels
   */
  public record Model(
      double unitSeconds,
      double kernelSeconds,
      Map<String, Map<String, Double>> times,
      double unitMegabytes,
      double megabytesPerSecond) {
    public double seconds(Point point) {
      double seconds = kernelSeconds;
      for (Map.Entry<String, Map<String, Double>> axis : times.entrySet()) {
        AxisValue value = point.values().get(axis.getKey());
        seconds *= value == null ? 1 : axis.getValue().getOrDefault(value.name(), 1.0);
      }
      return seconds;
    }
  }

  /**
   * How a compile for several architectures differs from one compile for each. It does the host's
   * part of the work only once.
   *
   * @param hostSeconds the host's part of a unit's fixed time
   * @param hostShare the host's part of a kernel's time, from 0 to 1
   * @param parallel whether the architectures are compiled at once, so that their memory adds up
   */
  public record Together(double hostSeconds, double hostShare, boolean parallel) {
    public static final Together UNKNOWN = new Together(0, 0, false);
  }

  /**
   * The model of the nearest measured architecture for each of these. A build that names none is
   * taken to be the one that was measured.
   */
  public List<Model> modelsFor(Collection<Arch> compiled) {
    if (!compiled.isEmpty()) {
      return compiled.stream().map(this::nearest).toList();
    }
    Model unnamed = architectures.get(DEFAULT);
    return unnamed == null ? List.copyOf(architectures.values()) : List.of(unnamed);
  }

  private Model nearest(Arch wanted) {
    Comparator<Map.Entry<String, Model>> closeness =
        Comparator.comparingInt(entry -> distance(entry.getKey(), wanted));
    return Collections.min(architectures.entrySet(), closeness).getValue();
  }

  private static int distance(String name, Arch wanted) {
    if (name.equals(DEFAULT)) {
      return Integer.MAX_VALUE;
    }
    Arch measured = Arch.parse(name);
    return 2 * Math.abs(measured.sm() - wanted.sm()) + (measured.equals(wanted) ? 0 : 1);
  }
}
