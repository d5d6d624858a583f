package dev.kernelgen.internal.select;

import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.kernel.Reach;
import dev.kernelgen.internal.select.Outcome.Effect;
import dev.kernelgen.internal.select.Outcome.Reason;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The one place that decides what a call to each row does.
 *
 * <p>Rows that are aliases of one kernel share its code, so the sets here hold the indexes of those
 * kernels: if one of the rows is wanted, all of them run.
 */
final class Decider {
  private final Reach reach;
  private final Inventory inventory;
  private final Subset subset;
  private final SelectorSet only;
  private final SelectorSet except;
  private final BitSet filtered = new BitSet();
  private final BitSet usedOnly = new BitSet();
  private final BitSet usedExcept = new BitSet();

  /** The selection keeps these. */
  private final BitSet selected = new BitSet();

  /** Calls that reach these must give their result, through this kernel or another. */
  private final BitSet promised = new BitSet();

  /** Other kernels fall back on these. */
  private final BitSet general = new BitSet();

  /** The general kernels of the calls of which the filter keeps any row. */
  private final BitSet behindFilter = new BitSet();

  private Decider(Reach reach, Subset subset) {
    this.reach = reach;
    this.inventory = reach.inventory();
    this.subset = subset;
    this.only = new SelectorSet(inventory, subset.only(), true);
    this.except = new SelectorSet(inventory, subset.except(), false);
  }

  static Selection decide(Reach reach, Filter filter, Subset subset) {
    Decider decider = new Decider(reach, subset);
    List<Kernel> rows = reach.inventory().rows();
    List<Kernel> launchable = rows.stream().filter(Kernel::launchable).toList();
    launchable.stream()
        .filter(filter.keeps())
        .flatMap(row -> reach.inventory().fallback(row).stream())
        .forEach(server -> decider.behindFilter.set(server.index()));
    launchable.forEach(row -> decider.match(row, filter));
    decider.promised.stream().mapToObj(rows::get).forEach(decider::provideFor);
    List<Outcome> outcomes = rows.stream().map(decider::outcome).toList();
    return new Selection(reach, filter, subset, outcomes, decider.only, decider.used());
  }

  private void match(Kernel row, Filter filter) {
    boolean passes = filter.keeps().test(row);
    // A steered host launches nothing empty, so there the filter only narrows the selection.
    if (!passes && !subset.missing().steers()) {
      filtered.set(row.index());
      return;
    }
    int kernel = inventory.primary(row).index();
    BitSet keeping = only.matching(row);
    BitSet dropping = except.matching(row);
    if (row.exclusion().isEmpty()) {
      usedOnly.or(keeping);
      usedExcept.or(dropping);
    }
    if (passes && (subset.only().isEmpty() || !keeping.isEmpty()) && dropping.isEmpty()) {
      selected.set(kernel);
    }
    boolean callPasses =
        passes || inventory.fallback(row).filter(k -> behindFilter.get(k.index())).isPresent();
    if (subset.missing() == Missing.FALLBACK
        || (subset.missing() == Missing.ERROR && callPasses && isCallSelected(row))) {
      promised.set(kernel);
    }
  }

  /** A selector that names an algorithm still asks for the call, on machines without it too. */
  private boolean isCallSelected(Kernel row) {
    return (subset.only().isEmpty() || !only.matchingCallOf(row).isEmpty())
        && except.matchingCallOf(row).isEmpty();
  }

  /** Makes sure that something serves the calls to a promised kernel. */
  private void provideFor(Kernel kernel) {
    if (!(selected.get(kernel.index()) && canBuild(kernel))) {
      inventory
          .fallback(kernel)
          .filter(this::canBuild)
          .ifPresent(server -> general.set(server.index()));
    }
  }

  private boolean canBuild(Kernel kernel) {
    // On a later GPU, a steered host must turn away from a kernel whose guard left it no body.
    boolean leavesOutUnusable = inventory.settings().packed() || subset.missing().steers();
    return kernel.exclusion().isEmpty()
        && (leavesOutUnusable ? reach.usable(kernel) : reach.hasTarget(kernel));
  }

  private Outcome outcome(Kernel row) {
    if (!row.launchable()) {
      return new Outcome(Effect.NEVER_CALLED, Reason.EXCLUDED, Optional.empty());
    } else if (filtered.get(row.index())) {
      return new Outcome(Effect.DOES_NOTHING, Reason.FILTERED, Optional.empty());
    }
    Kernel kernel = inventory.primary(row);
    Reason reason = reason(kernel);
    if (reason == Reason.SELECTED || reason == Reason.GENERAL) {
      return new Outcome(Effect.RUNS, reason, Optional.of(kernel));
    } else if (!subset.missing().steers()) {
      boolean loud = Selection.isLoud(inventory, subset) || reason == Reason.UNUSABLE;
      return new Outcome(loud ? Effect.STOPS : Effect.DOES_NOTHING, reason, Optional.empty());
    }
    Optional<Kernel> server = inventory.fallback(kernel);
    return promised.get(kernel.index()) && server.map(k -> general.get(k.index())).orElse(true)
        ? new Outcome(Effect.REDIRECTED, reason, server)
        : new Outcome(Effect.REFUSED, reason, Optional.empty());
  }

  private Reason reason(Kernel kernel) {
    if (!selected.get(kernel.index())) {
      return general.get(kernel.index()) ? Reason.GENERAL : Reason.UNSELECTED;
    } else if (kernel.exclusion().isPresent()) {
      return Reason.ABSENT;
    }
    return canBuild(kernel) ? Reason.SELECTED : Reason.UNUSABLE;
  }

  private List<Selector> used() {
    return new Subset(only.numbered(usedOnly), except.numbered(usedExcept), subset.missing())
        .selectors();
  }
}
