package dev.kernelgen.internal.catalog;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Says which rows a rule applies to: those that match a clause of {@code when} and none of {@code
 * unless}.
 */
public record Condition(List<Clause> when, List<Clause> unless, SourceLine source) {
  /** The key of a clause's tags. No axis can have this name. */
  public static final String TAG = "_tag";

  /**
   * One matcher, such as {@code {type: [f16, bf16], build: make}}. Every key must match, and a key
   * matches through any of its words.
   *
   * @param terms the values allowed on each axis, and the tags allowed under {@link #TAG}
   * @param settings the choices allowed for each of the run's settings
   */
  public record Clause(Map<String, Set<String>> terms, Map<String, Set<String>> settings) {
    public static final Clause ALWAYS = new Clause(Map.of(), Map.of());

    boolean matches(Point point) {
      for (Map.Entry<String, Set<String>> term : terms.entrySet()) {
        if (Collections.disjoint(term.getValue(), wordsOf(point, term.getKey()))) {
          return false;
        }
      }
      return true;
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

  /** What a point has for one key of a clause. */
  static Collection<String> wordsOf(Point point, String key) {
    if (key.equals(TAG)) {
      return point.tags();
    }
    AxisValue value = point.values().get(key);
    return value == null ? List.of() : List.of(value.name());
  }

  public boolean holds(Point point, Settings settings) {
    return any(when, point, settings) && !any(unless, point, settings);
  }

  /** Whether some settings could make this hold. */
  public boolean canHold(Point point) {
    return when.stream().anyMatch(clause -> clause.matches(point))
        && unless.stream().noneMatch(clause -> clause.settings.isEmpty() && clause.matches(point));
  }

  /** Whether it asks anything of a row, rather than only of the settings. */
  public boolean namesRows() {
    return when.stream().anyMatch(clause -> !clause.terms.isEmpty());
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
