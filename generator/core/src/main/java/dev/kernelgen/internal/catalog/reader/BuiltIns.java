package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.catalog.Variables;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The catalogs packed into the jar, as {@code templates/catalogs.yaml} lists them. */
public final class BuiltIns {
  /**
   * One built-in catalog.
   *
   * @param releases the file of each release, oldest first; empty where the catalog has none
   * @param variables those that a base reads
   */
  public record Entry(
      String name,
      String description,
      boolean base,
      Location file,
      Map<String, Location> releases,
      Map<String, Variables.Kind> variables) {
    public Location at(String release) {
      if (releases.isEmpty()) {
        return file;
      }
      Location found = releases.get(release);
      if (found == null) {
        throw Fail.because(
            "unknown release '" + release + "'", Words.suggest(release, releases.keySet()));
      }
      return found;
    }
  }

  private static final Map<String, Entry> ENTRIES = readIndex();

  private BuiltIns() {}

  public static Map<String, Entry> all() {
    return ENTRIES;
  }

  public static Optional<Entry> find(String name) {
    return Optional.ofNullable(ENTRIES.get(Words.lower(name)));
  }

  /** False for a catalog that is only a base for users' own, and for any other name. */
  public static boolean hasKernels(String name) {
    return find(name).filter(entry -> !entry.base()).isPresent();
  }

  static Map<String, Variables.Kind> variablesOf(String name) {
    return find(name).map(Entry::variables).orElse(Map.of());
  }

  private static Map<String, Variables.Kind> variables(YamlFields section) {
    Map<String, Variables.Kind> kinds = new LinkedHashMap<>();
    for (String name : section.entries().keySet()) {
      section
          .parsed(name, text -> Words.parse(Variables.Kind.class, "kind", text))
          .ifPresent(kind -> kinds.put(name, kind));
    }
    return Collections.unmodifiableMap(kinds);
  }

  private static Map<String, Entry> readIndex() {
    Location index = new Location(Path.of("templates/catalogs.yaml"), true);
    CatalogErrors problems = new CatalogErrors();
    YamlFields root =
        new YamlFields(YamlReader.read(index, index.read(), false, problems), problems);
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (String name : root.entries().keySet()) {
      YamlFields entry = root.section(name);
      Map<String, Location> releases = new LinkedHashMap<>();
      entry
          .section("releases")
          .entries()
          .forEach((release, node) -> releases.put(release, entry.location(node).orElseThrow()));
      Location file = entry.node("file").flatMap(entry::location).orElse(index);
      entries.put(
          name,
          new Entry(
              name,
              entry.text("description").orElse(""),
              entry.flag("base"),
              file,
              Collections.unmodifiableMap(releases),
              variables(entry.section("variables"))));
    }
    problems.throwIfAny();
    return Collections.unmodifiableMap(entries);
  }
}
