package dev.kernelgen.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.KernelgenException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads, replaces and deletes files, and turns a failure into a message for the user. */
public final class Io {
  /** The largest catalog, template or selection. */
  public static final int MAX_BYTES = 16 << 20;

  private static final String RESOURCES = "/dev/kernelgen/";

  /** Numbers this process's staged files, so that its threads don't share one. */
  private static final AtomicLong STAGED = new AtomicLong();

  private Io() {}

  /** A user's UTF-8 file, with LF line ends and no byte order mark. */
  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw Fail.at(
            file,
            "larger than the limit of 16 MiB",
            "split it, or check that it is the right file");
      }
      String text = UTF_8.newDecoder().decode(java.nio.ByteBuffer.wrap(bytes)).toString();
      return (text.startsWith("\uFEFF") ? text.substring(1) : text)
          .replace("\r\n", "\n")
          .replace('\r', '\n');
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  /** A file packed into the jar, named by its path in the repository. */
  public static String resource(String path) {
    try (InputStream in = Io.class.getResourceAsStream(RESOURCES + path)) {
      if (in == null) {
        throw Fail.because("there is no built-in file " + path, "");
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  /**
   * Gives a file this text by a rename, and leaves it alone if it has it already. A link to it
   * stays a link, and its permissions stay too. The caller must know that the old text is ours.
   */
  public static void replace(Path file, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    Path target = target(file);
    Path staged =
        target.resolveSibling(
            ".kernelgen-staged-" + ProcessHandle.current().pid() + "-" + STAGED.incrementAndGet());
    try {
      boolean exists = Files.isRegularFile(target);
      if (!exists || !Arrays.equals(Files.readAllBytes(target), bytes)) {
        try {
          Files.write(staged, bytes);
          if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(staged, Files.getPosixFilePermissions(target));
          }
          Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(staged);
        }
      }
    } catch (IOException e) {
      throw failure("write", file, e);
    }
  }

  /**
   * Changes a file that people edit too, and that may not exist yet. The change sees the text as
   * {@link #read} gives it, and the file keeps its byte order mark and its CRLF line ends.
   */
  public static void edit(Path file, UnaryOperator<String> change) {
    if (!Files.exists(file)) {
      replace(file, change.apply(""));
      return;
    }
    String before = read(file);
    String after = change.apply(before);
    try {
      String saved = Files.readString(file);
      if (!after.equals(before)) {
        replace(
            file,
            (saved.startsWith("\uFEFF") ? "\uFEFF" : "")
                + (saved.contains("\r\n") ? after.replace("\n", "\r\n") : after));
      }
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  /** The real path that a write to this one would reach, whether or not it exists yet. */
  public static Path target(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    try {
      return absolute.toRealPath();
    } catch (NoSuchFileException absent) {
      try {
        if (Files.isSymbolicLink(absolute)) {
          return target(absolute.resolveSibling(Files.readSymbolicLink(absolute)));
        }
        return parent == null
            ? absolute
            : target(parent).resolve(absolute.getFileName()).normalize();
      } catch (IOException e) {
        throw failure("read", path, e);
      }
    } catch (IOException e) {
      throw failure("write", path, e);
    }
  }

  /** Deletes a directory with all that is in it, if it exists. It follows no link. */
  public static void deleteTree(Path directory) {
    if (!Files.exists(directory)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw failure("delete", directory, e);
    }
  }

  public static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  /** Whether both paths exist and lead to one file. */
  public static boolean isSameFile(Path one, Path other) {
    try {
      return Files.exists(one) && Files.exists(other) && Files.isSameFile(one, other);
    } catch (IOException e) {
      throw failure("read", one, e);
    }
  }

  public static KernelgenException failure(String verb, Object file, IOException e) {
    return Fail.at("", "can't " + verb + " " + file + ": " + cause(e), "", e);
  }

  public static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Why reading or writing failed, in words. */
  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is a file, not a directory";
    } else if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text; save it as UTF-8";
    } else if (e instanceof FileSystemException system && system.getReason() != null) {
      return system.getReason();
    }
    return String.valueOf(e.getMessage());
  }
}
