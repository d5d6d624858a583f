package dev.kernelgen.internal.catalog;

/**
 * One named entry of a catalog's section: a fact, such as a guard, about the rows that meet a
 * condition.
 */
public record Rule<T>(String name, Condition condition, T fact, SourceLine source) {
  @Override
  public String toString() {
    return "'" + name + "' at " + source;
  }
}
