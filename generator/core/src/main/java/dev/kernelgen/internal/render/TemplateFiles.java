package dev.kernelgen.internal.render;

import dev.kernelgen.internal.catalog.Location;
import freemarker.cache.TemplateLoader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds templates for FreeMarker. A template can include the built-in ones, under {@code
 * /templates/}, and those in or below its own directory; nothing else.
 */
final class TemplateFiles implements TemplateLoader {
  private static final String BUILT_IN = "templates";

  private final Map<String, Location> roots = new HashMap<>();
  private final Map<Location, String> rootNames = new HashMap<>();
  private final Set<Path> read = new LinkedHashSet<>();

  /** The name under which FreeMarker finds a template. */
  String nameOf(Location template) {
    if (template.builtIn()) {
      return template.toString();
    }
    String root = rootNames.computeIfAbsent(template, unused -> "user" + rootNames.size());
    roots.put(root, template);
    return root + "/" + template.fileName();
  }

  /** The file behind one of FreeMarker's names. */
  Optional<Location> locate(String name) {
    String[] parts = name.split("/", 2);
    if (parts.length < 2
        || parts[1].contains("\\")
        || parts[1].contains(":")
        || parts[1].startsWith("/")) {
      return Optional.empty();
    }
    return parts[0].equals(BUILT_IN)
        ? Optional.of(new Location(Path.of(name), true))
        : Optional.ofNullable(roots.get(parts[0])).map(root -> root.sibling(parts[1]));
  }

  String read(Location file) {
    if (!file.builtIn()) {
      read.add(file.path());
    }
    return file.read();
  }

  /** The user's files that were read. */
  List<Path> userFiles() {
    return List.copyOf(read);
  }

  @Override
  public @Nullable Object findTemplateSource(String name) {
    return locate(name).orElse(null);
  }

  @Override
  public long getLastModified(Object source) {
    return 0;
  }

  @Override
  public Reader getReader(Object source, String encoding) {
    return new StringReader(read((Location) source));
  }

  @Override
  public void closeTemplateSource(Object source) {
    // A location holds nothing open.
  }
}
