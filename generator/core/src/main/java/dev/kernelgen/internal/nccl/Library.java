package dev.kernelgen.internal.nccl;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.Option;
import dev.kernelgen.internal.Pipeline;
import dev.kernelgen.internal.Request;
import dev.kernelgen.internal.audit.AuditReport;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.render.Rendered;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.select.Fate;
import dev.kernelgen.internal.select.Selection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Both of a checkout's catalogs, selected together and rendered. */
record Library(Pipeline pipeline, List<Part> parts) {
  /** One catalog's share. */
  record Part(Arrangement arrangement, Rendered rendered) {
    /** Where NCCL's builds expect this catalog's files, from their object directory. */
    String directory() {
      return arrangement.catalog().origin().family().equals(Checkout.DEVICE)
          ? "gensrc"
          : "gensrc/symmetric";
    }
  }

  private static final int SYMBOLS_SHOWN = 2;

  static Library of(Path checkout, Request request) {
    Pipeline pipeline = new Pipeline(request.with(Option.NCCL, checkout.toString()));
    Map<String, Inventory> given = new HashMap<>();
    for (String name : request.all(Option.CATALOG)) {
      Inventory inventory = pipeline.read(name);
      String family = inventory.catalog().origin().family();
      if (!Checkout.FAMILIES.contains(family) || given.put(family, inventory) != null) {
        throw new KernelgenException(
            name
                + " can't be attached: a checkout takes one catalog that extends 'device' and one that extends 'symmetric'");
      }
    }
    List<Inventory> inventories =
        Checkout.FAMILIES.stream()
            .map(family -> given.computeIfAbsent(family, pipeline::read))
            .toList();
    return new Library(
        pipeline,
        pipeline.arrange(inventories).stream()
            .map(one -> new Part(one, Renderer.render(one)))
            .toList());
  }

  List<Path> inputs() {
    return parts.stream()
        .flatMap(part -> pipeline.inputs(part.arrangement, part.rendered).stream())
        .distinct()
        .toList();
  }

  /** The audit's faults, but for those of ONLY_FUNCS, which has warnings of its own. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    for (Part part : parts) {
      Selection selection = part.arrangement.selection();
      if (!selection.reach().toolchain().images().isEmpty()) {
        Set<String> filtered =
            selection.inventory().rows().stream()
                .filter(row -> selection.fate(row) == Fate.FILTERED)
                .map(Kernel::symbol)
                .collect(Collectors.toSet());
        pipeline.audit(part.arrangement).faults().stream()
            .filter(fault -> !filtered.contains(fault.symbols().get(0)))
            .forEach(fault -> faults.add(AuditReport.describe(fault, SYMBOLS_SHOWN)));
      }
    }
    return faults;
  }
}
