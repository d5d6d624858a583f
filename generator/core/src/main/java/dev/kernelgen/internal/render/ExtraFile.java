package dev.kernelgen.internal.render;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.NamePattern;
import dev.kernelgen.internal.catalog.Outputs;
import dev.kernelgen.internal.catalog.Point;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.RuleSet;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.kernel.Holes;
import dev.kernelgen.internal.kernel.Namer;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.select.Outcomes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One file that a rule of {@code outputs} asks for.
 *
 * @param kernels the built kernels that it is about; empty for a template or a copy that is written
 *     once for the whole catalog
 */
record ExtraFile(String name, Outputs.Extra extra, List<Row> kernels) {
  /** An output's condition may name settings, or kernels of which one must be built. */
  static List<ExtraFile> of(Outcomes outcomes, Holes holes, CatalogErrors problems) {
    Settings settings = outcomes.inventory().settings();
    RuleSet<List<Outputs.Extra>> rules = holes.catalog().outputs().extras();
    Set<String> always = new HashSet<>();
    rules.matching(Point.NOWHERE, settings).forEach(rule -> always.add(rule.name()));
    Map<String, List<Row>> matches = new HashMap<>();
    if (rules.stream().anyMatch(rule -> asksForKernels(rule, holes))) {
      for (Row kernel : outcomes.built()) {
        rules
            .matching(kernel.point(), settings)
            .forEach(
                rule -> matches.computeIfAbsent(rule.name(), key -> new ArrayList<>()).add(kernel));
      }
    }
    Namer nowhere = new Namer(holes, Point.NOWHERE, Map.of(), problems);
    List<ExtraFile> files = new ArrayList<>();
    for (Rule<List<Outputs.Extra>> rule : rules) {
      List<Row> kernels = matches.getOrDefault(rule.name(), List.of());
      for (Outputs.Extra extra : rule.fact()) {
        if (isPerKernel(extra, holes)) {
          Map<String, List<Row>> byName = new LinkedHashMap<>();
          for (Row kernel : kernels) {
            String name = Namer.of(holes, kernel, problems).fill(extra.file());
            byName.computeIfAbsent(name, key -> new ArrayList<>()).add(kernel);
          }
          byName.forEach((name, some) -> files.add(new ExtraFile(name, extra, some)));
        } else if (!kernels.isEmpty() || always.contains(rule.name())) {
          files.add(new ExtraFile(nowhere.fill(extra.file()), extra, List.of()));
        }
      }
    }
    return files;
  }

  /** The kernels' lines, of which equal ones are written once. */
  String join(Outputs.Lines lines, Holes holes, CatalogErrors problems) {
    Namer first = Namer.of(holes, kernels.get(0), problems);
    List<String> all =
        kernels.stream()
            .map(kernel -> Namer.of(holes, kernel, problems).fill(lines.line()))
            .distinct()
            .toList();
    return first.fill(lines.before())
        + String.join(first.fill(lines.between()), all)
        + first.fill(lines.after());
  }

  private static boolean asksForKernels(Rule<List<Outputs.Extra>> rule, Holes holes) {
    return rule.condition().namesRows()
        || rule.fact().stream().anyMatch(extra -> isPerKernel(extra, holes));
  }

  private static boolean isPerKernel(Outputs.Extra extra, Holes holes) {
    return extra.text() instanceof Outputs.Lines
        || extra.file().holes().stream()
            .map(NamePattern.Hole::name)
            .filter(name -> !holes.catalog().vars().containsKey(name))
            .anyMatch(name -> holes.declared().contains(name) || name.equals(Namer.AXES));
  }
}
