package dev.kernelgen.internal.select;

import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.catalog.Value;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.kernel.Reach;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Which rows of a catalog get code, and which get a stub that fails loudly. */
public final class Selection {
  private final Reach reach;
  private final Inventory inventory;
  private final List<Selector> selectors;
  private final Fate[] fates;
  private final BitSet built = new BitSet();
  private final BitSet stubbed = new BitSet();
  private final Set<String> usedSelectors = new HashSet<>();
  private final Map<Integer, List<Kernel>> aliases = new HashMap<>();

  /**
   * Decides every row's fate.
   *
   * @param filter drops rows by label, before the selectors and without a stub
   * @param selectors none keeps everything
   */
  public Selection(Reach reach, Predicate<String> filter, List<Selector> selectors) {
    this.reach = reach;
    this.inventory = reach.inventory();
    this.selectors = selectors;
    this.fates = new Fate[inventory.rows().size()];
    BitSet wanted = new BitSet();
    for (Kernel row : inventory.rows()) {
      if (!row.launchable()) {
        fates[row.index()] = Fate.EXCLUDED;
      } else if (!filter.test(row.label())) {
        fates[row.index()] = Fate.FILTERED;
      } else if (isSelected(row)) {
        wanted.set(inventory.primary(row).index());
      }
      if (!inventory.isPrimary(row)) {
        aliases
            .computeIfAbsent(inventory.primary(row).index(), index -> new ArrayList<>())
            .add(row);
      }
    }
    for (Kernel row : inventory.rows()) {
      if (fates[row.index()] == null) {
        Kernel primary = inventory.primary(row);
        Fate fate = wanted.get(primary.index()) ? fateOfWanted(primary) : Fate.UNSELECTED;
        fates[row.index()] = fate;
        built.set(primary.index(), fate == Fate.KEPT);
        stubbed.set(primary.index(), fate != Fate.KEPT && isLoud());
      }
    }
  }

  public Reach reach() {
    return reach;
  }

  public Inventory inventory() {
    return inventory;
  }

  public Fate fate(Kernel row) {
    return fates[row.index()];
  }

  /** Whether the output may differ from the reference bytes in order to fail loudly. */
  public boolean isLoud() {
    return isSubset() || inventory.settings().packed();
  }

  public boolean isSubset() {
    return !selectors.isEmpty();
  }

  public boolean isBuilt(Kernel kernel) {
    return built.get(kernel.index());
  }

  public boolean isStub(Kernel kernel) {
    return stubbed.get(kernel.index());
  }

  public List<Kernel> built() {
    return built.stream().mapToObj(inventory.rows()::get).toList();
  }

  /** The kernels that have a place in the tables, stubs too, in the catalog's order. */
  public List<Kernel> slots() {
    return inventory.rows().stream().filter(row -> isBuilt(row) || isStub(row)).toList();
  }

  /** The function whose entry point launches this one, unless that was dropped. */
  public Optional<Kernel> launcher(Kernel function) {
    return inventory
        .launcher(function)
        .filter(launcher -> isBuilt(function) && fate(launcher) == Fate.KEPT);
  }

  public boolean hasOwnLauncher(Kernel function) {
    return inventory.isLauncher(function) && launcher(function).isPresent();
  }

  /** Whether a selector matches any row here. */
  public boolean uses(Selector selector) {
    return usedSelectors.contains(selector.where());
  }

  public List<Selector> selectorsOf(Kernel row) {
    if (selectors.isEmpty()) {
      return List.of();
    }
    Map<String, Set<String>> words = Vocabulary.wordsOf(inventory, row);
    return selectors.stream().filter(selector -> selector.matches(words)).toList();
  }

  /** The selector that keeps every call that can reach this kernel. */
  public String selectorFor(Kernel kernel) {
    List<Kernel> rows = new ArrayList<>(aliases.getOrDefault(kernel.index(), List.of()));
    rows.add(kernel);
    StringJoiner selector = new StringJoiner(" ");
    for (String axis : inventory.catalog().callAxes()) {
      List<String> values = new ArrayList<>(2);
      for (Kernel row : rows) {
        Value value = row.point().values().get(axis);
        if (value != null && !values.contains(value.name())) {
          values.add(value.name());
        }
      }
      if (!values.isEmpty()) {
        selector.add(axis + "=" + String.join(",", values));
      }
    }
    return selector.toString();
  }

  /** What a call says when it finds no body here. */
  public String message(Kernel kernel) {
    String call = "kernelgen: '" + selectorFor(kernel) + "'";
    if (kernel.exclusion().isPresent()) {
      Rules.Exclusion exclusion = kernel.exclusion().get().fact();
      return call + " has no kernel: " + exclusion.why() + "; " + exclusion.fix();
    } else if (isBuilt(kernel)) {
      return call
          + " chose a kernel that was not compiled for this GPU; it needs "
          + kernel.guard().architectures();
    } else if (inventory.settings().packed()
        && !reach.usable(kernel)
        && fate(kernel) != Fate.UNSELECTED) {
      return call
          + " chose a kernel that none of this build's architectures can use; build for this GPU (--arch)";
    }
    return call
        + " is not in this build; add it to the selection (--only or --only-file) and rebuild";
  }

  private boolean isSelected(Kernel row) {
    List<Selector> matching = selectorsOf(row);
    if (row.exclusion().isEmpty()) {
      matching.forEach(selector -> usedSelectors.add(selector.where()));
    }
    return selectors.isEmpty() || !matching.isEmpty();
  }

  private Fate fateOfWanted(Kernel primary) {
    if (primary.exclusion().isPresent()) {
      return Fate.ABSENT;
    }
    return inventory.settings().packed() && !reach.usable(primary) ? Fate.UNUSABLE : Fate.KEPT;
  }
}
