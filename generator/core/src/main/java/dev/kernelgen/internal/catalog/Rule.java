package dev.kernelgen.internal.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A named fact about the kernels that meet a condition. */
public record Rule<T>(String name, Condition condition, T fact, Source source) {
  public static <T> List<Rule<T>> matching(List<Rule<T>> rules, Point point, Settings settings) {
    List<Rule<T>> found = new ArrayList<>();
    for (Rule<T> rule : rules) {
      if (rule.condition.holds(point, settings)) {
        found.add(rule);
      }
    }
    return found;
  }

  /** The last match, so that an extending catalog's rules win. */
  public static <T> Optional<Rule<T>> last(List<Rule<T>> rules, Point point, Settings settings) {
    return matching(rules, point, settings).stream().reduce((earlier, later) -> later);
  }

  @Override
  public String toString() {
    return "'" + name + "' at " + source;
  }
}
