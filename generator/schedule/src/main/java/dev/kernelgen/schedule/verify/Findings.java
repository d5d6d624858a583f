package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Collects the verifier's faults and warnings. One mistake can spoil every chunk, so only the first
 * few of each kind get a message.
 */
final class Findings {
  private static final int FAULTS_OF_A_KIND = 8;

  private final Map<Kind, List<Finding>> faults = new EnumMap<>(Kind.class);
  private final Map<String, Repeated> warnings = new LinkedHashMap<>();
  private long leftOut;

  void fault(Kind kind, Supplier<String> message, Place... places) {
    List<Finding> kept = faults.computeIfAbsent(kind, unused -> new ArrayList<>());
    List<Place> where = List.of(places);
    if (!where.isEmpty()
        && kept.stream().anyMatch(f -> f.places().equals(where))
        && kind != Kind.LIMIT) {
      return;
    }
    if (kept.size() < FAULTS_OF_A_KIND) {
      kept.add(new Finding(kind, message.get(), where));
    } else {
      leftOut++;
    }
  }

  /** Words the first warning on a topic, and counts the rest. */
  void warn(String topic, Supplier<String> message, Place... places) {

    warnings.compute(
        topic,
        (unused, seen) ->
            seen == null
                ? new Repeated(new Finding(Kind.WARNING, message.get(), List.of(places)), 0)
                : new Repeated(seen.first(), seen.more() + 1));
  }

  /** Turns the warning on a topic, if there is one, into a fault. */
  void promote(String topic, Kind kind) {
    Repeated warning = warnings.remove(topic);
    if (warning != null) {
      fault(kind, warning.counted()::message, warning.first().places().toArray(Place[]::new));
    }
  }

  boolean hasFaults() {
    return !faults.isEmpty();
  }

  /** Takes over another's faults, each with a suffix, and its warnings on new topics. */
  void include(Findings other, String suffix) {
    for (List<Finding> kind : other.faults.values()) {
      for (Finding f : kind) {
        fault(f.kind(), () -> f.message() + suffix, f.places().toArray(Place[]::new));
      }
    }
    leftOut += other.leftOut;
    other.warnings.forEach(warnings::putIfAbsent);
  }

  Verdict verdict() {
    return new Verdict(
        faults.values().stream().flatMap(List::stream).toList(),
        leftOut,
        warnings.values().stream().map(Repeated::counted).toList());
  }

  private record Repeated(Finding first, long more) {
    Finding counted() {
      String count = more > 0 ? " (and " + more + " more like it)" : "";
      return new Finding(first.kind(), first.message() + count, first.places());
    }
  }
}
