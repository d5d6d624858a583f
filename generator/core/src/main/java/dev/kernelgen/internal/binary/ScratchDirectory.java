package dev.kernelgen.internal.binary;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The temporary folder of one audit. It can hold gigabytes, so an interrupt removes it too. */
final class ScratchDirectory implements AutoCloseable {
  private final Path root;
  private final Thread onInterrupt;

  ScratchDirectory() throws IOException {
    String parent =
        Objects.requireNonNullElse(System.getenv("TMPDIR"), System.getProperty("java.io.tmpdir"));
    Path made = Files.createTempDirectory(Path.of(parent).toAbsolutePath(), "kernelgen-audit");
    root = made;
    onInterrupt = new Thread(() -> remove(made));
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  Path newDirectory() throws IOException {
    return Files.createTempDirectory(root, "");
  }

  /** Removes a file, or a folder with all that it holds. No link in it leads to a folder. */
  static void remove(Path path) {
    File[] children = path.toFile().listFiles();
    for (File child : children == null ? new File[0] : children) {
      remove(child.toPath());
    }
    path.toFile().delete();
  }

  @Override
  public void close() {
    remove(root);
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
  }
}
