package dev.kernelgen.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Reach;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.select.Missing;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Preset;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.select.Selector;
import dev.kernelgen.internal.select.Subset;
import dev.kernelgen.internal.select.Vocabulary;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.List;
import java.util.stream.Stream;

/** Takes a request through selection and layout. It reads and writes no file. */
public final class Engine {
  private static final int IDLE_SELECTORS_SHOWN = 5;

  private Engine() {}

  /** The arrangement of each of the request's parts, in order. */
  public static List<Arrangement> arrange(Request request, Diagnostics diagnostics) {
    List<Catalog> catalogs =
        request.parts().stream().map(part -> part.inventory().catalog()).toList();
    if (request.subset().missing() == Missing.FALLBACK) {
      catalogs.forEach(Engine::requireFallbacks);
    }
    Subset subset = inOwnWords(request, catalogs);
    List<Selection> selections =
        request.parts().stream()
            .map(
                part ->
                    Selection.of(
                        new Reach(part.inventory(), request.toolchain()), part.filter(), subset))
            .toList();
    checkUse(subset, selections, diagnostics);
    List<Arrangement> arrangements = Arrangement.of(selections, request.budget());
    request.budget().check(arrangements).ifPresent(diagnostics::add);
    return arrangements;
  }

  private static void requireFallbacks(Catalog catalog) {
    if (catalog.rules().fallbacks().isEmpty() && catalog.rules().shared().isEmpty()) {
      throw Fail.at(
          catalog.origin(),
          "this catalog names no kernel to fall back on",
          "add a rule under 'fallbacks', or use --missing error");
    }
  }

  private static Subset inOwnWords(Request request, List<Catalog> catalogs) {
    Subset subset = request.subset();
    if (subset.isEverything()) {
      return subset;
    }
    Vocabulary own = new Vocabulary(catalogs);
    if (own.unknownIn(subset.selectors()).isEmpty()) {
      return subset.map(own::inOwnWords);
    }
    Vocabulary wider =
        new Vocabulary(
            Stream.concat(catalogs.stream(), request.relatives().get().stream()).toList());
    List<Diagnostic> unknown = wider.unknownIn(subset.selectors());
    if (!unknown.isEmpty()) {
      throw KernelgenException.of(unknown);
    }
    return subset.map(own::inOwnWords).map(wider::inOwnWords);
  }

  private static void checkUse(Subset subset, List<Selection> selections, Diagnostics diagnostics) {
    if (subset.isEverything()) {
      return;
    }
    String names =
        selections.stream()
            .map(selection -> selection.inventory().catalog().origin().toString())
            .collect(joining(" and "));
    if (selections.stream().noneMatch(Engine::servesAnyCall)
        && !selections.stream().allMatch(Engine::isServedElsewhere)) {
      throw keepsNothing(names, subset, selections.get(0));
    }
    List<String> idle =
        subset.selectors().stream()
            .filter(selector -> selections.stream().noneMatch(one -> one.uses(selector)))
            .filter(selector -> !Preset.owns(selector))
            .map(Selector::where)
            .toList();
    if (!idle.isEmpty()) {
      diagnostics.warn(
          "nothing in " + names + " matches " + Words.some(idle, IDLE_SELECTORS_SHOWN), "");
    }
  }

  /** A steered library needs such a catalog's tables even if it keeps none of its kernels. */
  private static boolean isServedElsewhere(Selection selection) {
    Inventory inventory = selection.inventory();
    return selection.subset().missing().steers()
        && !inventory.catalog().rules().fallbacks().isEmpty()
        && inventory.rows().stream().allMatch(row -> inventory.fallback(row).isEmpty());
  }

  private static boolean servesAnyCall(Selection selection) {
    return selection.inventory().rows().stream().map(selection::outcome).anyMatch(Outcome::hasCode);
  }

  private static KernelgenException keepsNothing(String names, Subset subset, Selection selection) {
    String cause = "the selection keeps nothing of " + names + ": ";
    if (subset.only().isEmpty() || selection.uses(subset.only().get(0))) {
      String droppers =
          Stream.of(subset.except().isEmpty() ? "" : "--except", selection.filter().name())
              .filter(name -> !name.isEmpty())
              .map(name -> "dropped by " + name + ", or is ")
              .collect(joining());
      return Fail.because(
          cause + "what it matches is " + droppers + "of no use to the GPUs of --arch",
          "widen one of them");
    }
    Selector first = subset.only().get(0);
    List<String> valid =
        selection.inventory().rows().stream()
            .filter(row -> row.exclusion().isEmpty())
            .map(row -> "'" + selection.selectorFor(row) + "'")
            .toList();
    return Fail.because(
        cause + first.where() + " matches no kernel", Words.suggest(first.toString(), valid));
  }
}
