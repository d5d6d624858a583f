package dev.kernelgen.internal.catalog;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds where any clause of {@code when} matches and no clause of {@code unless} does. */
public record Condition(List<Clause> when, List<Clause> unless, Source source) {
  /** AND across keys, OR within a set. */
  public record Clause(
      Map<String, Set<String>> axes, Set<String> tags, Map<String, Set<String>> settings) {
    static final Clause ALWAYS = new Clause(Map.of(), Set.of(), Map.of());

    boolean matches(Point point) {
      for (Map.Entry<String, Set<String>> term : axes.entrySet()) {
        Value value = point.values().get(term.getKey());
        if (value == null || !term.getValue().contains(value.name())) {
          return false;
        }
      }
      return tags.isEmpty() || !Collections.disjoint(tags, point.tags());
    }

    boolean matches(Settings run) {
      for (Map.Entry<String, Set<String>> term : settings.entrySet()) {
        if (!term.getValue().contains(run.choice(term.getKey()))) {
          return false;
        }
      }
      return true;
    }
  }

  public boolean holds(Point point, Settings settings) {
    return any(when, point, settings) && !any(unless, point, settings);
  }

  /** Whether some settings could make this hold. */
  public boolean canHold(Point point) {
    return when.stream().anyMatch(clause -> clause.matches(point))
        && unless.stream().noneMatch(clause -> clause.settings.isEmpty() && clause.matches(point));
  }

  private static boolean any(List<Clause> clauses, Point point, Settings settings) {
    for (Clause clause : clauses) {
      if (clause.matches(point) && clause.matches(settings)) {
        return true;
      }
    }
    return false;
  }
}
