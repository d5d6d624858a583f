package dev.kernelgen.internal.nccl.release;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Origin;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.catalog.Settings.Build;
import dev.kernelgen.internal.catalog.reader.CatalogReader;
import dev.kernelgen.internal.engine.Request;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.kernel.GpuCoverage;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.BuildBudget;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.options.ParsedOptions;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.select.Filter;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The NCCL that a run is for: a release, or a checkout of one. It reads that NCCL's catalogs,
 * refuses those that don't fit it, and makes the engine's request for them.
 *
 * @param given false where the release is only the default
 */
public record NcclSource(String release, boolean given, Optional<Checkout> checkout) {

  /** What {@code --nccl} names. */
  public static NcclSource named(String typed, Function<Path, Checkout> readCheckout) {
    String release = typed.strip().replaceFirst("^[vV]?([\\d.]+)(-\\d+)?$", "$1");
    if (Fingerprints.releases().contains(release)) {
      return new NcclSource(release, true, Optional.empty());
    } else if (typed.isEmpty() || !Files.exists(Path.of(typed))) {
      throw Fail.because(
          "unknown release '" + typed + "', and there is no checkout at that path",
          Words.suggest(release, Fingerprints.releases()));
    }
    return of(readCheckout.apply(Path.of(typed)));
  }

  public static NcclSource of(Checkout checkout) {
    return new NcclSource(checkout.release(), true, Optional.of(checkout));
  }

  public Inventory read(String name, ParsedOptions options) {
    return Inventory.read(name, releaseFor(name), options.variables(), options.settings());
  }

  /** A checkout's device catalog, then its symmetric one; built-in unless the options name one. */
  public List<Inventory> readBoth(ParsedOptions options) {
    Map<String, Inventory> named = new HashMap<>();
    for (String name : options.arguments().all(Option.CATALOG)) {
      Inventory inventory = read(name, options);
      String family = inventory.catalog().origin().family();
      if (!Checkout.FAMILIES.contains(family) || named.put(family, inventory) != null) {
        throw Fail.because(
            name + " can't be attached",
            "a checkout takes one catalog that extends 'device' and one that extends 'symmetric'");
      }
    }
    return Checkout.FAMILIES.stream()
        .map(family -> named.computeIfAbsent(family, name -> read(name, options)))
        .toList();
  }

  /** The first of those, without its rows. Its errors are left for {@link #readBoth} to report. */
  public Catalog deviceCatalog(ParsedOptions options) {
    return Stream.concat(
            options.arguments().all(Option.CATALOG).stream(), Stream.of(Checkout.DEVICE))
        .map(
            name ->
                CatalogReader.read(
                    name, releaseFor(name), options.variables(), new CatalogErrors()))
        .filter(catalog -> catalog.origin().family().equals(Checkout.DEVICE))
        .findFirst()
        .orElseThrow();
  }

  /** Checks the catalogs, and applies {@code ONLY_FUNCS} to them. */
  public Request request(
      List<Inventory> inventories, ParsedOptions options, Diagnostics diagnostics) {
    inventories.forEach(inventory -> check(inventory.catalog(), options, diagnostics));
    return options.request(
        OnlyFuncs.apply(options, inventories, diagnostics),
        release,
        checkout.map(found -> Checkout.files(found.root())).orElse(List.of()));
  }

  /**
   * With a built-in catalog alone, nothing stands in for a change to the checkout's other script.
   */
  public void checkWholeCheckout(Catalog catalog) {
    if (catalog.origin().files().isEmpty()
        && Checkout.FAMILIES.contains(catalog.origin().family())) {
      checkout.ifPresent(Checkout::requireStock);
    }
  }

  /** Refuses a catalog that is not for this release or checkout, or for these options. */
  public void check(Catalog catalog, ParsedOptions options, Diagnostics diagnostics) {
    Origin origin = catalog.origin();
    Build build = options.settings().build();
    if (!Checkout.FAMILIES.contains(origin.family())) {
      return;
    } else if (checkout.isEmpty() && given && !origin.release().equals(release)) {
      throw Fail.because(
          origin.name() + " is for NCCL " + origin.release() + ", not " + release,
          "drop --nccl, or extend plain '" + origin.family() + "' to follow it");
    }
    checkout
        .flatMap(found -> found.check(catalog, build, () -> plainOutput(origin.name(), build)))
        .ifPresent(diagnostics::add);
    Steering.check(catalog, checkout.map(Checkout::root), options);
    // The scripts began to list their sources when CMake came to need them.
    if (build == Build.CMAKE && catalog.outputs().listing().isEmpty()) {
      throw Fail.because(
          "NCCL " + origin.release() + " has no CMake build",
          "use --build make, or a later release");
    }
  }

  /** What a catalog writes when it is asked for no more than NCCL's script is. */
  private SortedMap<String, String> plainOutput(String name, Build build) {
    Inventory inventory = Inventory.read(name, releaseFor(name), Map.of(), Settings.plain(build));
    Outcomes all =
        Outcomes.of(
            new GpuCoverage(inventory, Toolchain.of(null, null)),
            Filter.NONE,
            Selection.EVERYTHING);
    BuildBudget any = new BuildBudget(1, OptionalDouble.empty());
    return Renderer.render(Arrangement.of(List.of(all), any).get(0)).files();
  }

  /** Between two releases, a checkout's two scripts may be those of different ones. */
  private String releaseFor(String name) {
    return checkout
        .filter(found -> !found.release(Checkout.DEVICE).equals(found.release(Checkout.SYMMETRIC)))
        .flatMap(
            mixed ->
                Optional.of(
                        CatalogReader.read(name, release, Map.of(), new CatalogErrors())
                            .origin()
                            .family())
                    .filter(Checkout.FAMILIES::contains)
                    .map(mixed::release))
        .orElse(release);
  }
}
