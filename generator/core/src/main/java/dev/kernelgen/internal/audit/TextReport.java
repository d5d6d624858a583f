package dev.kernelgen.internal.audit;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.internal.text.Table;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a report for people: on one screen, or with a line for each kernel. */
public final class TextReport {
  private static final int WIDTH = 100;
  private static final int TABLE_WIDTH = 120;
  private static final int SCREEN = 24;
  private static final int LINES_FOR_NOTES = 2;

  private TextReport() {}

  /** A fault, naming at most some of its kernels. */
  public static String describe(Audit.Fault fault, int mostSymbols) {
    return String.join("\n  ", parts(fault, "", Words.some(fault.symbols(), mostSymbols)));
  }

  /** The quietest faults come first, and whatever doesn't fit is counted. */
  static String summary(AuditReport report) {
    List<String> lines = wrap(report.verdict());
    List<String> sizes = new ArrayList<>();
    if (report.audits().get(0).subject().isBuilt()) {
      FileFacts.summary(report).forEach(sentence -> sizes.addAll(wrap(sentence)));
    }
    if (!report.unread().isEmpty()) {
      List<String> files = report.unread().stream().map(Diagnostic::place).distinct().toList();
      lines.addAll(wrap("not read in full: " + Words.some(files, 2)));
    }
    List<Audit.Entry> rows =
        report.audits().stream().flatMap(audit -> audit.rows().stream()).toList();
    List<List<String>> faults =
        byCause(report.faults()).stream()
            .sorted(
                Comparator.comparing((List<Audit.Fault> same) -> same.get(0).diagnosis().verdict())
                    .thenComparing(same -> -joined(same).kernels().size()))
            .map(
                same -> {
                  List<String> names =
                      Labels.of(joined(same).kernels(), rows).stream().distinct().toList();
                  return fault(report, same, Words.some(Labels.shortened(names), 2));
                })
            .toList();
    List<String> notes = new ArrayList<>(report.notes());
    if (!report.assumed().isEmpty()) {
      notes.add(
          Math.min(notes.size(), 2),
          "a run is assumed to have "
              + String.join(", ", report.assumed())
              + "; --without says otherwise");
    }
    int faultsLeft = fill(lines, faults, SCREEN - 1 - sizes.size() - LINES_FOR_NOTES);
    lines.addAll(sizes);
    int notesLeft = fill(lines, notes(notes), SCREEN - 1);
    if (faultsLeft + notesLeft > 0 || faults.size() < report.faults().size()) {
      lines.add(
          "--format table shows "
              + (faultsLeft == 0 ? "" : Words.count(faultsLeft, "more cause") + ", ")
              + (notesLeft == 0 ? "" : Words.count(notesLeft, "more note") + ", ")
              + "each kernel on each GPU");
    }
    return String.join("\n", lines) + "\n";
  }

  static String table(AuditReport report) {
    StringBuilder text = new StringBuilder();
    for (Audit audit : report.audits()) {
      if (report.audits().size() > 1) {
        wrap(audit.subject().name() + ":").forEach(line -> text.append(line).append('\n'));
      }
      text.append(kernels(audit));
    }
    if (report.audits().get(0).subject().isBuilt()) {
      for (List<List<String>> table : FileFacts.tables(report)) {
        List<List<String>> rows = new ArrayList<>();
        table.forEach(row -> addRow(rows, row.get(0), row.stream().skip(1)));
        text.append(Table.of(rows)).append('\n');
      }
    }
    notes(report.allNotes()).forEach(note -> text.append(String.join("\n", note)).append('\n'));
    for (Audit.Fault fault : report.faults()) {
      text.append('\n');
      fault(report, List.of(fault), Words.some(Labels.of(fault.kernels(), fault.kernels()), 12))
          .forEach(line -> text.append(line).append('\n'));
    }
    return text.toString();
  }

  static String gpus(List<Integer> gpus) {
    return gpus.stream().map(gpu -> "sm_" + gpu).collect(joining(", "));
  }

  /** Groups the faults that differ only in their kernels, their GPUs and their built files. */
  private static Collection<List<Audit.Fault>> byCause(List<Audit.Fault> faults) {
    record Cause(String catalog, Audit.Diagnosis diagnosis) {}
    Map<Cause, List<Audit.Fault>> groups = new LinkedHashMap<>();
    for (Audit.Fault fault : faults) {
      Cause cause = new Cause(fault.in().isBuilt() ? "" : fault.in().name(), fault.diagnosis());
      groups.computeIfAbsent(cause, key -> new ArrayList<>()).add(fault);
    }
    return groups.values();
  }

  private static Audit.Fault joined(List<Audit.Fault> same) {
    return new Audit.Fault(
        same.get(0).in(),
        same.get(0).diagnosis(),
        same.stream().flatMap(fault -> fault.gpus().stream()).distinct().sorted().toList(),
        same.stream().flatMap(fault -> fault.kernels().stream()).toList());
  }

  /** Adds the first blocks that fit, and at least one, and says how many are left. */
  private static int fill(List<String> lines, List<List<String>> blocks, int limit) {
    int shown = 0;
    while (shown < blocks.size()
        && (shown == 0 || lines.size() + blocks.get(shown).size() <= limit)) {
      lines.addAll(blocks.get(shown++));
    }
    return blocks.size() - shown;
  }

  private static List<List<String>> notes(List<String> notes) {
    return notes.stream().map(note -> wrap("note: " + note)).toList();
  }

  private static List<String> fault(AuditReport report, List<Audit.Fault> same, String symbols) {
    List<String> places = same.stream().map(fault -> fault.in().name()).distinct().toList();
    List<String> parts =
        parts(
            joined(same),
            report.audits().size() > 1 ? " in " + Words.some(places, 1) : "",
            symbols);
    return Stream.of("fault: " + parts.get(0), "  " + parts.get(1), "  " + parts.get(2))
        .flatMap(part -> wrap(part).stream())
        .toList();
  }

  private static List<String> parts(Audit.Fault fault, String in, String symbols) {
    Audit.Diagnosis diagnosis = fault.diagnosis();
    return List.of(
        diagnosis.verdict() + " on " + gpus(fault.gpus()) + in + ": " + symbols,
        "cause: " + diagnosis.cause(),
        "fix: " + diagnosis.fix());
  }

  /** As many tables as it takes for every GPU to have a column within the width. */
  private static String kernels(Audit audit) {
    List<String> names = Labels.of(audit.rows(), audit.rows());
    int nameWidth =
        Math.min(Labels.WIDEST, names.stream().mapToInt(String::length).max().orElse(0));
    int cellWidth =
        audit.rows().stream()
            .flatMap(row -> row.cells().stream())
            .mapToInt(cell -> cell(audit, cell).length())
            .reduce("sm_100".length(), Math::max);
    int columns = Math.max(1, (TABLE_WIDTH - nameWidth) / (cellWidth + 2));
    StringBuilder text = new StringBuilder();
    for (int from = 0; from < audit.gpus().size(); from += columns) {
      int to = Math.min(from + columns, audit.gpus().size());
      List<List<String>> rows = new ArrayList<>();
      addRow(rows, "KERNEL", audit.gpus().subList(from, to).stream().map(gpu -> "sm_" + gpu));
      for (int i = 0; i < names.size(); i++) {
        List<Audit.Cell> cells = audit.rows().get(i).cells().subList(from, to);
        addRow(rows, names.get(i), cells.stream().map(cell -> cell(audit, cell)));
      }
      text.append(Table.of(rows)).append('\n');
    }
    return text.toString();
  }

  /** A long name goes on below its cells. */
  private static void addRow(List<List<String>> rows, String name, Stream<String> cells) {
    List<String> pieces = wrap(name, Labels.WIDEST);
    rows.add(Stream.concat(Stream.of(pieces.get(0)), cells).toList());
    pieces.stream().skip(1).forEach(piece -> rows.add(List.of(piece)));
  }

  private static String cell(Audit audit, Audit.Cell cell) {
    if (!cell.picked() && cell.fault().isEmpty() && cell.status() != Status.DROPPED) {
      return "never picked";
    }
    return cell.status()
        + cell.image()
            .filter(any -> audit.subject().isBuilt())
            .map(image -> " (" + image + ")")
            .orElse("");
  }

  private static List<String> wrap(String text) {
    return wrap(text, WIDTH);
  }

  /** Breaks at spaces, or inside a word that is longer than a line. */
  private static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    String indent = "";
    int at = 0;
    while (indent.length() + text.length() - at > width) {
      int end = at + width - indent.length();
      int space = at + text.substring(at, end + 1).lastIndexOf(' ');
      boolean atSpace = space > at + 2;
      lines.add(indent + text.substring(at, atSpace ? space : end));
      at = atSpace ? space + 1 : end;
      indent = "    ";
    }
    lines.add(indent + text.substring(at));
    return lines;
  }
}
