package dev.kernelgen.internal.catalog;

import java.util.List;
import java.util.Optional;

/**
 * An entry of a catalog's {@code plans}: the files that hold one schedule for several group sizes.
 *
 * @param range the sizes of the calls that run it without naming it
 */
public record NamedPlans(
    String name, SourceLine source, List<Location> files, Optional<Range> range) {
  /** Both ends belong to it. */
  public record Range(long minBytes, long maxBytes) {}
}
