package dev.kernelgen.internal.catalog;

/**
 * A line of a catalog.
 *
 * @param inherited the line is in a built-in catalog that another extends. It may name what the
 *     other removed, so it is no error when it matches nothing.
 */
public record SourceLine(Location file, int line, boolean inherited) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
