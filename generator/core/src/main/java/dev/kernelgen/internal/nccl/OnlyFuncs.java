package dev.kernelgen.internal.nccl;

import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.select.Fate;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** NCCL's {@code ONLY_FUNCS}, quirks included, and warnings where those quirks bite. */
public record OnlyFuncs(String pattern) {
  private static final int SHOWN = 3;
  private static final int MOST_ALTERNATIVES_EXAMINED = 200;

  /** Only a catalog with a placeholder function has something to put in a dropped one's place. */
  public static boolean appliesTo(Inventory inventory) {
    return !inventory.catalog().placeholders().function().isEmpty();
  }

  /** NCCL appends the anchor to the whole pattern, so it binds only the last alternative. */
  public Predicate<String> on(Inventory inventory) {
    return FuncPattern.matching(pattern + "$", labels(inventory))::contains;
  }

  public List<String> surprises(Selection selection) {
    Inventory inventory = selection.inventory();
    List<String> warnings = new ArrayList<>(ofAlternatives(labels(inventory)));
    List<Kernel> dropped =
        inventory.rows().stream().filter(row -> selection.fate(row) == Fate.FILTERED).toList();
    if (selection.built().stream().anyMatch(kernel -> kernel.label().startsWith("Broadcast "))
        && dropped.stream().anyMatch(row -> row.label().startsWith("AllGatherV "))) {
      warnings.add(
          "ONLY_FUNCS keeps Broadcast without all of AllGatherV, which runs grouped Broadcasts; add '|AllGatherV * *'");
    }
    List<String> twins =
        dropped.stream()
            .filter(row -> selection.isBuilt(inventory.primary(row)))
            .map(Kernel::label)
            .toList();
    if (!twins.isEmpty()) {
      warnings.add(
          "ONLY_FUNCS leaves "
              + Words.some(twins, SHOWN)
              + " empty, although signed and unsigned types share code that is built; name both, as in [iu]32");
    }
    if (!dropped.isEmpty()) {
      warnings.add(
          "ONLY_FUNCS drops "
              + Words.count(dropped.size(), "function")
              + ": calls to them succeed and do nothing; with --only in its place they fail loudly");
    }
    return warnings;
  }

  private List<String> ofAlternatives(List<String> labels) {
    List<String> alternatives = FuncPattern.alternatives(pattern);
    List<String> warnings = new ArrayList<>();
    // Back-references and flags reach across alternatives, which then can't be tried alone.
    if (alternatives.size() > MOST_ALTERNATIVES_EXAMINED
        || pattern.matches("(?s).*(\\\\[1-9]|\\(\\?[a-z]+\\)).*")) {
      return warnings;
    }
    Set<String> meant = FuncPattern.matching("(?:" + pattern + ")$", labels);
    for (int i = 0; i < alternatives.size(); i++) {
      String alternative = alternatives.get(i);
      Set<String> kept =
          FuncPattern.matching(
              i == alternatives.size() - 1 ? alternative + "$" : alternative, labels);
      List<String> extra = kept.stream().filter(label -> !meant.contains(label)).toList();
      if (kept.isEmpty()) {
        warnings.add(
            "'"
                + alternative
                + "' in ONLY_FUNCS matches nothing; "
                + Words.suggest(alternative, labels));
      } else if (!extra.isEmpty()) {
        warnings.add(
            "'"
                + alternative
                + "' in ONLY_FUNCS is not anchored, since only the last alternative is, so it also keeps "
                + Words.some(extra, SHOWN));
      }
    }
    return warnings;
  }

  private static List<String> labels(Inventory inventory) {
    return inventory.rows().stream().filter(Kernel::launchable).map(Kernel::label).toList();
  }
}
