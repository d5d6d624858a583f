package dev.kernelgen.internal.sync;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The catalog whose files an output directory holds. Another release or selection has the same
 * owner.
 *
 * @param name the built-in catalog that is used or extended, or else a command; may be empty
 * @param catalog the user's catalog file, as a path from the directory, so that it stays true when
 *     a project moves; empty where there is none
 */
public record Owner(String name, String catalog) {
  /** For a directory that only one command writes, and for one from an earlier release. */
  static final Owner UNKNOWN = new Owner("", "");

  public static Owner of(String name, Optional<Path> catalog, OutputDirectory directory) {
    return new Owner(name, catalog.map(directory::pathTo).orElse(""));
  }

  /**
   * Whether the next owner is this one again. A catalog file stands for the built-in catalog that
   * it extends, and one that is gone was renamed or moved.
   */
  boolean allows(Owner next, Path directory) {
    if (catalog.isEmpty()) {
      return name.isEmpty() || name.equals(next.name);
    } else if (next.catalog.isEmpty()) {
      return name.equals(next.name);
    }
    return catalog.equals(next.catalog) || !new File(directory.toFile(), catalog).exists();
  }

  /** The owner as a message names it. */
  String describe(Path directory) {
    return "'" + (catalog.isEmpty() ? name : directory.resolve(catalog).normalize()) + "'";
  }
}
