package dev.kernelgen.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The catalog whose files an output directory holds. Another release or selection has the same
 * owner.
 *
 * @param name the built-in catalog that is used or extended, or else a command; may be empty
 * @param catalog the user's catalog file, as a path from the directory, so that it stays true when
 *     a project moves; empty where there is none
 * @param traits a checksum of what tells that file from other catalogs, wherever it lies
 */
public record Owner(String name, String catalog, String traits) {
  /** For a directory that only one command writes, and for one from an earlier release. */
  static final Owner UNKNOWN = named("");

  /** An owner that has no catalog file. */
  public static Owner named(String name) {
    return new Owner(name, "", "");
  }

  public static Owner of(
      String name, Optional<Path> catalog, List<String> traits, OutputDirectory directory) {
    String checksum = Manifest.checksum((name + traits).getBytes(UTF_8));
    return catalog
        .map(file -> new Owner(name, directory.pathTo(file), checksum))
        .orElse(named(name));
  }

  /**
   * Whether the next owner is this one again. A catalog file stands for the built-in catalog that
   * it extends. If the path leads nowhere, the file or the directory has moved, and only its traits
   * can show which catalog it is.
   */
  boolean allows(Owner next, Path directory) {
    if (catalog.isEmpty()) {
      return name.isEmpty() || name.equals(next.name);
    } else if (next.catalog.isEmpty()) {
      return name.equals(next.name);
    }
    return catalog.equals(next.catalog)
        || (traits.equals(next.traits) && !new File(directory.toFile(), catalog).exists());
  }

  /** The owner as a message names it. */
  String describe(Path directory) {
    return "'" + (catalog.isEmpty() ? name : directory.resolve(catalog).normalize()) + "'";
  }
}
