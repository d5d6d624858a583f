package dev.kernelgen.internal;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.NamePattern;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Source;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.render.Rendered;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The checks that need the rendered output, and come before any of it is written. */
final class Precautions {
  private static final List<String> ENGINE_NAMES =
      List.of(Kernel.SYMBOL, Kernel.FILE, Kernel.GROUP, Kernel.DEPFILE, Kernel.LAUNCHER);

  private Precautions() {}

  static void spareInputs(List<Path> inputs, Rendered rendered, Path directory) {
    for (Path input : inputs) {
      String name = String.valueOf(input.getFileName());
      Path output = directory.resolve(name);
      try {
        if (rendered.files().containsKey(name)
            && Files.exists(output)
            && Files.isSameFile(input, output)) {
          throw new KernelgenException(
              "can't write "
                  + output
                  + ": it is one of this run's inputs; name another output directory");
        }
      } catch (IOException e) {
        throw Io.failure("read", input, e);
      }
    }
  }

  /** Any name is allowed, so a misspelled override would otherwise change nothing in silence. */
  static List<String> unreadNames(Arrangement arrangement, Rendered rendered) {
    if (arrangement.catalog().origin().files().isEmpty()) {
      return List.of();
    }
    Set<String> known = new TreeSet<>(rendered.namesRead());
    known.addAll(ENGINE_NAMES);
    Map<String, Source> own = new LinkedHashMap<>();
    for (Rule<Map<String, NamePattern>> rule : arrangement.catalog().rules().names()) {
      rule.fact()
          .forEach(
              (name, pattern) -> {
                pattern.parts().stream()
                    .filter(NamePattern.Part::isHole)
                    .forEach(part -> known.add(part.name()));
                if (pattern.source().file().builtIn()) {
                  known.add(name);
                } else {
                  own.put(name, pattern.source());
                }
              });
    }
    return own.entrySet().stream()
        .filter(name -> !known.contains(name.getKey()))
        .map(
            name ->
                name.getValue()
                    + ": nothing reads the name '"
                    + name.getKey()
                    + "'; "
                    + Words.suggest(name.getKey(), known))
        .toList();
  }
}
