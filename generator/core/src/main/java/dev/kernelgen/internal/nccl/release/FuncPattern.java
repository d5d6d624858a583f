package dev.kernelgen.internal.nccl.release;

import com.google.re2j.PatternSyntaxException;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Matches an {@code ONLY_FUNCS} pattern as NCCL's script does: from the start, in any case, with *
 * for one word.
 */
final class FuncPattern {
  private static final int MAX_LENGTH = 65_536;
  private static final int MAX_GROUP_DEPTH = 100;
  private static final long MAX_EXPANDED_LENGTH = 1_000_000;
  private static final long MAX_NANOS = 10_000_000_000L;
  private static final Pattern COUNT = Pattern.compile("\\{(?:\\d*,)?(\\d{1,9}),?}");

  /** Python has these; an engine that runs in linear time can't. */
  private static final Pattern BACKTRACKING =
      Pattern.compile("\\(\\?(<?[=!]|>)|\\\\[1-9]|[*+?]\\+");

  private FuncPattern() {}

  /** The labels that match a pattern, or a part of one, that has passed {@link #checkSize}. */
  static Set<String> matching(String pattern, List<String> labels) {
    String regex =
        pattern.replace("*", "[^ ]*").replaceAll("\\{,(\\d+)}", "{0,$1}").replace("\\Z", "\\z");
    try {
      Predicate<CharSequence> matches = compile(regex, BACKTRACKING.matcher(pattern).find());
      long deadline = System.nanoTime() + MAX_NANOS;
      return labels.stream()
          .filter(label -> matches.test(new Timed(label, deadline)))
          .collect(Collectors.toCollection(LinkedHashSet::new));
    } catch (StackOverflowError e) {
      throw broken("it nests too deeply to match");
    } catch (PatternSyntaxException e) {
      throw broken(e.getDescription());
    } catch (java.util.regex.PatternSyntaxException e) {
      throw broken(e.getDescription());
    }
  }

  /** Splits at each | outside groups and classes. */
  static List<String> alternatives(String pattern) {
    List<String> alternatives = new ArrayList<>();
    int depth = 0;
    int start = 0;
    boolean inClass = false;
    for (int i = 0; i < pattern.length(); i += pattern.charAt(i) == '\\' ? 2 : 1) {
      char c = pattern.charAt(i);
      if (inClass || c == '[') {
        inClass = c != ']';
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
        if (depth > MAX_GROUP_DEPTH) {
          throw broken("its groups nest deeper than the limit of " + MAX_GROUP_DEPTH);
        }
      } else if (c == '|' && depth == 0) {
        alternatives.add(pattern.substring(start, i));
        start = i + 1;
      }
    }
    alternatives.add(pattern.substring(start));
    return alternatives;
  }

  /** The limits are for the pattern as the user wrote it, without anchors that are added later. */
  static void checkSize(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      throw broken("it is longer than the limit of " + MAX_LENGTH + " characters");
    }
    double expanded = 0;
    for (String alternative : alternatives(pattern)) {
      expanded +=
          COUNT
              .matcher(alternative)
              .results()
              .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
              .reduce(alternative.length(), (a, b) -> a * b);
    }
    if (expanded > MAX_EXPANDED_LENGTH) {
      throw broken(
          "its {n} counts repeat it past the limit of " + MAX_EXPANDED_LENGTH + " characters");
    }
  }

  private static Predicate<CharSequence> compile(String regex, boolean backtracking) {
    if (backtracking) {
      Pattern compiled = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
      return label -> compiled.matcher(label).lookingAt();
    }
    com.google.re2j.Pattern compiled =
        com.google.re2j.Pattern.compile(regex, com.google.re2j.Pattern.CASE_INSENSITIVE);
    return label -> compiled.matcher(label).lookingAt();
  }

  /** A label that stops whichever engine reads it past the deadline. */
  private record Timed(String label, long deadline) implements CharSequence {
    @Override
    public char charAt(int index) {
      if (System.nanoTime() - deadline > 0) {
        throw broken("matching it takes too long");
      }
      return label.charAt(index);
    }

    @Override
    public int length() {
      return label.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return label.subSequence(start, end);
    }

    @Override
    public String toString() {
      return label;
    }
  }

  private static KernelgenException broken(String cause) {
    return Fail.because(
        "ONLY_FUNCS is not a usable pattern: " + cause,
        "write it like 'AllReduce Sum (f16|f32) * *|SendRecv', or use --only");
  }
}
