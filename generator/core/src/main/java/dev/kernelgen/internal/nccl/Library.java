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
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Both of a checkout's catalogs, selected together and rendered.
 *
 * @param parts the output of the device catalog, then that of the symmetric one
 */
public record Library(Choices choices, List<Output> parts) {
  private static final int SYMBOLS_SHOWN = 2;
  private static final String FITTED =
      " empty; this build compiles them for a target that gives them a body";
  private static final String STOPPING =
      " empty on some GPUs; there this build makes them stop with a message";

  public static Library of(Checkout checkout, Choices choices, Diagnostics diagnostics) {
    Request request = Requests.forCheckout(checkout, choices.whenAttached(), diagnostics);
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

  /** What the audit finds for the build's own GPUs. */
  List<String> faults() {
    return (choices.toolchain().images().isEmpty() ? Stream.<Output>of() : parts.stream())
        .map(part -> new Auditor(part.arrangement().selection(), Lacking.NOTHING))
        .flatMap(auditor -> auditor.audit(choices.gpus()).faults().stream())
        .map(fault -> TextReport.describe(fault, SYMBOLS_SHOWN))
        .toList();
  }

  /**
   * Where a build that is otherwise NCCL's own differs from it, so as to launch no empty kernel.
   */
  List<String> departures() {
    if (choices.settings().packed() || choices.subset().missing().steers()) {
      return List.of();
    }
    Map<String, List<String>> symbols = new LinkedHashMap<>();
    for (Output part : parts) {
      Selection selection = part.arrangement().selection();
      for (Kernel kernel : selection.built()) {
        if (selection.reach().fitted(kernel).isPresent()) {
          symbols.computeIfAbsent(FITTED, how -> new ArrayList<>()).add(kernel.symbol());
        } else if (selection.withoutBody(kernel) == Outcome.Effect.STOPS) {
          symbols.computeIfAbsent(STOPPING, how -> new ArrayList<>()).add(kernel.symbol());
        }
      }
    }
    return symbols.entrySet().stream()
        .map(
            kind ->
                "NCCL's own build would leave "
                    + Words.count(kind.getValue().size(), "kernel")
                    + kind.getKey()
                    + ": "
                    + Words.some(kind.getValue(), SYMBOLS_SHOWN))
        .toList();
  }
}
