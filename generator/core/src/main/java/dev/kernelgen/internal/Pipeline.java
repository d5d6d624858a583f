package dev.kernelgen.internal;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.Auditor;
import dev.kernelgen.internal.catalog.BuiltIns;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.CatalogReader;
import dev.kernelgen.internal.catalog.Problems;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Reach;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.nccl.Checkout;
import dev.kernelgen.internal.nccl.NcclSource;
import dev.kernelgen.internal.nccl.OnlyFuncs;
import dev.kernelgen.internal.render.Rendered;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.select.Selector;
import dev.kernelgen.internal.select.Vocabulary;
import dev.kernelgen.internal.sync.Changes;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs the steps from a request to an arrangement, and gathers what the user should be told. */
public final class Pipeline {
  private final Request request;
  private final NcclSource nccl;
  private final List<String> messages = new ArrayList<>();

  public Pipeline(Request request) {
    this.request = request;
    this.nccl = NcclSource.of(request.one(Option.NCCL));
  }

  /** Loads the YAML parser and FreeMarker on another core, while the caller reads its arguments. */
  public static void warmUp() {
    Thread thread =
        new Thread(
            () -> {
              CatalogReader.read("generic", "", new Problems());
              Renderer.load();
            },
            "warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  /** The request's one catalog, selected and laid out. */
  public Arrangement arrange() {
    if (request.all(Option.CATALOG).size() > 1) {
      throw new KernelgenException("only attach takes more than one --catalog");
    }
    Inventory inventory = read(request.one(Option.CATALOG).orElse(Checkout.SYMMETRIC));
    nccl.checkWholeCheckout(inventory.catalog());
    return arrange(List.of(inventory)).get(0);
  }

  /** Catalogs that make one library, and so share one selection. */
  public List<Arrangement> arrange(List<Inventory> inventories) {
    List<Selector> selectors = request.selectors();
    checkWords(selectors, inventories.stream().map(Inventory::catalog).toList());
    Toolchain toolchain = request.toolchain();
    Optional<OnlyFuncs> filter =
        request.one(Option.ONLY_FUNCS).filter(text -> !text.isEmpty()).map(OnlyFuncs::new);
    if (filter.isPresent() && inventories.stream().noneMatch(OnlyFuncs::appliesTo)) {
      warn(
          "ONLY_FUNCS applies only to the device catalog, so every kernel here stays; use --only for a subset");
    }
    List<Selection> selections = new ArrayList<>();
    for (Inventory inventory : inventories) {
      Optional<OnlyFuncs> own = filter.filter(unused -> OnlyFuncs.appliesTo(inventory));
      Predicate<String> keeps = own.map(found -> found.on(inventory)).orElse(label -> true);
      Selection selection = new Selection(new Reach(inventory, toolchain), keeps, selectors);
      own.ifPresent(found -> found.surprises(selection).forEach(this::warn));
      selections.add(selection);
    }
    checkUse(selectors, selections);
    return Arrangement.of(selections, request.jobs());
  }

  public Inventory read(String catalog) {
    Inventory inventory = Inventory.read(catalog, nccl.release(), request.settings());
    nccl.check(inventory.catalog()).ifPresent(this::warn);
    return inventory;
  }

  public Audit audit(Arrangement arrangement) {
    Toolchain toolchain = arrangement.selection().reach().toolchain();
    if (toolchain.images().isEmpty()) {
      throw new KernelgenException(
          "audit needs to know what is compiled; pass --arch, such as --arch 90,100");
    }
    return Auditor.audit(
        arrangement.selection(),
        request.one(Option.GPU).map(ArchList::gpus).orElse(toolchain.gpus()));
  }

  public void sync(Arrangement arrangement, Rendered rendered, OutputDirectory output) {
    Precautions.spareInputs(inputs(arrangement, rendered), rendered, output.path());
    Precautions.unreadNames(arrangement, rendered).forEach(this::warn);
    Changes changes = output.sync(OutputDirectory.encode(rendered.files()));
    if (!changes.foreign().isEmpty()) {
      warn(
          "replaced "
              + Words.count(changes.foreign().size(), "file")
              + " that kernelgen had not written: "
              + Words.some(changes.foreign(), 3));
    }
    say(arrangement.summary() + "; " + changes);
  }

  /** The user's files behind an output. */
  public List<Path> inputs(Arrangement arrangement, Rendered rendered) {
    return Stream.of(
            arrangement.catalog().origin().files(),
            rendered.templates(),
            request.all(Option.ONLY_FILE).stream().map(Path::of).toList(),
            nccl.files())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  public void writeInputs(Arrangement arrangement, Rendered rendered) {
    request
        .one(Option.INPUTS)
        .map(Path::of)
        .ifPresent(
            file -> {
              try {
                Files.write(
                    file, inputs(arrangement, rendered).stream().map(Path::toString).toList());
              } catch (IOException e) {
                throw Io.failure("write", file, e);
              }
            });
  }

  public void say(String message) {
    messages.add(message);
  }

  public void warn(String message) {
    say("warning: " + message);
  }

  public List<String> messages() {
    return messages.stream().distinct().toList();
  }

  /** One selection serves every built-in catalog, so a word that any of them knows is no error. */
  private void checkWords(List<Selector> selectors, List<Catalog> catalogs) {
    if (Vocabulary.of(catalogs).unknownIn(selectors).isEmpty()) {
      return;
    }
    List<Catalog> known = new ArrayList<>(catalogs);
    if (catalogs.stream().anyMatch(catalog -> BuiltIns.hasKernels(catalog.origin().family()))) {
      BuiltIns.all().keySet().stream()
          .filter(BuiltIns::hasKernels)
          .forEach(name -> known.add(CatalogReader.read(name, nccl.release(), new Problems())));
    }
    List<String> unknown = Vocabulary.of(known).unknownIn(selectors);
    if (!unknown.isEmpty()) {
      throw new KernelgenException(String.join("\n", unknown));
    }
  }

  private void checkUse(List<Selector> selectors, List<Selection> selections) {
    String names =
        selections.stream()
            .map(s -> s.inventory().catalog().origin().toString())
            .collect(joining(" and "));
    if (!selectors.isEmpty()
        && selections.stream().allMatch(selection -> selection.built().isEmpty())) {
      throw new KernelgenException(
          "the selection keeps nothing of "
              + names
              + ": "
              + whyNothing(selectors.get(0), selections.get(0)));
    }
    List<String> idle =
        selectors.stream()
            .filter(
                selector -> selections.stream().noneMatch(selection -> selection.uses(selector)))
            .map(Selector::where)
            .toList();
    if (!idle.isEmpty()) {
      warn("nothing in " + names + " matches " + Words.some(idle, 5));
    }
  }

  private static String whyNothing(Selector first, Selection selection) {
    if (selection.uses(first)) {
      return "what it matches is dropped by ONLY_FUNCS, or is of no use to the GPUs of --arch; widen one of them";
    }
    List<String> valid =
        selection.inventory().rows().stream()
            .filter(row -> row.exclusion().isEmpty())
            .map(row -> "'" + selection.selectorFor(row) + "'")
            .toList();
    return first.where() + " matches no kernel; " + Words.suggest(first.toString(), valid);
  }
}
