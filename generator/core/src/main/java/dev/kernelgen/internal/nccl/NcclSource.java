package dev.kernelgen.internal.nccl;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Origin;
import dev.kernelgen.internal.catalog.Settings.Build;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;

/**
 * What {@code --nccl} names: a release, or a checkout that is one.
 *
 * @param given false where the release is only the default
 */
public record NcclSource(String release, boolean given, Optional<Checkout> checkout) {
  private static final String DEFAULT_RELEASE = "2.27.3";

  public static NcclSource of(Optional<String> option) {
    String typed = option.orElse(DEFAULT_RELEASE);
    String release = typed.strip().replaceFirst("^[vV]?([\\d.]+)(-\\d+)?$", "$1");
    if (Fingerprints.releases().contains(release)) {
      return new NcclSource(release, option.isPresent(), Optional.empty());
    } else if (typed.isEmpty() || !Files.exists(Path.of(typed))) {
      throw Fail.because(
          "unknown release '" + typed + "', and there is no checkout at that path",
          Words.suggest(release, Fingerprints.releases()));
    }
    return of(Checkout.read(Path.of(typed)));
  }

  static NcclSource of(Checkout checkout) {
    return new NcclSource(checkout.release(), true, Optional.of(checkout));
  }

  /** The release for a catalog of one family. */
  String release(String family) {
    return checkout
        .filter(found -> Checkout.FAMILIES.contains(family))
        .map(found -> found.release(family))
        .orElse(release);
  }

  /** Whether the checkout's two scripts are those of different releases. */
  boolean isMixed() {
    return !release(Checkout.DEVICE).equals(release(Checkout.SYMMETRIC));
  }

  /** Refuses a catalog that is not for this release or checkout; else may give a warning. */
  public Optional<Diagnostic> check(
      Catalog catalog, Build build, Supplier<SortedMap<String, String>> output) {
    Origin origin = catalog.origin();
    if (!Checkout.FAMILIES.contains(origin.family())) {
      return Optional.empty();
    } else if (checkout.isEmpty() && given && !origin.release().equals(release)) {
      throw Fail.because(
          origin.name() + " is for NCCL " + origin.release() + ", not " + release,
          "drop --nccl, or extend plain '" + origin.family() + "' to follow it");
    }
    return checkout.flatMap(found -> found.check(catalog, build, output));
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

  public List<Path> files() {
    return checkout.map(found -> Checkout.files(found.root())).orElse(List.of());
  }
}
