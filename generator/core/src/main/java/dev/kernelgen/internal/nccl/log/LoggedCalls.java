package dev.kernelgen.internal.nccl.log;

import static dev.kernelgen.internal.nccl.log.LoggedCollectives.REDUCTIONS;
import static dev.kernelgen.internal.nccl.log.LoggedCollectives.TYPES;

import dev.kernelgen.internal.nccl.log.LoggedCollectives.Collective;
import dev.kernelgen.internal.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What NCCL's debug logs show of each collective: its calls by reduction and type, its torn and
 * tuning lines, and the calls that were reported as not built. Its memory doesn't grow with the
 * logs.
 */
final class LoggedCalls implements LogScanner.Listener {
  /** Stands for every type that stock NCCL doesn't have. */
  static final int UNKNOWN_TYPE = TYPES.size();

  private static final int MOST_UNKNOWN_NAMES = 256;

  /** All that was seen of one logged name. */
  static final class Tally {
    final Optional<Collective> collective;

    /** The whole calls, by reduction and type. */
    final long[][] calls = new long[REDUCTIONS.size()][TYPES.size() + 1];

    /** The reductions and types that the library reported as not being in its build. */
    final boolean[][] missed = new boolean[REDUCTIONS.size()][TYPES.size() + 1];

    long whole;
    long torn;
    boolean missedSome;

    /** A call was missed, and the report names no reduction that stock NCCL has. */
    boolean missedUnknown;

    /** Some log has tuning lines for it but no call, so its types are unknown. */
    boolean onlyTuned;

    private boolean calledInThisLog;
    private boolean tunedInThisLog;

    private Tally(Optional<Collective> collective) {
      this.collective = collective;
    }
  }

  private final LoggedCollectives collectives;
  private final Map<String, Tally> tallies = new HashMap<>();
  private boolean seenInThisLog;

  LoggedCalls(LoggedCollectives collectives) {
    this.collectives = collectives;
  }

  SortedMap<String, Tally> byName() {
    return new TreeMap<>(tallies);
  }

  /** Ends one log, and says whether it showed anything. */
  boolean endLog() {
    for (Tally tally : tallies.values()) {
      tally.onlyTuned |= tally.tunedInThisLog && !tally.calledInThisLog;
      tally.tunedInThisLog = false;
      tally.calledInThisLog = false;
    }
    boolean seen = seenInThisLog;
    seenInThisLog = false;
    return seen;
  }

  @Override
  public void call(String name, int datatype, int op) {
    Tally tally = tally(name);
    tally.calls[Math.min(op, REDUCTIONS.size() - 1)][Math.min(datatype, UNKNOWN_TYPE)]++;
    tally.whole++;
    tally.calledInThisLog = true;
  }

  @Override
  public void torn(String name) {
    tally(name).torn++;
  }

  @Override
  public void tuned(String name) {
    tally(name).tunedInThisLog = true;
  }

  @Override
  public void missed(String name, String reduction, String type) {
    Tally tally = tally(name);
    List<String> reductions = LoggedCollectives.reductionsOf(reduction);
    int datatype = TYPES.indexOf(Words.lower(type));
    for (String each : reductions) {
      tally.missed[REDUCTIONS.indexOf(each)][datatype < 0 ? UNKNOWN_TYPE : datatype] = true;
    }
    tally.missedSome = true;
    tally.missedUnknown |= reductions.isEmpty();
  }

  /** Noise can invent any number of names, so past a limit the unknown ones share a tally. */
  private Tally tally(String name) {
    seenInThisLog = true;
    Tally tally = tallies.get(name);
    if (tally != null) {
      return tally;
    }
    Optional<Collective> collective = collectives.find(name);
    boolean fits = collective.isPresent() || tallies.size() < MOST_UNKNOWN_NAMES;
    return tallies.computeIfAbsent(fits ? name : "others", key -> new Tally(collective));
  }
}
