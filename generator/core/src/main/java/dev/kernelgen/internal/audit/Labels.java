package dev.kernelgen.internal.audit;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Shortens the names of kernels and families for a report, so that they still differ. */
final class Labels {
  static final int WIDEST = 72;

  /** The inline namespace in which CUB and Thrust list their version and every architecture. */
  private static final Pattern VERSION_NAMESPACE =
      Pattern.compile("(?<=::)(?:_V|CUB|THRUST)_\\d{6}_\\w+::");

  private static final int START = 28;
  private static final int BEFORE_DIFFERENCE = 16;

  private Labels() {}

  /** Kernels by their symbols, and with their parameters where those alone tell them apart. */
  static List<String> of(List<Audit.Entry> kernels, List<Audit.Entry> among) {
    Map<String, Long> overloads =
        among.stream()
            .map(row -> List.of(row.symbol(), row.parameters()))
            .distinct()
            .collect(groupingBy(name -> name.get(0), counting()));
    return kernels.stream()
        .map(row -> overloads.getOrDefault(row.symbol(), 0L) > 1 ? row.signature() : row.symbol())
        .toList();
  }

  /** A name that begins as its neighbour does keeps the part where they first differ. */
  static List<String> shortened(List<String> names) {
    List<String> plain =
        names.stream().map(name -> VERSION_NAMESPACE.matcher(name).replaceAll("")).toList();
    Map<String, List<String>> byStart =
        plain.stream().distinct().collect(groupingBy(name -> cut(name, WIDEST)));
    Function<String, String> label =
        name -> {
          List<String> alike = byStart.getOrDefault(cut(name, WIDEST), List.of());
          if (alike.size() < 2) {
            return cut(name, WIDEST);
          }
          String other = alike.get(alike.get(0).equals(name) ? 1 : 0);
          int from = Arrays.mismatch(name.toCharArray(), other.toCharArray()) - BEFORE_DIFFERENCE;
          return name.substring(0, START) + "..." + cut(name.substring(from), WIDEST - START - 3);
        };
    return plain.stream().map(label).toList();
  }

  private static String cut(String name, int width) {
    return name.length() <= width ? name : name.substring(0, width - 3) + "...";
  }
}
