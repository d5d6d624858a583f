package dev.kernelgen.internal.catalog;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A catalog's templates, and the files besides those of kernels that it asks for.
 *
 * @param unit renders each file of kernels
 * @param shared renders each file of shared functions
 * @param listing renders standard output
 */
public record Outputs(
    Optional<Location> unit,
    Optional<Location> shared,
    Optional<Location> listing,
    RuleSet<List<Extra>> extras) {
  /**
   * A file besides the units. If its name has a hole for an axis or a kernel's name, there is one
   * such file for each name that the kernels give.
   *
   * @param compile whether the build compiles it
   */
  public record Extra(NamePattern file, Text text, boolean compile) {
    public Stream<NamePattern> patterns() {
      return text instanceof Lines lines
          ? Stream.of(file, lines.before, lines.line, lines.between, lines.after)
          : Stream.of(file);
    }
  }

  /** Where an extra file's text comes from. */
  public sealed interface Text {}

  /** A template to render. */
  public record Template(Location location) implements Text {}

  /** A file to take as it is. */
  public record Copy(Location location) implements Text {}

  /** A line for each kernel, and the text around and between the lines. */
  public record Lines(NamePattern before, NamePattern line, NamePattern between, NamePattern after)
      implements Text {}
}
