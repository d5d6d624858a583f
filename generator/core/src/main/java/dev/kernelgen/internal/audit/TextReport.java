package dev.kernelgen.internal.audit;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.text.Table;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a report for people: on one screen, or with a line for each kernel. */
public final class TextReport {
  private static final int WIDTH = 100;
  private static final int TABLE_WIDTH = 120;
  private static final int WIDEST_NAME = 72;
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
      sizes.addAll(
          wrap("size by architecture: " + largest(report.sizes(Audit.Subject::byImage), 8)));
      sizes.addAll(wrap("size by family: " + largest(report.sizes(Audit.Subject::byFamily), 4)));
    }
    List<List<String>> faults =
        byCause(report.faults()).stream()
            .sorted(
                Comparator.comparing((Audit.Fault fault) -> fault.diagnosis().verdict())
                    .thenComparing(fault -> -fault.symbols().size()))
            .map(fault -> fault(report, fault, Words.some(shortened(fault.symbols()), 2)))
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
    text.append(sizes("ARCHITECTURE", report.sizes(Audit.Subject::byImage)));
    text.append(sizes("FAMILY", report.sizes(Audit.Subject::byFamily)));
    notes(report.allNotes()).forEach(note -> text.append(String.join("\n", note)).append('\n'));
    for (Audit.Fault fault : report.faults()) {
      text.append('\n');
      fault(report, fault, Words.some(fault.symbols(), 12))
          .forEach(line -> text.append(line).append('\n'));
    }
    return text.toString();
  }

  static String gpus(List<Integer> gpus) {
    return gpus.stream().map(gpu -> "sm_" + gpu).collect(joining(", "));
  }

  /** Joins the faults that differ only in which of the kernels fail on which of the GPUs. */
  private static Collection<Audit.Fault> byCause(List<Audit.Fault> faults) {
    record Cause(String in, Audit.Diagnosis diagnosis) {}
    Map<Cause, Audit.Fault> joined = new LinkedHashMap<>();
    for (Audit.Fault fault : faults) {
      joined.merge(
          new Cause(fault.in().name(), fault.diagnosis()),
          fault,
          (one, other) ->
              new Audit.Fault(
                  one.in(),
                  one.diagnosis(),
                  Stream.concat(one.gpus().stream(), other.gpus().stream())
                      .distinct()
                      .sorted()
                      .toList(),
                  Stream.concat(one.symbols().stream(), other.symbols().stream()).toList()));
    }
    return joined.values();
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

  private static List<String> fault(AuditReport report, Audit.Fault fault, String symbols) {
    List<String> parts =
        parts(fault, report.audits().size() > 1 ? " in " + fault.in().name() : "", symbols);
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
    int nameWidth =
        Math.min(
            WIDEST_NAME,
            audit.rows().stream().mapToInt(row -> row.symbol().length()).max().orElse(0));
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
      for (Audit.Entry row : audit.rows()) {
        addRow(
            rows,
            row.symbol(),
            row.cells().subList(from, to).stream().map(cell -> cell(audit, cell)));
      }
      text.append(Table.of(rows)).append('\n');
    }
    return text.toString();
  }

  /** A long name goes on below its cells. */
  private static void addRow(List<List<String>> rows, String name, Stream<String> cells) {
    List<String> pieces = wrap(name, WIDEST_NAME);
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

  private static String sizes(String heading, List<Audit.Size> sizes) {
    List<List<String>> rows = new ArrayList<>();
    addRow(rows, heading, Stream.of("UNPACKED"));
    sizes.forEach(size -> addRow(rows, size.name(), Stream.of(bytes(size.bytes()))));
    return sizes.isEmpty() ? "" : Table.of(rows) + "\n";
  }

  private static String largest(List<Audit.Size> sizes, int most) {
    return Words.some(
        sizes.stream().map(size -> shortened(size.name()) + " " + bytes(size.bytes())).toList(),
        most);
  }

  private static String bytes(long bytes) {
    return bytes < 1_000_000
        ? String.format(Locale.ROOT, "%.1f kB", bytes / 1e3)
        : String.format(Locale.ROOT, "%.1f MB", bytes / 1e6);
  }

  private static List<String> shortened(List<String> names) {
    return names.stream().map(TextReport::shortened).toList();
  }

  private static String shortened(String name) {
    return name.length() <= WIDEST_NAME ? name : name.substring(0, WIDEST_NAME - 3) + "...";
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
