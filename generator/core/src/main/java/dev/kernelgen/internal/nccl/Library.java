package dev.kernelgen.internal.nccl;

import dev.kernelgen.internal.audit.Auditor;
import dev.kernelgen.internal.audit.Lacking;
import dev.kernelgen.internal.audit.TextReport;
import dev.kernelgen.internal.engine.Engine;
import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.engine.Request;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.options.Choices;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.text.Diagnostics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Both of a checkout's catalogs, selected together and rendered.
 *
 * @param parts the output of the device catalog, then that of the symmetric one
 */
public record Library(Choices choices, List<Output> parts) {
  private static final int SYMBOLS_SHOWN = 2;

  public static Library of(Checkout checkout, Choices choices, Diagnostics diagnostics) {
    Request request = Requests.forCheckout(checkout, choices, diagnostics);
    return new Library(
        choices,
        Engine.arrange(request, diagnostics).stream().map(one -> Output.of(request, one)).toList());
  }

  /** Where NCCL's builds expect a part's files, from their object directory. */
  static String directory(Output part) {
    return part.arrangement().catalog().origin().family().equals(Checkout.DEVICE)
        ? "gensrc"
        : "gensrc/symmetric";
  }

  List<Path> inputs() {
    return parts.stream().flatMap(part -> part.inputs().stream()).distinct().toList();
  }

  /** The audit's faults, but for those of ONLY_FUNCS, which has warnings of its own. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    for (Output part : choices.toolchain().images().isEmpty() ? List.<Output>of() : parts) {
      Selection selection = part.arrangement().selection();
      Set<String> filtered =
          selection.inventory().rows().stream()
              .filter(row -> selection.outcome(row).reason() == Outcome.Reason.FILTERED)
              .map(Kernel::symbol)
              .collect(Collectors.toSet());
      new Auditor(selection, Lacking.NOTHING)
          .audit(choices.gpus()).faults().stream()
              .filter(fault -> !filtered.contains(fault.symbols().get(0)))
              .forEach(fault -> faults.add(TextReport.describe(fault, SYMBOLS_SHOWN)));
    }
    return faults;
  }
}
