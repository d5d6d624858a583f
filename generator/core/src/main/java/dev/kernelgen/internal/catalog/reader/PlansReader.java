package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.NamedPlans;
import dev.kernelgen.internal.catalog.NamedPlans.Range;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a catalog's {@code plans}. */
final class PlansReader {
  private static final List<String> KEYS = List.of("files", "min-bytes", "max-bytes");
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.+-]{1,100}");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,18}) ?(?:([kmg])(?:i?b)?|b)?");

  private PlansReader() {}

  static List<NamedPlans> read(YamlFields section) {
    return section.entries().entrySet().stream()
        .map(entry -> read(entry.getKey(), section.of(entry.getValue())))
        .toList();
  }

  private static NamedPlans read(String name, YamlFields entry) {
    entry.allow(KEYS);
    CatalogErrors problems = entry.problems();
    if (!NAME.matcher(name).matches()) {
      problems.add(
          entry.source(),
          "'" + name + "' can't name a schedule",
          "use up to 100 letters, digits and _ . + -");
    }
    List<YamlNode> files = entry.node("files").map(YamlFields::items).orElse(List.of());
    if (files.stream().allMatch(YamlFields::isNothing)) {
      problems.add(entry.source(), "'" + name + "' has no plan", "write 'files: [plan.json]'");
    }
    Optional<Long> min = entry.parsed("min-bytes", PlansReader::bytes);
    Optional<Long> max = entry.parsed("max-bytes", PlansReader::bytes);
    Range range = new Range(min.orElse(0L), max.orElse(Long.MAX_VALUE));
    if (range.minBytes() > range.maxBytes()) {
      problems.add(entry.source(), "min-bytes is above max-bytes", "swap them");
    }
    return new NamedPlans(
        name,
        entry.source(),
        files.stream().flatMap(file -> entry.location(file).stream()).toList(),
        min.or(() -> max).map(given -> range));
  }

  private static long bytes(String text) {
    Matcher match = SIZE.matcher(Words.lower(text));
    if (match.matches()) {
      long number = Long.parseLong(match.group(1));
      int shift = match.group(2) == null ? 0 : 10 * (1 + "kmg".indexOf(match.group(2)));
      if (number <= Long.MAX_VALUE >> shift) {
        return number << shift;
      }
    }
    throw Fail.because(
        "'" + text + "' is not a size",
        "write it like 4096, 64K, 2M or 1G, where 1G is 2^30 bytes");
  }
}
