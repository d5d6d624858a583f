package dev.kernelgen.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file of known faults, which no longer fail an audit. A line is a verdict, its GPUs and a
 * kernel. It names no catalog or file, so it outlives a new version of either.
 */
public final class AcceptedFaults {
  public static final AcceptedFaults NONE = new AcceptedFaults("", List.of());

  private static final String VERSION = "version 1";
  private static final String HEADING =
      "# Known faults, for 'kernelgen audit --accept'. A line is: VERDICT GPUS KERNEL\n";
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)(empty|absent|stops|no[- ]image|not[- ]built|driver[- ]too[- ]old)\\s+([\\w.,]+)\\s+(\\S.*)");
  private static final Pattern COMMENT = Pattern.compile("(^|\\s)#(\\s.*|$)|^\\s*#.*");
  private static final int MAX_PATTERNS = 1000;
  private static final int STALE_SHOWN = 5;

  /** A kernel's name never begins or ends with a star, so one there stands for any text. */
  private record Entry(int line, Status verdict, int gpu, String kernel) {
    boolean isPattern() {
      return kernel.startsWith("*") || kernel.endsWith("*");
    }

    boolean matches(String symbol) {
      int from = kernel.startsWith("*") ? 1 : 0;
      boolean open = kernel.length() > from && kernel.endsWith("*");
      String text = kernel.substring(from, kernel.length() - (open ? 1 : 0));
      if (from == 1) {
        return open ? symbol.contains(text) : symbol.endsWith(text);
      }
      return open ? symbol.startsWith(text) : symbol.equals(text);
    }
  }

  private final String file;
  private final List<Entry> entries;
  private final List<Entry> patterns;
  private final Map<String, List<Entry>> byKernel = new HashMap<>();

  private AcceptedFaults(String file, List<Entry> entries) {
    this.file = file;
    this.entries = entries;
    this.patterns = entries.stream().filter(Entry::isPattern).toList();
    entries.forEach(
        entry -> byKernel.computeIfAbsent(entry.kernel, key -> new ArrayList<>()).add(entry));
  }

  public static AcceptedFaults read(Path file) {
    return parse(file, Io.read(file));
  }

  private static AcceptedFaults parse(Path file, String text) {
    List<Entry> entries = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int number = 1; number <= lines.size(); number++) {
      String line =
          COMMENT.matcher(lines.get(number - 1).replace('\u00a0', ' ')).replaceFirst("").strip();
      if (!line.isEmpty() && !Words.lower(line).replaceAll("\\s+", " ").equals(VERSION)) {
        entries.addAll(entries(file + ":" + number, number, line));
      }
    }
    if (entries.stream().filter(Entry::isPattern).map(Entry::line).distinct().count()
        > MAX_PATTERNS) {
      throw Fail.at(file, "more than " + MAX_PATTERNS + " lines have a '*'", "use wider patterns");
    }
    return new AcceptedFaults(file.toString(), entries);
  }

  private static List<Entry> entries(String place, int number, String line) {
    Matcher entry = ENTRY.matcher(line);
    if (Words.lower(line).startsWith("version")) {
      throw Fail.at(place, "this kernelgen reads only " + VERSION, "use a newer kernelgen");
    } else if (!entry.matches()) {
      throw Fail.at(
          place,
          "this is not an accepted fault",
          "write it like 'no-image 80,90 my_kernel', or make the file with --write-accept");
    }
    Status verdict = Words.parse(Status.class, "verdict", entry.group(1).replace(' ', '-'));
    try {
      return ArchList.gpus(entry.group(2)).stream()
          .map(gpu -> new Entry(number, verdict, gpu, entry.group(3)))
          .toList();
    } catch (KernelgenException e) {
      throw Fail.at(place, String.valueOf(e.getMessage()), "", e);
    }
  }

  /**
   * Brings a new file, or such a list, up to date with some audits. It adds the faults that no
   * entry covers, and removes only entries whose kernel and GPU were audited. All else stays as it
   * is.
   *
   * @param lacking whether {@code --without} hid some faults, so that their entries must stay
   * @param unjudged the verdicts that only an option gives, which this audit lacked
   */
  public static void update(Path file, List<Audit> audits, boolean lacking, Set<Status> unjudged) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw notAList(file);
    }
    Io.edit(
        file,
        text ->
            updated(file, text.isBlank() ? HEADING + VERSION : text, audits, lacking, unjudged));
  }

  private static String updated(
      Path file, String old, List<Audit> audits, boolean lacking, Set<Status> unjudged) {
    AcceptedFaults known;
    try {
      known = parse(file, old);
    } catch (KernelgenException e) {
      throw Fail.because(e.getMessage() + ", or name another file", "");
    }
    if (known.entries.isEmpty()
        && old.lines().map(String::strip).noneMatch(VERSION::equalsIgnoreCase)) {
      throw notAList(file);
    }
    Set<Entry> mended = known.mended(audits, lacking, unjudged);
    Map<Integer, List<Entry>> byLine = known.entries.stream().collect(groupingBy(Entry::line));
    List<String> lines = old.lines().toList();
    StringBuilder kept = new StringBuilder();
    for (int number = 1; number <= lines.size(); number++) {
      kept.append(without(mended, lines.get(number - 1), byLine.getOrDefault(number, List.of())));
    }
    String text = kept + String.join("", known.linesForNewFaults(audits));
    if (text.getBytes(UTF_8).length > Io.MAX_BYTES) {
      throw Fail.at(
          file,
          "these faults would fill more than the limit of 16 MiB",
          "audit fewer GPUs, or write lines such as 'no-image 90 *sm100*' yourself");
    }
    return text;
  }

  private static KernelgenException notAList(Path file) {
    return Fail.at(file, "it exists, and is not a list of accepted faults", "name another file");
  }

  /** The entries whose kernel was audited on their GPU, and no longer has their fault there. */
  private Set<Entry> mended(List<Audit> audits, boolean lacking, Set<Status> unjudged) {
    Set<Entry> judged = new HashSet<>();
    Set<Entry> standing = new HashSet<>();
    for (Audit.Entry row : audits.stream().flatMap(audit -> audit.rows().stream()).toList()) {
      for (Entry entry : naming(row).toList()) {
        for (Audit.Cell cell : row.checks()) {
          // A selection that leaves a kernel out says nothing of its fault.
          if (cell.gpu() == entry.gpu
              && cell.status() != Status.DROPPED
              && cell.status() != Status.FALLBACK) {
            boolean stands =
                unjudged.contains(entry.verdict)
                    || (cell.status() == entry.verdict && (cell.fault().isPresent() || lacking));
            (stands ? standing : judged).add(entry);
          }
        }
      }
    }
    judged.removeAll(standing);
    return judged;
  }

  /** A line, with its end, without the GPUs of mended entries. Its comment outlives them all. */
  private static String without(Set<Entry> mended, String line, List<Entry> entries) {
    List<Entry> left = entries.stream().filter(entry -> !mended.contains(entry)).toList();
    if (left.size() == entries.size()) {
      return line + "\n";
    }
    Matcher found = COMMENT.matcher(line.replace('\u00a0', ' '));
    String comment = found.find() ? line.substring(found.start()) : "";
    if (left.isEmpty()) {
      return comment.isEmpty() ? "" : comment.strip() + "\n";
    }
    Entry first = left.get(0);
    return line(first.verdict, left.stream().map(Entry::gpu).toList(), first.kernel + comment);
  }

  private Set<String> linesForNewFaults(List<Audit> audits) {
    Set<String> lines = new TreeSet<>();
    for (Audit audit : audits) {
      for (Audit.Fault fault : audit.faults((row, cell) -> !covers(row, cell))) {
        Status verdict = fault.diagnosis().verdict();
        fault.kernels().forEach(row -> lines.add(line(verdict, fault.gpus(), row.signature())));
      }
    }
    return lines;
  }

  private static String line(Status verdict, List<Integer> gpus, String kernel) {
    String list = gpus.stream().map(String::valueOf).collect(joining(","));
    return Words.spelling(verdict) + " " + list + " " + kernel + "\n";
  }

  boolean covers(Audit.Entry row, Audit.Cell cell) {
    return covering(row, cell).findAny().isPresent();
  }

  /** Warns of the entries that cover no fault, since they would hide it if it came back. */
  void reportStale(List<Audit> audits, Diagnostics diagnostics) {
    Set<Entry> used = new HashSet<>();
    Set<Integer> audited = new HashSet<>();
    for (Audit audit : audits) {
      audited.addAll(audit.gpus());
      for (Audit.Entry row : audit.rows()) {
        row.checks().forEach(cell -> covering(row, cell).forEach(used::add));
      }
    }
    List<Entry> stale = entries.stream().filter(entry -> !used.contains(entry)).toList();
    for (Entry entry : stale.subList(0, Math.min(stale.size(), STALE_SHOWN))) {
      diagnostics.warn(
          file + ":" + entry.line,
          "'%s on sm_%d: %s' no longer applies".formatted(entry.verdict, entry.gpu, entry.kernel),
          audited.contains(entry.gpu) ? "remove it" : "remove it, or audit that GPU too");
    }
    if (stale.size() > STALE_SHOWN) {
      diagnostics.warn(
          file,
          (stale.size() - STALE_SHOWN) + " more entries no longer apply",
          "--write-accept removes those whose kernel and GPU it audits; remove others by hand");
    }
  }

  /** A name without parameters stands for all of its overloads. */
  private Stream<Entry> naming(Audit.Entry row) {
    return Stream.of(row.symbol(), row.signature())
        .distinct()
        .flatMap(name -> byKernel.getOrDefault(name, List.of()).stream());
  }

  private Stream<Entry> covering(Audit.Entry row, Audit.Cell cell) {
    return cell.fault().isEmpty()
        ? Stream.empty()
        : Stream.concat(naming(row), patterns.stream().filter(entry -> entry.matches(row.symbol())))
            .filter(entry -> entry.gpu == cell.gpu() && entry.verdict == cell.status());
  }
}
