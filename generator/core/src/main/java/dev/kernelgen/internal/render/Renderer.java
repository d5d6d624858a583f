package dev.kernelgen.internal.render;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Condition;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.catalog.Outputs;
import dev.kernelgen.internal.catalog.Point;
import dev.kernelgen.internal.catalog.Problems;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.catalog.Source;
import dev.kernelgen.internal.kernel.Namer;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.text.Words;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Renders every file of an arrangement. */
public final class Renderer {
  private final Arrangement arrangement;
  private final TemplateData data;
  private final Templates templates = new Templates();
  private final SortedMap<String, String> files = new TreeMap<>();
  private final Set<String> foldedNames = new HashSet<>();
  private final Problems problems = new Problems();
  private final Map<String, String> faults = new LinkedHashMap<>();

  private Renderer(Arrangement arrangement) {
    this.arrangement = arrangement;
    this.data = new TemplateData(arrangement);
  }

  public static Rendered render(Arrangement arrangement) {
    return new Renderer(arrangement).render();
  }

  /** Loads FreeMarker ahead of its first use. */
  public static void load() {
    Templates.load();
  }

  private Rendered render() {
    Catalog catalog = arrangement.catalog();
    Outputs outputs = catalog.outputs();
    for (Unit unit : arrangement.units()) {
      add(unit.file(), text(outputs.unit().orElseThrow(), unit, false), unit.sample().source());
    }
    Point nowhere = new Point(Map.of(), Set.of());
    Namer namer = new Namer(catalog, nowhere, Map.of(), problems);
    for (Rule<List<Outputs.Single>> rule : outputs.singles()) {
      if (isWanted(rule.condition(), nowhere)) {
        for (Outputs.Single single : rule.fact()) {
          String text = text(single.text(), null, single.copied());
          if (single.copied() || !text.isEmpty()) {
            add(namer.fill(single.file()), text, single.file().source());
          }
        }
      }
    }
    String listing = outputs.listing().map(template -> text(template, null, false)).orElse("");
    if (!faults.isEmpty()) {
      throw new KernelgenException(faults.values().stream().distinct().collect(joining("\n")));
    }
    problems.throwIfAny();
    return new Rendered(
        Collections.unmodifiableSortedMap(files),
        listing,
        templates.files().userFiles(),
        data.asked());
  }

  /** An output's condition may name settings, or kernels of which one must be built. */
  private boolean isWanted(Condition condition, Point nowhere) {
    Settings settings = arrangement.inventory().settings();
    return condition.holds(nowhere, settings)
        || arrangement.selection().built().stream()
            .anyMatch(kernel -> condition.holds(kernel.point(), settings));
  }

  /** A template's text, or nothing once it has failed, so that all templates report at once. */
  private String text(Location template, @Nullable Unit unit, boolean copied) {
    try {
      if (faults.containsKey(template.toString())) {
        return "";
      }
      return copied
          ? templates.files().read(template)
          : templates.render(template, data.root(unit));
    } catch (KernelgenException e) {
      faults.put(template.toString(), String.valueOf(e.getMessage()));
      return "";
    }
  }

  private void add(String name, String text, Source source) {
    Namer.checkFileName(name, source, problems);
    // Some file systems ignore case, and there the second file would silently replace the first.
    if (!foldedNames.add(Words.lower(name))) {
      problems.add(source, "two files are named '" + name + "', ignoring case; rename one");
    }
    files.put(name, text);
  }
}
