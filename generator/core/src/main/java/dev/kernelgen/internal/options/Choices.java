package dev.kernelgen.internal.options;

import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.layout.Budget;
import dev.kernelgen.internal.select.Missing;
import dev.kernelgen.internal.select.Preset;
import dev.kernelgen.internal.select.SelectionFile;
import dev.kernelgen.internal.select.Selector;
import dev.kernelgen.internal.select.Subset;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a run's options mean. They are parsed and checked here, once, before any work starts.
 *
 * @param catalogs the names or files given; empty for the default
 * @param nccl a release or a checkout's path, for NCCL's layer to resolve
 * @param hostLayout that of an attached checkout's host code
 * @param variables replace the catalog's variables of the same names
 * @param gpus those to audit
 * @param selectionFiles the files behind {@code subset}
 * @param onlyFuncs NCCL's own filter
 * @param inputsList where {@code generate} lists the files that it read
 * @param force whether {@code generate} replaces files that kernelgen didn't write
 * @param strict whether {@code check} fails on a file that the catalog doesn't make
 */
public record Choices(
    List<String> catalogs,
    Optional<String> nccl,
    Settings settings,
    Settings.Layout hostLayout,
    Map<String, String> variables,
    Toolchain toolchain,
    List<Integer> gpus,
    Subset subset,
    List<Path> selectionFiles,
    Budget budget,
    Optional<String> onlyFuncs,
    Optional<Path> inputsList,
    boolean force,
    boolean strict) {
  /** A constant, so that the output doesn't depend on the machine. */
  private static final int DEFAULT_JOBS = 16;

  private static final int MAX_JOBS = 4096;

  public static Choices parse(Arguments given) {
    Toolchain toolchain =
        Toolchain.of(given.one(Option.ARCH).orElse(null), given.one(Option.CUDA).orElse(null));
    List<Path> files = given.all(Option.ONLY_FILE).stream().map(Path::of).toList();
    return new Choices(
        given.all(Option.CATALOG),
        given.one(Option.NCCL),
        settings(given),
        Words.parse(
            Settings.Layout.class,
            "layout",
            given.one(Option.HOST_LAYOUT).or(() -> given.one(Option.LAYOUT)).orElse("reference")),
        variables(given.all(Option.SET)),
        toolchain,
        given.one(Option.GPU).map(ArchList::gpus).orElse(toolchain.gpus()),
        subset(given, files),
        files,
        new Budget(
            given.one(Option.JOBS).map(Choices::jobs).orElse(DEFAULT_JOBS),
            given.one(Option.MEMORY).stream().mapToDouble(Budget::parseMegabytes).findFirst()),
        given.one(Option.ONLY_FUNCS).filter(pattern -> !pattern.isEmpty()),
        given.one(Option.INPUTS).map(Path::of),
        isOn(given, Option.FORCE),
        isOn(given, Option.STRICT));
  }

  /** The same choices, for a build that kernelgen runs. */
  public Choices whenAttached() {
    return new Choices(
        catalogs,
        nccl,
        settings.whenAttached(),
        hostLayout,
        variables,
        toolchain,
        gpus,
        subset,
        selectionFiles,
        budget,
        onlyFuncs,
        inputsList,
        force,
        strict);
  }

  private static Settings settings(Arguments given) {
    String thisOs = System.getProperty("os.name", "").startsWith("Windows") ? "windows" : "linux";
    return new Settings(
        Words.parse(Settings.Build.class, "build system", given.one(Option.BUILD).orElse("make")),
        Words.parse(Settings.Os.class, "operating system", given.one(Option.OS).orElse(thisOs)),
        Words.parse(Settings.Layout.class, "layout", given.one(Option.LAYOUT).orElse("reference")),
        isOn(given, Option.EXACT_KERNEL_NAMES) ? Settings.Naming.EXACT : Settings.Naming.SHORT,
        false);
  }

  private static Subset subset(Arguments given, List<Path> files) {
    List<Selector> only = new ArrayList<>();
    given.all(Option.PRESET).stream()
        .map(name -> Words.parse(Preset.class, "preset", name))
        .distinct()
        .forEach(preset -> only.addAll(preset.selectors()));
    only.addAll(selectors(given, Option.ONLY));
    files.forEach(file -> only.addAll(SelectionFile.read(file)));
    return new Subset(
        List.copyOf(only),
        selectors(given, Option.EXCEPT),
        Words.parse(Missing.class, "--missing", given.one(Option.MISSING).orElse("stop")));
  }

  private static List<Selector> selectors(Arguments given, Option option) {
    return given.all(option).stream()
        .map(text -> Selector.parse(text, "--" + Words.spelling(option) + " '" + text + "'"))
        .toList();
  }

  private static Map<String, String> variables(List<String> assignments) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      if (sides.length < 2 || sides[0].isBlank()) {
        throw Fail.because(
            "--set '" + assignment + "' is not NAME=VALUE", "write it like --set prefix=attn");
      }
      variables.put(sides[0].strip(), sides[1]);
    }
    return variables;
  }

  private static int jobs(String typed) {
    int jobs = typed.matches("\\d{1,4}") ? Integer.parseInt(typed) : 0;
    if (jobs < 1 || jobs > MAX_JOBS) {
      throw Fail.because("--jobs must be from 1 to " + MAX_JOBS + ", not " + typed, "");
    }
    return jobs;
  }

  private static boolean isOn(Arguments given, Option option) {
    return Boolean.parseBoolean(given.one(option).orElse(""));
  }
}
