package dev.kernelgen.internal.catalog;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of one section in order, indexed so that a row finds its own without trying all. */
public final class RuleSet<T> extends AbstractList<Rule<T>> {
  /** The clauses under every rule's {@code when}, or those under every {@code unless}. */
  private static final class Clauses {
    private final List<Condition.Clause> clauses = new ArrayList<>();
    private final List<Integer> owners = new ArrayList<>();
    private final TermIndex index;

    Clauses(List<? extends Rule<?>> rules, Function<Condition, List<Condition.Clause>> side) {
      for (int i = 0; i < rules.size(); i++) {
        for (Condition.Clause clause : side.apply(rules.get(i).condition())) {
          clauses.add(clause);
          owners.add(i);
        }
      }
      index = new TermIndex(clauses.stream().map(Condition.Clause::terms).toList());
    }

    /** The numbers of the rules that have a clause which matches these words and passes a test. */
    BitSet owners(
        Function<String, @Nullable Collection<String>> words, Predicate<Condition.Clause> test) {
      BitSet matching = index.matching(words);
      BitSet found = new BitSet();
      for (int i = matching.nextSetBit(0); i >= 0; i = matching.nextSetBit(i + 1)) {
        if (test.test(clauses.get(i))) {
          found.set(owners.get(i));
        }
      }
      return found;
    }
  }

  private final List<Rule<T>> rules;
  private final Clauses when;
  private final Clauses unless;

  public RuleSet(List<Rule<T>> rules) {
    this.rules = List.copyOf(rules);
    this.when = new Clauses(rules, Condition::when);
    this.unless = new Clauses(rules, Condition::unless);
  }

  @Override
  public Rule<T> get(int position) {
    return rules.get(position);
  }

  @Override
  public int size() {
    return rules.size();
  }

  /** The rules that apply to a point, in the catalog's order. */
  public List<Rule<T>> matching(Point point, Settings settings) {
    if (rules.isEmpty()) {
      return List.of();
    }
    Predicate<Condition.Clause> chosen = clause -> clause.matches(settings);
    return numbered(matching(point, chosen, chosen));
  }

  /** Whether no rule tells two settings apart. */
  public boolean treatsAlike(Settings one, Settings other) {
    return Stream.concat(when.clauses.stream(), unless.clauses.stream())
        .allMatch(clause -> clause.matches(one) == clause.matches(other));
  }

  /** The last rule that applies, so that an extending catalog's rules win. */
  public Optional<Rule<T>> last(Point point, Settings settings) {
    List<Rule<T>> found = matching(point, settings);
    return found.isEmpty() ? Optional.empty() : Optional.of(found.get(found.size() - 1));
  }

  /** The rules that may apply to a point whose tags are not known yet, in order. */
  public List<Rule<T>> candidates(Point untagged) {
    if (rules.isEmpty()) {
      return List.of();
    }
    return numbered(
        when.owners(
            key -> key.equals(Condition.TAG) ? null : Condition.wordsOf(untagged, key),
            clause -> true));
  }

  /** The user's own rules that apply to none of these points, under any settings. */
  public List<Rule<T>> idle(List<Point> points) {
    BitSet idle = new BitSet();
    for (int i = 0; i < rules.size(); i++) {
      idle.set(i, !rules.get(i).condition().source().inherited());
    }
    for (int at = 0; at < points.size() && !idle.isEmpty(); at++) {
      idle.andNot(matching(points.get(at), clause -> true, clause -> clause.settings().isEmpty()));
    }
    return numbered(idle);
  }

  private BitSet matching(
      Point point, Predicate<Condition.Clause> counts, Predicate<Condition.Clause> rulesOut) {
    Function<String, @Nullable Collection<String>> words = key -> Condition.wordsOf(point, key);
    BitSet found = when.owners(words, counts);
    if (!unless.clauses.isEmpty()) {
      found.andNot(unless.owners(words, rulesOut));
    }
    return found;
  }

  private List<Rule<T>> numbered(BitSet numbers) {
    List<Rule<T>> found = new ArrayList<>(numbers.cardinality());
    for (int i = numbers.nextSetBit(0); i >= 0; i = numbers.nextSetBit(i + 1)) {
      found.add(rules.get(i));
    }
    return found;
  }
}
