package dev.kernelgen.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.sync.ListFile;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file of {@code --inputs}: the files that a run read, a path a line, for a build to watch. */
final class InputsList {
  private InputsList() {}

  /** Refuses the places where no list can go, even with {@code --force}. */
  static ListFile at(Path file, Output output, OutputDirectory directory) {
    Path real = Io.target(file);
    Path parent = real.resolveSibling("");
    Path target = Io.target(directory.path());
    String name = parent.startsWith(target) ? target.relativize(real).toString() : "";
    if (output.rendered().files().containsKey(name) || name.startsWith(".kernelgen-")) {
      throw refusal(file, "it is one of this run's outputs");
    } else if (Files.isDirectory(file) || real.equals(target)) {
      throw refusal(file, "it is a directory");
    } else if (!Files.isDirectory(parent) && !target.startsWith(parent)) {
      throw refusal(file, "there is no directory " + parent);
    } else if (output.inputs().stream().anyMatch(input -> Io.isSameFile(input, file))) {
      throw refusal(file, "it is one of this run's inputs");
    }
    return new ListFile(file, output.inputs().stream().map(one -> one + "\n").collect(joining()));
  }

  private static KernelgenException refusal(Path file, String cause) {
    return Fail.because("can't write " + file + ": " + cause, "give --inputs another file");
  }
}
