package dev.kernelgen.internal.select;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Comparison;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a selection, such as {@code coll=AllReduce type=f32,bf16} or {@code hdim>=128}.
 *
 * @param shared whether it starts with that word, and so asks for calls to work without selecting
 *     their kernels
 * @param typed as the user wrote it, but for blanks and quotes
 * @param where the option, or the file and line, for messages
 */
public record Selector(List<Term> terms, boolean shared, String typed, String where) {
  /** The first line of a selection file. A file without it is of version 1. */
  public static final String HEADER = "# kernelgen selection, version 1";

  /** One axis and what is asked of it. A word may be a range, such as {@code 64..96}. */
  public record Term(String axis, Comparison comparison, List<String> words) {
    @Override
    public String toString() {
      return axis + comparison + String.join(",", words);
    }
  }

  private static final Pattern SHARED = Pattern.compile("(?i)^shared (?=\\w)");
  private static final int MAX_LENGTH = 65_536;
  private static final Pattern BLANKS = Pattern.compile("[\\s\\h]+");
  private static final Pattern QUOTES = Pattern.compile("['\"\u2018\u2019\u201c\u201d]");
  private static final Pattern AROUND_SIGNS = Pattern.compile(" ?([!<>=,]|\\.\\.) ?");

  /** Terms end at a space, except around a range's step, or at the comma before the next axis. */
  private static final Pattern BETWEEN_TERMS =
      Pattern.compile("(?i)(?<!\\d by|\\d times) (?!(?:by|times) \\d)|,(?=[\\w.]++[!<>=])");

  private static final Pattern TERM = Pattern.compile("([^!<>=]+)([<>!]=|[<>]|==?)([^!<>=]+)");

  public static Selector parse(String text, String where) {
    if (text.length() > MAX_LENGTH) {
      throw Fail.at(
          where, "longer than the limit of " + MAX_LENGTH + " characters", "split it in two");
    }
    String typed = BLANKS.matcher(QUOTES.matcher(text).replaceAll("")).replaceAll(" ").strip();
    String bare = SHARED.matcher(typed).replaceFirst("");
    List<Term> terms = new ArrayList<>();
    Set<String> listed = new HashSet<>();
    for (String piece : BETWEEN_TERMS.split(AROUND_SIGNS.matcher(bare).replaceAll("$1"), -1)) {
      if (!piece.isEmpty()) {
        Term term = term(piece, where);
        if (term.comparison == Comparison.IS && !listed.add(term.axis)) {
          throw Fail.at(where, "'" + term.axis + "' is given twice", "join its values with commas");
        }
        terms.add(term);
      }
    }
    if (terms.isEmpty()) {
      throw Fail.at(where, "the selector is empty", "write one like coll=AllReduce");
    }
    return new Selector(List.copyOf(terms), !bare.equals(typed), typed, where);
  }

  private static Term term(String text, String where) {
    Matcher sides = TERM.matcher(text);
    List<String> words = sides.matches() ? Words.split(sides.group(3), ",") : List.of();
    if (words.isEmpty()) {
      throw malformed(text, where);
    }
    Comparison comparison = Comparison.starting(sides.group(2)).orElseThrow();
    if (comparison.orders() && (words.size() > 1 || Comparison.number(words.get(0)).isEmpty())) {
      throw Fail.at(where, "'" + text + "' compares with no number", "write it like hdim>=128");
    }
    return new Term(sides.group(1), comparison, words);
  }

  private static KernelgenException malformed(String text, String where) {
    return Fail.at(
        where,
        "'" + text + "' is not AXIS=VALUE",
        "write a selector like coll=AllReduce red=sum type=f32,bf16");
  }

  @Override
  public String toString() {
    return (shared ? "shared " : "") + terms.stream().map(Term::toString).collect(joining(" "));
  }
}
