package dev.kernelgen.internal.nccl;

import dev.kernelgen.internal.catalog.BuiltIns;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.CatalogReader;
import dev.kernelgen.internal.catalog.Problems;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.engine.Engine;
import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.engine.Request;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Choices;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.select.Filter;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Builds the engine's request from a run's options. This is where NCCL's releases, checkouts and
 * {@code ONLY_FUNCS} turn into catalogs and filters, so that the engine need not know of them.
 */
public final class Requests {
  private final Choices choices;
  private final NcclSource source;
  private final Diagnostics diagnostics;

  private Requests(Choices choices, Optional<String> nccl, Diagnostics diagnostics) {
    this(choices, NcclSource.of(nccl), diagnostics);
  }

  private Requests(Choices choices, NcclSource source, Diagnostics diagnostics) {
    this.choices = choices;
    this.source = source;
    this.diagnostics = diagnostics;
  }

  /** The request for the one catalog that the options name. */
  public static Request forCatalog(Choices choices, Diagnostics diagnostics) {
    if (choices.catalogs().size() > 1) {
      throw Fail.because("only a checkout takes more than one --catalog", "run once for each");
    }
    Requests requests = new Requests(choices, choices.nccl(), diagnostics);
    Inventory inventory =
        requests.inventory(choices.catalogs().stream().findFirst().orElse(Checkout.SYMMETRIC));
    requests.source.checkWholeCheckout(inventory.catalog());
    requests.check(inventory.catalog());
    return requests.request(List.of(inventory));
  }

  /** The request for both of a checkout's catalogs: the device one, then the symmetric one. */
  static Request forCheckout(Checkout checkout, Choices choices, Diagnostics diagnostics) {
    Requests requests = new Requests(choices, NcclSource.of(checkout), diagnostics);
    Map<String, Inventory> given = new HashMap<>();
    for (String name : choices.catalogs()) {
      Inventory inventory = requests.read(name);
      String family = inventory.catalog().origin().family();
      if (!Checkout.FAMILIES.contains(family) || given.put(family, inventory) != null) {
        throw Fail.because(
            name + " can't be attached",
            "a checkout takes one catalog that extends 'device' and one that extends 'symmetric'");
      }
    }
    return requests.request(
        Checkout.FAMILIES.stream()
            .map(family -> given.computeIfAbsent(family, requests::read))
            .toList());
  }

  /** The catalogs of the library that wrote some logs; none where no option says which it was. */
  public static List<Inventory> forLogs(Choices choices, Diagnostics diagnostics) {
    Requests requests = new Requests(choices, choices.nccl(), diagnostics);
    List<String> names = choices.catalogs();
    if (names.isEmpty() && choices.nccl().isPresent()) {
      names =
          requests
              .source
              .checkout()
              .map(checkout -> new Attachment(checkout.root()))
              .filter(Attachment::exists)
              .map(attachment -> attachment.read().all(Option.CATALOG))
              .filter(attached -> !attached.isEmpty())
              .orElse(Checkout.FAMILIES);
    }
    return names.stream().map(requests::read).toList();
  }

  private Inventory read(String name) {
    Inventory inventory = inventory(name);
    check(inventory.catalog());
    return inventory;
  }

  private Inventory inventory(String name) {
    String release =
        source.isMixed()
            ? source.release(
                CatalogReader.read(name, source.release(), Map.of(), new Problems())
                    .origin()
                    .family())
            : source.release();
    return Inventory.read(name, release, choices.variables(), choices.settings());
  }

  /** What a catalog writes when it is asked for no more than NCCL's script is. */
  private SortedMap<String, String> plainOutput(String name) {
    Arguments plain = Arguments.NONE.with(Option.BUILD, Words.spelling(choices.settings().build()));
    Diagnostics unheard = new Diagnostics();
    Requests requests = new Requests(Choices.parse(plain), source, unheard);
    Request request = requests.request(List.of(requests.inventory(name)));
    return Output.of(request, Engine.arrange(request, unheard).get(0)).rendered().files();
  }

  private void check(Catalog catalog) {
    source
        .check(catalog, choices.settings().build(), () -> plainOutput(catalog.origin().name()))
        .ifPresent(diagnostics::add);
    Steering.check(catalog, source.checkout().map(Checkout::root), choices);
    // The scripts began to list their sources when CMake came to need them.
    if (choices.settings().build() == Settings.Build.CMAKE
        && Checkout.FAMILIES.contains(catalog.origin().family())
        && catalog.outputs().listing().isEmpty()) {
      throw Fail.because(
          "NCCL " + catalog.origin().release() + " has no CMake build",
          "use --build make, or a later release");
    }
  }

  private Request request(List<Inventory> inventories) {
    checkVariables(inventories);
    if (choices.onlyFuncs().isPresent() && inventories.stream().noneMatch(OnlyFuncs::appliesTo)) {
      diagnostics.warn(
          "ONLY_FUNCS applies only to the device catalog, so every kernel here stays",
          "use --only for a subset");
    }
    return new Request(
        inventories.stream().map(one -> new Request.Part(one, filter(one))).toList(),
        () -> relatives(inventories),
        choices.toolchain(),
        choices.subset(),
        choices.budget(),
        Stream.concat(choices.selectionFiles().stream(), source.files().stream()).toList());
  }

  /** A misspelled variable would change nothing, in silence. */
  private void checkVariables(List<Inventory> inventories) {
    List<String> known =
        inventories.stream().flatMap(one -> one.catalog().vars().keySet().stream()).toList();
    for (String name : choices.variables().keySet()) {
      if (!known.contains(name)) {
        throw Fail.at(
            "--set " + name,
            "the catalog has no such variable",
            "add it under 'vars', or use another (" + Words.suggest(name, known) + ")");
      }
    }
  }

  private Filter filter(Inventory inventory) {
    return choices
        .onlyFuncs()
        .filter(pattern -> OnlyFuncs.appliesTo(inventory))
        .map(
            pattern ->
                new OnlyFuncs(pattern, choices.subset().missing()).on(inventory, diagnostics))
        .orElse(Filter.NONE);
  }

  /** One selection serves every built-in catalog, so a word that any of them knows is no error. */
  private List<Catalog> relatives(List<Inventory> inventories) {
    if (inventories.stream()
        .noneMatch(one -> BuiltIns.hasKernels(one.catalog().origin().family()))) {
      return List.of();
    }
    // A catalog may name its own release, as in device@2.30.7.
    String own = inventories.get(0).catalog().origin().release();
    String release = own.isEmpty() ? source.release() : own;
    return BuiltIns.all().keySet().stream()
        .filter(BuiltIns::hasKernels)
        .map(name -> CatalogReader.read(name, release, Map.of(), new Problems()))
        .toList();
  }
}
