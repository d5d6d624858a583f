package dev.kernelgen.internal.catalog;

/** A named fact about the rows that meet a condition. */
public record Rule<T>(String name, Condition condition, T fact, SourceLine source) {
  @Override
  public String toString() {
    return "'" + name + "' at " + source;
  }
}
