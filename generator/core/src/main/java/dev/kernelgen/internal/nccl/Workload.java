package dev.kernelgen.internal.nccl;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.Result;
import dev.kernelgen.internal.select.Selector;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Table;
import dev.kernelgen.internal.text.Words;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** The calls that NCCL debug logs show, and the selection that serves them. */
public final class Workload {
  /** In the order of {@code ncclDataType_t}. */
  private static final List<String> TYPES =
      List.of(
          "i8", "u8", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "bf16", "f8e4m3", "f8e5m2");

  /** In the order of {@code ncclRedOp_t}; every higher number is a user's PreMulSum. */
  private static final List<String> REDUCTIONS =
      List.of("sum", "prod", "max", "min", "avg", "premulsum");

  private static final List<String> REDUCING = List.of("AllReduce", "Reduce", "ReduceScatter");

  /** The collective whose functions run each of the other calls; empty for one that needs none. */
  private static final Map<String, String> COPYING =
      Map.ofEntries(
          Map.entry("allgather", "AllGather"),
          Map.entry("broadcast", "Broadcast"),
          Map.entry("allgatherv", "Broadcast"),
          Map.entry("send", "SendRecv"),
          Map.entry("recv", "SendRecv"),
          Map.entry("sendrecv", "SendRecv"),
          Map.entry("alltoall", "SendRecv"),
          Map.entry("gather", "SendRecv"),
          Map.entry("scatter", "SendRecv"),
          Map.entry("putsignal", ""),
          Map.entry("signal", ""),
          Map.entry("waitsignal", ""));

  private static final int MOST_NAMES = 256;
  private static final int GZIP_MAGIC = 0x1f8b;

  /** All that was seen of one name. */
  private static final class Tally {
    /** Calls by reduction and type; the last type stands for unknown ones. */
    final long[][] calls = new long[REDUCTIONS.size()][TYPES.size() + 1];

    long whole;
    long damaged;
  }

  private final Map<String, Tally> tallies = new HashMap<>();
  private long calls;

  public void read(Path log) {
    try (InputStream in = Files.newInputStream(log)) {
      read(in, log.toString());
    } catch (IOException e) {
      throw Io.failure("read", log, e);
    }
  }

  /** Adds a log, plain or gzipped. */
  public void read(InputStream log, String name) {
    long before = calls;
    try {
      InputStream buffered = new BufferedInputStream(log);
      buffered.mark(2);
      boolean zipped = (buffered.read() << 8 | buffered.read()) == GZIP_MAGIC;
      buffered.reset();
      LogScanner.scan(zipped ? new GZIPInputStream(buffered, 1 << 16) : buffered, new Counter());
    } catch (IOException e) {
      throw Io.failure("read", name, e);
    }
    if (calls == before) {
      throw new KernelgenException(
          name
              + " holds no NCCL calls; run the workload with NCCL_DEBUG=INFO"
              + " NCCL_DEBUG_SUBSYS=COLL,TUNING, and keep its log as plain UTF-8 text or gzip; or leave this log out");
    }
  }

  /** The selection file, and what its reader should know. */
  public Result selection() {
    SortedMap<String, SortedSet<String>> lines = new TreeMap<>();
    List<String> warnings = new ArrayList<>();
    new TreeMap<>(tallies)
        .forEach(
            (name, tally) -> {
              Optional<String> reducing =
                  REDUCING.stream().filter(name::equalsIgnoreCase).findFirst();
              String coll = reducing.orElse(COPYING.get(Words.lower(name)));
              if (coll == null) {
                if (tally.whole + tally.damaged > 0) {
                  warnings.add(
                      Words.count(tally.whole + tally.damaged, "call")
                          + " to '"
                          + name
                          + "', which stock NCCL doesn't have; if it is a fork's, add its selector by hand");
                }
              } else if (reducing.isPresent() && tally.whole > 0) {
                addReductions(coll, tally, lines);
                if (tally.damaged > 0) {
                  warnings.add(
                      "skipped "
                          + Words.count(tally.damaged, "torn " + coll + " line")
                          + "; NCCL_DEBUG_FILE=nccl.%h.%p.log gives each rank a clean log");
                }
              } else if (!coll.isEmpty()) {
                add(
                    lines,
                    "coll=" + coll,
                    tally.whole > 0
                        ? Words.count(tally.whole, name + " call")
                        : name + " was named, but no whole call was logged");
              }
            });
    if (lines.isEmpty()) {
      throw new KernelgenException(
          "the logs hold no call that runs a known kernel; they name only "
              + Words.some(new TreeSet<>(tallies.keySet()), 5));
    }
    List<String> messages =
        new ArrayList<>(warnings.stream().map(warning -> "warning: " + warning).toList());
    messages.add(Words.count(lines.size(), "selector") + " from " + Words.count(calls, "call"));
    return new Result(text(lines, warnings), messages, false);
  }

  private static void addReductions(
      String coll, Tally tally, SortedMap<String, SortedSet<String>> lines) {
    for (int op = 0; op < REDUCTIONS.size(); op++) {
      long[] byType = tally.calls[op];
      long total = Arrays.stream(byType).sum();
      if (total > 0) {
        String types =
            IntStream.range(0, TYPES.size())
                .filter(type -> byType[type] > 0)
                .mapToObj(TYPES::get)
                .collect(joining(","));
        boolean unknownType = byType[TYPES.size()] > 0;
        add(
            lines,
            "coll=" + coll + " red=" + REDUCTIONS.get(op) + (unknownType ? "" : " type=" + types),
            Words.count(total, "call") + (unknownType ? ", some of an unknown type" : ""));
      }
    }
  }

  private static void add(
      SortedMap<String, SortedSet<String>> lines, String selector, String comment) {
    lines.computeIfAbsent(selector, key -> new TreeSet<>()).add(comment);
  }

  private static String text(SortedMap<String, SortedSet<String>> lines, List<String> warnings) {
    List<List<String>> rows = new ArrayList<>();
    lines.forEach(
        (selector, comments) -> rows.add(List.of(selector, "# " + String.join(", ", comments))));
    return Selector.HEADER
        + "\n"
        + "# Each line keeps every algorithm and protocol, since other sizes and machines pick others.\n"
        + "# Add the calls that the logged run never made: they will fail with a message.\n"
        + warnings.stream().map(warning -> "# Warning: " + warning + "\n").collect(joining())
        + Table.of(rows);
  }

  private final class Counter implements LogScanner.Listener {
    @Override
    public void call(String name, int datatype, int op) {
      Tally tally = tally(name);
      tally.calls[Math.min(op, REDUCTIONS.size() - 1)][Math.min(datatype, TYPES.size())]++;
      tally.whole++;
      calls++;
    }

    @Override
    public void damaged(String name) {
      tally(name).damaged++;
    }

    @Override
    public void tuned(String name) {
      tally(name);
    }

    /** Noise can invent any number of names, so past a limit the unknown ones share a tally. */
    private Tally tally(String name) {
      Tally tally = tallies.get(name);
      if (tally != null) {
        return tally;
      }
      boolean known =
          COPYING.containsKey(Words.lower(name))
              || REDUCING.stream().anyMatch(name::equalsIgnoreCase);
      return tallies.computeIfAbsent(
          known || tallies.size() < MOST_NAMES ? name : "others", key -> new Tally());
    }
  }
}
