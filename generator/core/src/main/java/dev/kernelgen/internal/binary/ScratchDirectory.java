package dev.kernelgen.internal.binary;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The temporary folder of one audit. It can hold gigabytes, so an interrupt removes it too. */
final class ScratchDirectory implements AutoCloseable {
  private static final long MARGIN = 1 << 16;

  private final Path root;
  private final Thread onInterrupt;

  ScratchDirectory() {
    Path made;
    try {
      made = Files.createTempDirectory(parent(), "kernelgen-audit");
    } catch (IOException e) {
      throw failure(parent(), Io.cause(e));
    }
    root = made;
    onInterrupt = new Thread(() -> remove(made));
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  private static Path parent() {
    return Path.of(
            Objects.requireNonNullElse(
                System.getenv("TMPDIR"), System.getProperty("java.io.tmpdir")))
        .toAbsolutePath();
  }

  Path newDirectory() {
    try {
      return Files.createTempDirectory(root, "");
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** For a write to the folder that failed, which is no fault of the user's file. */
  KernelgenException failure(IOException e) {
    return failure(parent(), Io.cause(e));
  }

  private static KernelgenException failure(Path parent, String cause) {
    return Fail.at(
        parent,
        "can't write to the disk of this temporary folder: " + cause,
        "free some space there, or set TMPDIR to a folder with more room");
  }

  /** After a program failed, tells whether the disk was the cause, which programs don't say. */
  void requireRoom(long bytes) {
    if (root.toFile().getUsableSpace() < bytes + MARGIN) {
      throw failure(parent(), "it is full");
    }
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
