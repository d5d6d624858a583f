package dev.kernelgen.internal.sync;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** Makes the processes and threads that write one directory take turns. */
final class DirectoryLock {
  static final String NAME = ".kernelgen-lock";

  /** Work that is done under the lock. It may take the lock again, and may delete its file. */
  interface Work<T> {
    T run() throws IOException;
  }

  /** File locks belong to a process, so its threads must take turns by themselves. */
  private static final Map<Path, ReentrantLock> THREADS = new ConcurrentHashMap<>();

  private DirectoryLock() {}

  /** Creates the directory if need be, and calls {@code waiting} before it waits for a process. */
  static <T> T hold(Path directory, Runnable waiting, Work<T> work) throws IOException {
    Path real = Io.target(directory);
    ReentrantLock turn = THREADS.computeIfAbsent(real, key -> new ReentrantLock());
    if (turn.isHeldByCurrentThread()) {
      return work.run();
    }
    turn.lock();
    try {
      return holdFile(real, waiting, work);
    } finally {
      turn.unlock();
    }
  }

  private static <T> T holdFile(Path directory, Runnable waiting, Work<T> work) throws IOException {
    Path file = directory.resolve(NAME);
    while (true) {
      Files.createDirectories(directory);
      String opened = identity(file);
      try (FileChannel channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS)) {
        if (channel.tryLock() == null) {
          waiting.run();
          channel.lock();
        }
        // The last holder may have deleted the file, and a lock on a deleted file stops nobody.
        if (!opened.isEmpty() && opened.equals(identity(file))) {
          return work.run();
        }
      } catch (NoSuchFileException e) {
        if (Files.exists(directory) || !file.toString().equals(e.getFile())) {
          throw e;
        }
      }
    }
  }

  /** The file's device and inode, or nothing if it doesn't exist. */
  private static String identity(Path file) throws IOException {
    try {
      return String.valueOf(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException e) {
      return "";
    }
  }
}
