package dev.kernelgen.internal.nccl;

import com.google.re2j.PatternSyntaxException;
import dev.kernelgen.KernelgenException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches a pattern as NCCL's script does: from the start, in any case, with * for one word. */
final class FuncPattern {
  private static final int MAX_LENGTH = 65_536;
  private static final int MAX_GROUP_DEPTH = 100;
  private static final long MAX_EXPANDED_LENGTH = 1_000_000;
  private static final int MAX_SECONDS = 10;
  private static final Pattern COUNT = Pattern.compile("\\{(?:\\d*,)?(\\d{1,9}),?}");

  /** Python has these; an engine that runs in linear time can't. */
  private static final Pattern BACKTRACKING =
      Pattern.compile("\\(\\?(<?[=!]|>)|\\\\[1-9]|[*+?]\\+");

  private FuncPattern() {}

  /** The labels that match. */
  static Set<String> matching(String pattern, List<String> labels) {
    checkSize(pattern);
    String regex =
        pattern.replace("*", "[^ ]*").replaceAll("\\{,(\\d+)}", "{0,$1}").replace("\\Z", "\\z");
    try {
      if (BACKTRACKING.matcher(pattern).find()) {
        Pattern compiled = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
        return withinTime(() -> keep(labels, label -> compiled.matcher(label).lookingAt()));
      }
      com.google.re2j.Pattern compiled =
          com.google.re2j.Pattern.compile(regex, com.google.re2j.Pattern.CASE_INSENSITIVE);
      return withinTime(() -> keep(labels, label -> compiled.matcher(label).lookingAt()));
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

  private static void checkSize(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      throw broken("it is longer than the limit of " + MAX_LENGTH + " characters");
    }
    for (String alternative : alternatives(pattern)) {
      double expanded =
          COUNT
              .matcher(alternative)
              .results()
              .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
              .reduce(pattern.length(), (a, b) -> a * b);
      if (expanded > MAX_EXPANDED_LENGTH) {
        throw broken(
            "its {n} counts repeat it past the limit of " + MAX_EXPANDED_LENGTH + " characters");
      }
    }
  }

  private static Set<String> keep(List<String> labels, Predicate<String> matches) {
    return labels.stream().filter(matches).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Set<String> withinTime(Callable<Set<String>> search) {
    FutureTask<Set<String>> task = new FutureTask<>(search);
    Thread thread = new Thread(task, "ONLY_FUNCS");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(MAX_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KernelgenException("interrupted while matching ONLY_FUNCS", e);
    } catch (TimeoutException | ExecutionException e) {
      throw broken("matching it takes too long");
    }
  }

  private static KernelgenException broken(String cause) {
    return new KernelgenException(
        "ONLY_FUNCS is not a usable pattern: "
            + cause
            + "; write it like 'AllReduce Sum (f16|f32) * *|SendRecv', or use --only");
  }
}
