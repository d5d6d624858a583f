package dev.kernelgen.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The file of {@code --inputs}. It may lie anywhere, and builds read its every line as a path, so
 * only the output directory's record can show that it is ours.
 */
public record ListFile(Path path, String text) {
  /** Starts a list's name in the record. No output's name has a space. */
  static final String KEY = "inputs ";

  private static final String GLUES = ".kernelgen/inputs";

  byte[] bytes() {
    return text.getBytes(UTF_8);
  }

  /** A device such as /dev/stdout has no lasting path behind its name. */
  String key(OutputDirectory directory) {
    return KEY + (isDevice() ? path : directory.pathTo(path));
  }

  boolean isCurrent() throws IOException {
    return Files.isRegularFile(path) && Arrays.equals(Files.readAllBytes(path), bytes());
  }

  /** Whether writing it would lose text that kernelgen didn't write. */
  boolean isForeign(OutputDirectory directory, Manifest manifest) throws IOException {
    if (!Files.isRegularFile(path) || Files.size(path) == 0 || isCurrent()) {
      return false;
    }
    // Earlier releases recorded no list, but their Make and CMake glue had fixed names for it.
    return manifest.isFromEarlierRelease()
        ? Stream.of(".inputs", GLUES).noneMatch(suffix -> isBeside(directory, suffix))
        : !manifest.wrote(key(directory), Io.target(path));
  }

  /**
   * Whether this run and an earlier one are the Make or CMake glue's, which keeps its list beside
   * the directory. The glue gives each directory one catalog, so another one takes its place.
   */
  boolean isGluesAgain(OutputDirectory directory, Manifest manifest) {
    return isBeside(directory, GLUES) && manifest.checksums().containsKey(key(directory));
  }

  private boolean isBeside(OutputDirectory directory, String suffix) {
    Path usual = Path.of(directory.path().toAbsolutePath().normalize() + suffix);
    return Io.target(usual).equals(Io.target(path));
  }

  /** Writes in place, and always, since a build may take the list's time for that of the run. */
  void write() {
    try {
      Files.write(path, bytes());
    } catch (IOException e) {
      throw Io.failure("write", path, e);
    }
  }

  private boolean isDevice() {
    return Files.exists(path) && !Files.isRegularFile(path);
  }
}
