package dev.kernelgen.internal.measure;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A YAML file as lines, whose entries are found by their indentation. One entry can then be
 * replaced while the rest keeps its comments and its layout, which parsing and printing would lose.
 */
record YamlLines(List<String> lines) {
  private static final Pattern COMMENT = Pattern.compile("(^|\\s)#.*");

  /** A key and its value, on the lines from {@code first} up to but not including {@code end}. */
  record Entry(String key, int indent, int first, int end) {}

  static YamlLines of(String text) {
    return new YamlLines(text.lines().toList());
  }

  Optional<Entry> section(String key) {
    return entries(0, lines.size()).stream().filter(entry -> entry.key.equals(key)).findFirst();
  }

  List<Entry> children(Entry parent) {
    return entries(parent.first + 1, parent.end);
  }

  /** The value as one line, without comments. */
  String value(Entry entry) {
    String text =
        lines.subList(entry.first, entry.end).stream().map(YamlLines::code).collect(joining(" "));
    return text.substring(text.indexOf(':') + 1).strip();
  }

  /** Whether the value is a mapping that has each of its entries on lines of its own. */
  boolean isBlock(Entry entry) {
    return code(lines.get(entry.first)).endsWith(":")
        && !value(entry).startsWith("{")
        && !children(entry).isEmpty();
  }

  /** Gives an entry a new text. The comments that it held go before that. */
  YamlLines replace(Entry entry, String text) {
    String comments =
        lines.subList(entry.first, entry.end).stream()
            .map(COMMENT::matcher)
            .filter(Matcher::find)
            .map(comment -> comment.group().strip() + "\n")
            .collect(joining());
    return splice(entry.first, entry.end, (comments + text).indent(entry.indent));
  }

  YamlLines addAfter(Entry sibling, String text) {
    return splice(sibling.end, sibling.end, text.indent(sibling.indent));
  }

  String text() {
    return lines.stream().map(line -> line + "\n").collect(joining());
  }

  private YamlLines splice(int from, int to, String text) {
    return new YamlLines(
        Stream.of(lines.subList(0, from), text.lines().toList(), lines.subList(to, lines.size()))
            .flatMap(List::stream)
            .toList());
  }

  private List<Entry> entries(int from, int to) {
    List<Entry> entries = new ArrayList<>();
    for (int i = from; i < to; i++) {
      String code = code(lines.get(i));
      if (code.isEmpty() || code.equals("---") || code.equals("...")) {
        continue;
      }
      int indent = lines.get(i).indexOf(code);
      Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
      if (last != null && (indent > last.indent || "-]}".indexOf(code.charAt(0)) >= 0)) {
        entries.set(entries.size() - 1, new Entry(last.key, last.indent, last.first, i + 1));
      } else {
        entries.add(new Entry(code.replaceAll("['\"]|\\s*:.*", ""), indent, i, i + 1));
      }
    }
    return entries;
  }

  private static String code(String line) {
    return COMMENT.matcher(line).replaceFirst("").strip();
  }
}
