package dev.kernelgen.internal.measure;

import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.kernel.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;

/** Chooses the kernels to compile alone, so that few of them show every value of every axis. */
final class Sampler {
  private static final int FEWEST = 4;
  private static final int MOST = 48;

  /** A value that no sample has yet counts for more than any balance among the others. */
  private static final double UNSEEN = 1e6;

  /** How many kernels have a value, and how many of the samples. */
  private static final class Tally {
    int kernels;
    int samples;

    double need() {
      return samples == 0 ? UNSEEN + kernels : kernels / (samples + 0.5);
    }
  }

  private record Term(String axis, String value) {}

  private record Candidate(Row kernel, List<Tally> tallies) {
    double need() {
      double need = 0;
      for (Tally tally : tallies) {
        need += tally.need();
      }
      return need;
    }
  }

  private Sampler() {}

  /** The same order on every run, which a resumed run relies on, and with no pattern in it. */
  static List<Row> shuffled(List<Row> kernels) {
    List<Row> order = new ArrayList<>(kernels);
    Collections.shuffle(order, new Random(1));
    return order;
  }

  /**
   * The samples. Unless the user says how many, there is one for each factor of the model, within a
   * third of all kernels, and more if it takes more to show every value.
   */
  static List<Row> choose(List<Row> kernels, OptionalInt wanted) {
    Map<Term, Tally> tallies = new HashMap<>();
    List<Candidate> left = new ArrayList<>();
    for (Row kernel : shuffled(kernels)) {
      List<Tally> own = new ArrayList<>();
      for (Map.Entry<String, AxisValue> term : kernel.point().values().entrySet()) {
        Tally tally =
            tallies.computeIfAbsent(
                new Term(term.getKey(), term.getValue().name()), unused -> new Tally());
        tally.kernels++;
        own.add(tally);
      }
      left.add(new Candidate(kernel, own));
    }
    int least = wanted.orElse(Math.max(FEWEST, Math.min(tallies.size(), kernels.size() / 3)));
    List<Row> samples = new ArrayList<>();
    while (!left.isEmpty() && samples.size() < wanted.orElse(MOST)) {
      Candidate next = left.remove(neediest(left));
      if (samples.size() >= least && next.need() < UNSEEN) {
        break;
      }
      next.tallies.forEach(tally -> tally.samples++);
      samples.add(next.kernel);
    }
    return List.copyOf(samples);
  }

  private static int neediest(List<Candidate> candidates) {
    int best = 0;
    double most = 0;
    for (int i = 0; i < candidates.size(); i++) {
      double need = candidates.get(i).need();
      if (need > most) {
        best = i;
        most = need;
      }
    }
    return best;
  }
}
