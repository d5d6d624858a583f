package dev.kernelgen;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kernelgen.internal.command.Resolver;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;

/** What many tests need. */
public final class Fixtures {
  public static final Path ROOT = Path.of(System.getProperty("kernelgen.root"));

  /** Eleven lines; a test's own start at line 12. */
  public static final String SMALL =
      """
      version: 1
      extends: generic
      vars: {prefix: k, header: k.cuh, parameters: int* out}
      axes:
        op: [add, mul]
        type:
          f32: {cxx: float}
          f16: {cxx: half, tags: [small]}
      kernels: {every: {op: all, type: all}}
      names:
        default: {symbol: "k_{op}_{type}", call: "run<{type.cxx}>(out)"}
      """;

  private Fixtures() {}

  public static Options nccl(String catalog, String release) {
    return Options.defaults().catalog(catalog).nccl(release);
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Options catalog(Path directory, String yaml) {
    return Options.defaults().catalog(write(directory.resolve("catalog.yaml"), yaml).toString());
  }

  public static Arrangement arrange(Options options) {
    Diagnostics diagnostics = new Diagnostics();
    return new Resolver(options.arguments(), diagnostics).forCatalog().arrange(diagnostics).get(0);
  }

  public static SortedMap<String, String> render(Options options) {
    return Renderer.render(arrange(options)).files();
  }

  public static List<String> symbols(Options options) {
    return Kernelgen.list(options, "names").output().lines().toList();
  }

  /** The text of each diagnostic whose severity is WARNING. */
  public static List<String> warnings(Result result) {
    return result.diagnostics().stream()
        .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.WARNING)
        .map(Diagnostic::text)
        .toList();
  }

  public static String refusal(Runnable call) {
    return assertThrows(KernelgenException.class, call::run).getMessage();
  }

  public static String refusal(Options options) {
    return refusal(() -> render(options));
  }

  /** The rows of a table among the test resources, without its heading. */
  public static List<List<String>> table(String name) {
    return Io.read(ROOT.resolve("generator/core/src/test/resources").resolve(name))
        .lines()
        .skip(1)
        .map(line -> List.of(line.split("\t")))
        .toList();
  }
}
