package dev.kernelgen.internal.nccl.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Origin;
import dev.kernelgen.internal.catalog.Settings.Build;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An NCCL source tree. Its two generator scripts tell which release it is, or that it is a fork.
 *
 * @param version what its version.mk says
 * @param fingerprints of its scripts, by the catalog that stands in for each
 * @param scripts what they write, for those whose fingerprint is that of no release
 */
public record Checkout(
    Path root,
    String version,
    Map<String, String> fingerprints,
    Map<String, ScriptOutput> scripts) {
  public static final String DEVICE = "device";
  public static final String SYMMETRIC = "symmetric";
  public static final List<String> FAMILIES = List.of(DEVICE, SYMMETRIC);

  private static final int FILES_SHOWN = 5;
  private static final String VERSION_FILE = "makefiles/version.mk";

  /** Runs each script that is no release's. Only attach and the checkout's builds may call this. */
  public static Checkout readAndRun(Path root) {
    return read(root, (family, fingerprint) -> ScriptOutput.run(script(root, family)));
  }

  /**
   * Reads a checkout. {@code unknown} says what a script that is no release's writes, given its
   * catalog and fingerprint.
   */
  public static Checkout read(Path root, BiFunction<String, String, ScriptOutput> unknown) {
    for (Path file : files(root)) {
      if (!Files.isRegularFile(file)) {
        throw Fail.because(
            root + " is not a checkout of NCCL 2.27.3 or later: it has no " + root.relativize(file),
            "name the directory that holds NCCL's src and makefiles");
      }
    }
    String text = Io.read(root.resolve(VERSION_FILE));
    String version =
        Stream.of("MAJOR", "MINOR", "PATCH")
            .map(
                part -> {
                  Matcher number =
                      Pattern.compile("(?m)^NCCL_" + part + "\\s*[:?]?=\\s*(\\d+)").matcher(text);
                  if (!number.find()) {
                    throw Fail.because(
                        root.resolve(VERSION_FILE) + " doesn't set NCCL_" + part,
                        "restore that line");
                  }
                  return number.group(1);
                })
            .collect(joining("."));
    Map<String, String> fingerprints = new HashMap<>();
    Map<String, ScriptOutput> scripts = new HashMap<>();
    for (String family : FAMILIES) {
      String fingerprint = Io.sha256(Io.read(script(root, family)).getBytes(UTF_8));
      fingerprints.put(family, fingerprint);
      if (Fingerprints.releasesWith(family, fingerprint).isEmpty()) {
        scripts.put(family, unknown.apply(family, fingerprint));
      }
    }
    return new Checkout(root, version, Map.copyOf(fingerprints), Map.copyOf(scripts));
  }

  /** Whether a directory is NCCL's source, and not just somewhere that holds built files. */
  public static boolean isAt(Path directory) {
    return files(directory).stream().anyMatch(Files::exists);
  }

  static List<Path> files(Path root) {
    return List.of(root.resolve(VERSION_FILE), script(root, DEVICE), script(root, SYMMETRIC));
  }

  /** What the unknown scripts wrote, as {@link ScriptOutput#recorded} reads it. */
  public String scriptRecord() {
    return FAMILIES.stream()
        .map(family -> written(family).record(family + " " + fingerprints.get(family)))
        .collect(joining());
  }

  /** The known release that fits best: by its scripts first, then by its number. */
  String release() {
    return Fingerprints.releases().stream()
        .reduce((best, next) -> fit(next) >= fit(best) ? next : best)
        .orElseThrow();
  }

  /**
   * The release for one catalog. Between releases, the two scripts may be those of different ones.
   */
  String release(String family) {
    List<String> stock = stockReleases(family);
    return stock.isEmpty() || stock.contains(release()) ? release() : stock.get(stock.size() - 1);
  }

  private int fit(String release) {
    int scripts =
        (int) FAMILIES.stream().filter(family -> stockReleases(family).contains(release)).count();
    return 2 * scripts + (release.equals(version) ? 1 : 0);
  }

  /**
   * Refuses a catalog that may not write what this checkout's script would; else may warn.
   *
   * @param output gives the files of the catalog's reference layout, with no selection
   */
  Optional<Diagnostic> check(
      Catalog catalog, Build build, Supplier<SortedMap<String, String>> output) {
    Origin origin = catalog.origin();
    String family = origin.family();
    Path script = script(root, family);
    String actual = requireNonNull(fingerprints.get(family));
    List<String> stock = stockReleases(family);
    if (stock.isEmpty() && !origin.files().isEmpty() && written(family).ran()) {
      requireSameOutput(origin, build, output.get());
      return Optional.empty();
    } else if (written(family).wasAttachedWith(origin)) {
      // That attach compared the two, and each build compares them again.
      return Optional.empty();
    } else if (!catalog.fingerprint().isEmpty()) {
      if (!catalog.fingerprint().equals(actual)) {
        throw Fail.because(
            script + " is not the script that " + origin.name() + " was written for",
            "bring the catalog up to date with it, then set 'fingerprint: " + actual + "'");
      }
      return Optional.empty();
    }
    if (stock.contains(origin.release())) {
      return Fingerprints.releases().contains(version)
          ? Optional.empty()
          : Optional.of(
              Diagnostics.warning(
                  "",
                  "NCCL "
                      + version
                      + " is unknown to this kernelgen, but its scripts are those of "
                      + origin.release(),
                  ""));
    } else if (!stock.isEmpty()) {
      throw Fail.because(
          origin.name()
              + " is for NCCL "
              + origin.release()
              + ", but "
              + script
              + " is that of "
              + stock.get(stock.size() - 1),
          "extend that release, or plain '" + family + "' to follow the checkout");
    } else if (origin.files().isEmpty()) {
      throw forked(family, "");
    }
    throw Fail.because(
        script
            + " is not NCCL's own, and "
            + written(family).problem()
            + ", so nothing shows that "
            + origin.name()
            + " writes the same kernels",
        (written(family).untried() ? "attach the checkout" : "let python3 run it")
            + ", and kernelgen will compare what the two write; or check that yourself, and add"
            + " 'fingerprint: "
            + actual
            + "' to the catalog");
  }

  /** Refuses a fork, for a command that was given the checkout in place of a release. */
  void requireStock() {
    for (String family : FAMILIES) {
      if (stockReleases(family).isEmpty()) {
        throw forked(family, ". For stock kernels regardless, pass --nccl " + release());
      }
    }
  }

  private void requireSameOutput(Origin origin, Build build, SortedMap<String, String> ours) {
    SortedMap<String, String> theirs = written(origin.family()).files(build);
    List<String> different =
        Stream.concat(theirs.keySet().stream(), ours.keySet().stream())
            .distinct()
            .filter(
                name ->
                    !ours.containsKey(name)
                        || !Io.sha256(ours.get(name).getBytes(UTF_8)).equals(theirs.get(name)))
            .toList();
    if (!different.isEmpty()) {
      Path script = script(root, origin.family());
      throw Fail.at(
          origin.name(),
          "it doesn't write what "
              + script
              + " writes, so the fork's change would be lost; they differ in "
              + Words.some(different, FILES_SHOWN),
          "add the differences to the catalog. To see them, run '"
              + (build == Build.CMAKE ? "NCCL_USE_CMAKE=1 " : "")
              + "python3 "
              + script
              + " DIR', then 'kernelgen check DIR --strict --catalog "
              + origin.name()
              + " --nccl "
              + origin.release()
              + " --build "
              + Words.spelling(build)
              + "'");
    }
  }

  private KernelgenException forked(String family, String otherFix) {
    ScriptOutput script = written(family);
    return Fail.because(
        script(root, family)
            + " is not the script of any release that kernelgen knows (the checkout says "
            + version
            + "), and "
            + (script.ran() ? "it writes other files than they do" : script.problem())
            + ", so its kernels could be lost",
        (written(family).untried() ? "if you trust the checkout, attach it; " : "")
            + "for a fork or a newer release, pass --catalog a file that says 'extends: "
            + family
            + "@"
            + release()
            + "' and adds the differences (docs/catalogs.md)"
            + otherFix);
  }

  private ScriptOutput written(String family) {
    return scripts.getOrDefault(family, ScriptOutput.NOT_RUN);
  }

  private List<String> stockReleases(String family) {
    return written(family).ran()
        ? Fingerprints.releasesWriting(family, written(family))
        : Fingerprints.releasesWith(family, requireNonNull(fingerprints.get(family)));
  }

  private static Path script(Path root, String family) {
    return root.resolve(
        family.equals(DEVICE) ? "src/device/generate.py" : "src/device/symmetric/generate.py");
  }
}
