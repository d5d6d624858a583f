package dev.kernelgen.internal.engine;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.render.Rendered;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks, before anything is written, that generating would destroy nothing and lose no flags. */
final class OutputChecks {
  private OutputChecks() {}

  /** {@code init} and {@code attach} keep their copy of kernelgen as an output directory too. */
  static void refuseToOverwriteKernelgen(OutputDirectory directory) {
    Set<String> ours = directory.ours();
    if (ours.contains("kernelgen") && ours.stream().anyMatch(name -> name.endsWith(".jar"))) {
      throw Fail.at(
          directory.path(),
          "this is a copy of kernelgen itself, which generating here would delete",
          "name another output directory");
    }
  }

  /** Refuses to replace an input, or to delete one that an earlier run wrote. */
  static void refuseToOverwriteInputs(
      List<Path> inputs, Rendered rendered, OutputDirectory directory) {
    Set<String> ours = directory.ours();
    Set<String> lastParts = new HashSet<>();
    for (Path input : inputs) {
      lastParts.add(String.valueOf(input.getFileName()));
      lastParts.add(String.valueOf(Io.realPath(input).getFileName()));
    }
    for (String name : Stream.concat(rendered.files().keySet().stream(), ours.stream()).toList()) {
      Path output = directory.path().resolve(name);
      if (lastParts.contains(String.valueOf(output.getFileName()))
          && inputs.stream().anyMatch(input -> Io.isSameFile(input, output))) {
        throw Fail.because(
            "can't "
                + (rendered.files().containsKey(name) ? "write " : "delete ")
                + output
                + ": it is one of this run's inputs",
            "name another output directory");
      }
    }
  }

  /** Only a template can pass a file's flags on to the build. */
  static Optional<Diagnostic> unreadFlags(Arrangement arrangement, Rendered rendered) {
    return arrangement.catalog().rules().flags().stream()
        .filter(rule -> !rendered.flagsRead())
        .findFirst()
        .map(
            rule ->
                Diagnostics.warning(
                    rule.source(),
                    "no template writes these flags into build rules",
                    "read each unit's 'flags' in one, or take them from 'list --format json'"));
  }
}
