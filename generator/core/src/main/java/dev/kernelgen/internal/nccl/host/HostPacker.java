package dev.kernelgen.internal.nccl.host;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Groups host sources into units of even size, keeping apart those that conflict. */
final class HostPacker {
  /**
   * About this many tokens of source go into a unit. They take three times as long to compile as
   * the unit's headers do, and the unit is still shorter than the longest device unit.
   */
  private static final int TOKENS_PER_UNIT = 64_000;

  private static final int DEALS_TRIED = 6;

  /**
   * The outcome.
   *
   * @param units the largest first, each with its sources in order
   * @param alone why each of the other sources is in none
   */
  record Packing(List<List<HostFile>> units, Map<Path, String> alone) {}

  private final MergeConflicts clashes;
  private final Map<List<Integer>, Optional<String>> judged = new HashMap<>();
  private final Map<Path, String> reasons = new HashMap<>();

  private HostPacker(MergeConflicts clashes) {
    this.clashes = clashes;
  }

  static Packing pack(List<HostFile> sources, MergeConflicts clashes) {
    return new HostPacker(clashes).pack(sources);
  }

  private Packing pack(List<HostFile> sources) {
    Map<Path, String> alone = new LinkedHashMap<>();
    List<HostFile> order = new ArrayList<>();
    for (HostFile source : sources) {
      clashes
          .whyAlone(source)
          .ifPresentOrElse(why -> alone.put(source.path(), why), () -> order.add(source));
    }
    order.sort(Comparator.comparingInt(source -> -source.outline().tokens()));
    List<List<HostFile>> best = deal(order);
    for (int i = 1; i < DEALS_TRIED; i++) {
      List<List<HostFile>> units = deal(order);
      best = units.size() < best.size() ? units : best;
    }
    best.stream()
        .filter(unit -> unit.size() == 1)
        .map(unit -> unit.get(0).path())
        .forEach(path -> alone.put(path, reasons.getOrDefault(path, "fills a unit")));
    return new Packing(
        best.stream()
            .filter(unit -> unit.size() > 1)
            .sorted(Comparator.comparingLong(unit -> -size(unit)))
            .toList(),
        alone);
  }

  /**
   * Gives each source to the emptiest unit that can take it. One that needs a new unit moves to the
   * front of the order, so that the next deal places it while there is room.
   */
  private List<List<HostFile>> deal(List<HostFile> order) {
    List<List<HostFile>> units = new ArrayList<>();
    long wanted = Math.max(1, Math.round((double) size(order) / TOKENS_PER_UNIT));
    while (units.size() < wanted) {
      units.add(new ArrayList<>());
    }
    for (int i = 0; i < order.size(); i++) {
      HostFile source = order.get(i);
      units.sort(Comparator.comparingLong(HostPacker::size));
      if (units.stream().noneMatch(unit -> join(unit, source))) {
        units.add(new ArrayList<>(List.of(source)));
        order.add(0, order.remove(i));
      }
    }
    return units;
  }

  /** Puts a source after those members that can't harm it, if it can't harm the rest. */
  private boolean join(List<HostFile> unit, HostFile source) {
    int place = 0;
    while (place < unit.size() && clash(unit.get(place), source).isEmpty()) {
      place++;
    }
    for (HostFile later : unit.subList(place, unit.size())) {
      Optional<String> clash = clash(source, later);
      if (clash.isPresent()) {
        reasons.put(
            source.path(), "can't come before " + later.path().getFileName() + ": " + clash.get());
        return false;
      }
    }
    unit.add(place, source);
    return true;
  }

  private Optional<String> clash(HostFile earlier, HostFile later) {
    return judged.computeIfAbsent(
        List.of(earlier.index(), later.index()), key -> clashes.whyNotAfter(earlier, later));
  }

  private static long size(List<HostFile> sources) {
    long tokens = 0;
    for (HostFile source : sources) {
      tokens += source.outline().tokens();
    }
    return tokens;
  }
}
