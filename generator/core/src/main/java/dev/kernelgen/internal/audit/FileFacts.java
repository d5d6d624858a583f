package dev.kernelgen.internal.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.kernelgen.internal.gpu.Driver;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Words what a report says of built files besides their faults: drivers and sizes. */
final class FileFacts {
  private static final int FILES_NAMED = 2;
  private static final int FAMILIES_NAMED = 3;

  private FileFacts() {}

  /** The summary's sentences. They name every architecture, and the largest of the rest. */
  static List<String> summary(AuditReport report) {
    List<Audit> audits = report.audits();
    List<Audit.Size> stored = report.sizes(Audit.Sizes::stored);
    List<Audit.Size> unpacked = report.sizes(Audit.Sizes::unpacked);
    List<String> lines = new ArrayList<>();
    List<String> drivers =
        audits.stream()
            .filter(audit -> !audit.drivers().isEmpty())
            .sorted(Comparator.comparing(FileFacts::newestNeeded).reversed())
            .map(audit -> drivers(audit) + (audits.size() > 1 ? " for " + shortName(audit) : ""))
            .toList();
    if (!drivers.isEmpty()) {
      lines.add("oldest driver: " + Words.some(drivers, FILES_NAMED));
    }
    lines.add(
        "size: %s stored, %s unpacked; these GPUs don't load %s of what is stored"
            .formatted(
                bytes(Audit.Size.total(stored)),
                bytes(Audit.Size.total(unpacked)),
                bytes(report.unusedBytes())));
    double unit = Audit.Size.total(stored) < 1_000_000 ? 1e3 : 1e6;
    lines.add(
        "size by architecture, stored/unpacked "
            + (unit < 1e6 ? "kB: " : "MB: ")
            + stored.stream()
                .map(
                    size ->
                        String.format(
                            Locale.ROOT,
                            "%s %.1f/%.1f",
                            size.name(),
                            size.bytes() / unit,
                            find(unpacked, size.name()) / unit))
                .collect(joining(", ")));
    if (audits.size() > 1) {
      List<String> files =
          audits.stream()
              .sorted(Comparator.comparingLong(FileFacts::stored).reversed())
              .map(
                  audit ->
                      shortName(audit) + " " + bytes(stored(audit)) + "/" + bytes(unpacked(audit)))
              .toList();
      lines.add("size by file, stored/unpacked: " + Words.some(files, FILES_NAMED));
    }
    List<Audit.Size> families = report.sizes(Audit.Sizes::families);
    List<String> labels = Labels.shortened(families.stream().map(Audit.Size::name).toList());
    List<String> largest = new ArrayList<>();
    for (int i = 0; i < families.size(); i++) {
      largest.add(labels.get(i) + " " + bytes(families.get(i).bytes()));
    }
    lines.add("size by family, unpacked: " + Words.some(largest, FAMILIES_NAMED));
    return lines;
  }

  /** The full report's tables, each a list of rows. */
  static List<List<List<String>>> tables(AuditReport report) {
    List<Audit.Size> unpacked = report.sizes(Audit.Sizes::unpacked);
    List<List<String>> images = new ArrayList<>();
    images.add(List.of("ARCHITECTURE", "UNPACKED", "STORED"));
    for (Audit.Size size : report.sizes(Audit.Sizes::stored)) {
      images.add(List.of(size.name(), bytes(find(unpacked, size.name())), bytes(size.bytes())));
    }
    List<List<String>> files = new ArrayList<>();
    files.add(List.of("FILE", "UNPACKED", "STORED", "NOT LOADED", "DRIVER"));
    for (Audit audit : report.audits()) {
      files.add(
          List.of(
              audit.subject().name(),
              bytes(unpacked(audit)),
              bytes(stored(audit)),
              bytes(audit.subject().sizes().unused()),
              audit.drivers().isEmpty() ? "-" : newestNeeded(audit).toString()));
    }
    List<List<String>> families = new ArrayList<>();
    families.add(List.of("FAMILY", "UNPACKED"));
    report
        .sizes(Audit.Sizes::families)
        .forEach(size -> families.add(List.of(size.name(), bytes(size.bytes()))));
    return List.of(images, files, families);
  }

  private static Driver newestNeeded(Audit audit) {
    return audit.drivers().values().stream().reduce(Driver.OLDEST, Driver::max);
  }

  private static String drivers(Audit audit) {
    Map<Driver, List<Integer>> gpus =
        audit.drivers().entrySet().stream()
            .collect(
                groupingBy(
                    Map.Entry::getValue, TreeMap::new, mapping(Map.Entry::getKey, toList())));
    return gpus.size() == 1
        ? newestNeeded(audit).toString()
        : gpus.entrySet().stream()
            .map(same -> same.getKey() + " on " + TextReport.gpus(same.getValue()))
            .collect(joining("; "));
  }

  private static String shortName(Audit audit) {
    return audit.subject().name().replaceFirst("^(?!\\d+ files).*[/!]", "");
  }

  private static long stored(Audit audit) {
    return Audit.Size.total(audit.subject().sizes().stored());
  }

  private static long unpacked(Audit audit) {
    return Audit.Size.total(audit.subject().sizes().unpacked());
  }

  private static long find(List<Audit.Size> sizes, String name) {
    return Audit.Size.total(sizes.stream().filter(size -> size.name().equals(name)).toList());
  }

  private static String bytes(long bytes) {
    return bytes < 1_000_000
        ? String.format(Locale.ROOT, "%.1f kB", bytes / 1e3)
        : String.format(Locale.ROOT, "%.1f MB", bytes / 1e6);
  }
}
