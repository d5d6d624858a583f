package dev.kernelgen.internal;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.select.Selector;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Options as the user gave them, and what they mean. */
public record Request(Map<Option, List<String>> given) {
  public static final Request EMPTY = new Request(Map.of());

  /** A constant, so that the output doesn't depend on the machine. */
  private static final int DEFAULT_JOBS = 16;

  private static final int MAX_JOBS = 4096;

  public List<String> all(Option option) {
    return given.getOrDefault(option, List.of());
  }

  public Optional<String> one(Option option) {
    return all(option).stream().findFirst();
  }

  public Request with(Option option, String value) {
    return with(option, List.of(value));
  }

  public Request with(Option option, List<String> values) {
    Map<Option, List<String>> changed = new EnumMap<>(Option.class);
    changed.putAll(given);
    changed.put(option, List.copyOf(values));
    changed.values().removeIf(List::isEmpty);
    return new Request(Collections.unmodifiableMap(changed));
  }

  public Request plus(Option option, String value) {
    return with(option, Stream.concat(all(option).stream(), Stream.of(value)).toList());
  }

  public Settings settings() {
    String thisOs = System.getProperty("os.name", "").startsWith("Windows") ? "windows" : "linux";
    return new Settings(
        Words.parse(Settings.Build.class, "build system", one(Option.BUILD).orElse("make")),
        Words.parse(Settings.Os.class, "operating system", one(Option.OS).orElse(thisOs)),
        Words.parse(Settings.Layout.class, "layout", one(Option.LAYOUT).orElse("reference")),
        Boolean.parseBoolean(one(Option.EXACT_KERNEL_NAMES).orElse(""))
            ? Settings.Naming.EXACT
            : Settings.Naming.SHORT);
  }

  public Toolchain toolchain() {
    return Toolchain.of(one(Option.ARCH).orElse(null), one(Option.CUDA).orElse(null));
  }

  public int jobs() {
    String typed = one(Option.JOBS).orElse(Integer.toString(DEFAULT_JOBS));
    int jobs = typed.matches("\\d{1,4}") ? Integer.parseInt(typed) : 0;
    if (jobs < 1 || jobs > MAX_JOBS) {
      throw new KernelgenException("--jobs must be from 1 to " + MAX_JOBS + ", not " + typed);
    }
    return jobs;
  }

  public List<Selector> selectors() {
    List<Selector> selectors = new ArrayList<>();
    all(Option.ONLY).forEach(text -> selectors.add(Selector.parse(text, "--only '" + text + "'")));
    all(Option.ONLY_FILE).forEach(file -> selectors.addAll(Selector.read(Path.of(file))));
    return List.copyOf(selectors);
  }
}
