package dev.kernelgen.internal.binary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toSet;

import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.Status;
import dev.kernelgen.internal.binary.UnpackedImage.Routine;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Builds the audit of one built file: a row for each of its kernels, its sizes and its notes.
 *
 * @param names the demangled name of each function, where there is one
 */
public record FileAudit(
    DeviceCode binary, Map<String, String> names, FunctionChecker checker, List<Integer> gpus) {
  private static final Pattern FIRST_TWO_WORDS = Pattern.compile("_*[^_]+_[^_]+");

  /** The audit of a library that we know nothing about, whose host may pick any kernel. */
  public Audit ofUnknown() {
    return audit(rows(List.of(), (mangled, gpu) -> true), Map.of(), List.of(), List.of());
  }

  /** The rows that a catalog knows, and then the other functions by name. */
  public List<Audit.Entry> rows(List<Audit.Entry> known, BiPredicate<String, Integer> picked) {
    Set<String> judged = known.stream().map(Audit.Entry::mangled).collect(toSet());
    return Stream.concat(
            known.stream(),
            binary.copies().entrySet().stream()
                .filter(function -> !judged.contains(function.getKey()))
                .flatMap(function -> row(function.getKey(), function.getValue(), picked).stream())
                .sorted(Comparator.comparing(Audit.Entry::symbol)))
        .toList();
  }

  public Audit audit(
      List<Audit.Entry> rows,
      Map<String, String> ownFacts,
      List<String> ownNotes,
      List<String> assumed) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("file", binary.label());
    facts.putAll(ownFacts);
    Audit.Subject subject =
        new Audit.Subject(
            binary.label(),
            facts,
            binary.images(),
            sizes(binary.pieces().stream(), piece -> piece.image().toString(), UnpackedImage::size),
            sizes(
                binary.pieces().stream().flatMap(piece -> piece.routines().stream()),
                routine -> family(name(routine.name())),
                Routine::size));
    return new Audit(
        subject, gpus, rows, Stream.concat(ownNotes.stream(), notes(rows)).toList(), assumed);
  }

  /** Every kernel has a row. A function in a dispatch table has one only where it lost its body. */
  private Optional<Audit.Entry> row(
      String mangled, List<Routine> copies, BiPredicate<String, Integer> picked) {
    Set<UnpackedImage.Role> roles = copies.stream().map(Routine::role).collect(toSet());
    List<Audit.Cell> cells =
        gpus.stream()
            .map(gpu -> checker.cell(copies, gpu, picked.test(mangled, gpu), false))
            .toList();
    boolean lostBody =
        cells.stream().anyMatch(cell -> cell.fault().isPresent() && cell.image().isPresent());
    return roles.contains(UnpackedImage.Role.KERNEL)
            || (roles.contains(UnpackedImage.Role.TABLED) && lostBody)
        ? Optional.of(new Audit.Entry(name(mangled), mangled, cells))
        : Optional.empty();
  }

  private Stream<String> notes(List<Audit.Entry> rows) {
    List<String> notes = new ArrayList<>();
    for (Status status : List.of(Status.EMPTY, Status.STOPS)) {
      List<String> harmless =
          rows.stream()
              .filter(
                  row ->
                      row.cells().stream()
                          .anyMatch(
                              cell ->
                                  cell.status() == status
                                      && cell.picked()
                                      && cell.fault().isEmpty()))
              .map(row -> row.symbol().replaceFirst("<.*", ""))
              .toList();
      if (!harmless.isEmpty()) {
        notes.add(
            "no image has a body for %s marked '%s', which may be meant: %s"
                .formatted(
                    Words.count(harmless.size(), "kernel"),
                    status,
                    Words.some(harmless.stream().distinct().toList(), 2)));
      }
    }
    if (binary.relocatableBytes() >= 1_000_000) {
      notes.add(
          binary.relocatableBytes() / 1_000_000
              + " MB of the file is relocatable code, which only a GPU without machine code uses");
    }
    return notes.stream();
  }

  private String name(String mangled) {
    return names.getOrDefault(mangled, mangled);
  }

  /** A template is one family. Other kernels are grouped by the first two words of their names. */
  private static String family(String name) {
    int arguments = name.indexOf('<');
    if (arguments > 0) {
      return name.substring(0, arguments);
    }
    Matcher words = FIRST_TWO_WORDS.matcher(name);
    return words.lookingAt() ? words.group() : name;
  }

  private static <T> List<Audit.Size> sizes(
      Stream<T> items, Function<T, String> group, ToLongFunction<T> bytes) {
    return items.collect(groupingBy(group, summingLong(bytes))).entrySet().stream()
        .map(total -> new Audit.Size(total.getKey(), total.getValue()))
        .toList();
  }
}
