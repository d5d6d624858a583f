package dev.kernelgen.internal.select;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a selection: {@code coll=AllReduce red=sum type=f32,bf16}.
 *
 * @param terms the words of each axis, in lower case
 * @param where the option or the file and line, for messages
 */
public record Selector(Map<String, Set<String>> terms, String where) {
  /** The first line of a selection file. A file without it is of version 1. */
  public static final String HEADER = "# kernelgen selection, version 1";

  private static final Pattern VERSION =
      Pattern.compile("#\\s*kernelgen selection, version (\\d+)");
  private static final int MAX_SELECTORS = 10_000;
  private static final int MAX_LENGTH = 65_536;

  public static Selector parse(String text, String where) {
    if (text.length() > MAX_LENGTH) {
      throw new KernelgenException(
          where + ": longer than the limit of " + MAX_LENGTH + " characters");
    }
    Map<String, Set<String>> terms = new LinkedHashMap<>();
    String tidy =
        Words.lower(text).replaceAll("[\\s\\h]+", " ").strip().replaceAll(" ?([=,]) ?", "$1");
    for (String term : Words.split(tidy.replaceFirst("^(['\"])(.*)\\1$", "$2"), " ")) {
      String[] sides = term.split("=", -1);
      if (sides.length != 2 || sides[0].isEmpty() || Words.split(sides[1], ",").isEmpty()) {
        throw new KernelgenException(
            where
                + ": '"
                + term
                + "' is not AXIS=VALUE;"
                + " write a selector like coll=AllReduce red=sum type=f32,bf16");
      }
      if (terms.put(sides[0], new LinkedHashSet<>(Words.split(sides[1], ","))) != null) {
        throw new KernelgenException(
            where + ": '" + sides[0] + "' is given twice; join its values with commas");
      }
    }
    if (terms.isEmpty()) {
      throw new KernelgenException(
          where + ": the selector is empty; write one like coll=AllReduce");
    }
    return new Selector(Collections.unmodifiableMap(terms), where);
  }

  public static List<Selector> read(Path file) {
    List<String> lines = Io.read(file).lines().toList();
    List<Selector> selectors = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String where = file + ":" + (i + 1);
      Matcher version = VERSION.matcher(lines.get(i).strip());
      if (version.matches() && !version.group(1).equals("1")) {
        throw new KernelgenException(
            where + ": this kernelgen reads selections of version 1; upgrade it");
      }
      String text = lines.get(i).split("#", -1)[0];
      if (!text.replace('\u00a0', ' ').isBlank()) {
        selectors.add(parse(text, where));
      }
      if (selectors.size() > MAX_SELECTORS) {
        throw new KernelgenException(
            where + ": more than the limit of " + MAX_SELECTORS + " selectors");
      }
    }
    if (selectors.isEmpty()) {
      throw new KernelgenException(
          file + ": holds no selector, so it keeps nothing; add a line like coll=AllReduce");
    }
    return List.copyOf(selectors);
  }

  /**
   * Whether a kernel matches. One that lacks an axis, such as a copy that has no type, serves every
   * value of it.
   *
   * @param words what the kernel answers to on each of its axes, in lower case
   */
  boolean matches(Map<String, Set<String>> words) {
    for (Map.Entry<String, Set<String>> term : terms.entrySet()) {
      Set<String> own = words.get(term.getKey());
      if (own != null && Collections.disjoint(term.getValue(), own)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return terms.entrySet().stream()
        .map(term -> term.getKey() + "=" + String.join(",", term.getValue()))
        .collect(joining(" "));
  }
}
