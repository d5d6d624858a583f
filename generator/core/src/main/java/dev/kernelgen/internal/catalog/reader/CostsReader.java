package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.Measurements;
import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.gpu.Arch;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a catalog's {@code packing} and {@code measured} sections. */
final class CostsReader {
  static final List<String> PACKING_KEYS =
      List.of(
          "unit-seconds",
          "max-seconds",
          "unit-megabytes",
          "megabytes-per-kernel",
          "megabytes-per-second",
          "max-megabytes",
          "other-seconds",
          "timed");

  private static final double NO_CAP = Double.POSITIVE_INFINITY;

  private CostsReader() {}

  static Packing packing(YamlFields root) {
    YamlFields section = root.section("packing");
    section.allow(PACKING_KEYS);
    boolean measured = root.node("measured").isPresent();
    return new Packing(
        section.number("unit-seconds", 1),
        section.number("max-seconds", measured ? NO_CAP : Packing.USUAL_MAX_SECONDS),
        section.number("unit-megabytes", 0),
        section.number("megabytes-per-kernel", 0),
        section.number("megabytes-per-second", 0),
        section.number("max-megabytes", measured ? NO_CAP : Packing.USUAL_MAX_MEGABYTES),
        section.number("other-seconds", 0),
        section.flag("timed"));
  }

  static Optional<Measurements> measured(YamlFields root) {
    if (root.node("measured").isEmpty()) {
      return Optional.empty();
    }
    YamlFields section = root.section("measured");
    section.allow(List.of("architectures", "together"));
    Map<String, Measurements.Model> models = new LinkedHashMap<>();
    section
        .section("architectures")
        .entries()
        .forEach(
            (name, node) ->
                root.problems()
                    .attempt(node.source(), () -> architecture(name))
                    .ifPresent(arch -> models.put(arch, model(root.of(node)))));
    if (models.isEmpty()) {
      root.problems()
          .add(section.source(), "no architecture has costs here", "run 'kernelgen measure' again");
      return Optional.empty();
    }
    return Optional.of(
        new Measurements(
            Collections.unmodifiableMap(models), together(section.section("together"))));
  }

  private static String architecture(String name) {
    return name.equals(Measurements.DEFAULT) ? name : Arch.parse(name).toString();
  }

  private static Measurements.Model model(YamlFields model) {
    model.allow(
        List.of(
            "unit-seconds", "kernel-seconds", "times", "unit-megabytes", "megabytes-per-second"));
    List.of("unit-seconds", "kernel-seconds", "unit-megabytes", "megabytes-per-second")
        .forEach(model::needOneOf);
    Map<String, Map<String, Double>> times = new LinkedHashMap<>();
    model
        .section("times")
        .entries()
        .forEach((axis, node) -> times.put(axis, numbers(model.of(node))));
    return new Measurements.Model(
        model.number("unit-seconds", 0),
        model.number("kernel-seconds", 0),
        Collections.unmodifiableMap(times),
        model.number("unit-megabytes", 0),
        model.number("megabytes-per-second", 0));
  }

  private static Map<String, Double> numbers(YamlFields values) {
    Map<String, Double> numbers = new LinkedHashMap<>();
    values.entries().keySet().forEach(value -> numbers.put(value, values.number(value, 1)));
    return Collections.unmodifiableMap(numbers);
  }

  private static Measurements.Together together(YamlFields section) {
    section.allow(List.of("host-seconds", "host-share", "parallel"));
    return new Measurements.Together(
        section.number("host-seconds", 0),
        Math.min(1, section.number("host-share", 0)),
        section.flag("parallel"));
  }
}
