package dev.kernelgen.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Finds the built files in what the user named: a file itself, a wheel, or a directory of them. */
final class BuiltFileFinder {
  private static final int MAX_UNPACKED_GIB = 8;

  /** Reads one built file, and says whether it has CUDA code. */
  interface Reader {
    boolean read(BuiltFile input) throws IOException;
  }

  private final ScratchDirectory scratch;
  private final Reader reader;
  private final Set<Path> withCuda = new HashSet<>();

  BuiltFileFinder(ScratchDirectory scratch, Reader reader) {
    this.scratch = scratch;
    this.reader = reader;
  }

  /** Gives each built file to the reader once, and says whether any had CUDA code. */
  boolean visit(Path named) {
    boolean any = false;
    for (Path file : Files.isDirectory(named) ? filesUnder(named) : List.of(named)) {
      try {
        Path real = file.toRealPath();
        if (withCuda.contains(real) || visitFile(file, real, file.equals(named))) {
          withCuda.add(real);
          any = true;
        }
      } catch (EOFException | ZipException e) {
        throw damaged(file);
      } catch (IOException e) {
        throw Io.failure("read", file, e);
      }
    }
    return any;
  }

  /** Links come last, so that a library is reported under its real name. */
  private static List<Path> filesUnder(Path directory) {
    try (Stream<Path> all = Files.walk(directory.resolve("."))) {
      return all.filter(Files::isRegularFile)
          .map(file -> directory.resolve(directory.resolve(".").relativize(file)))
          .sorted(Comparator.<Path, Boolean>comparing(Files::isSymbolicLink).thenComparing(f -> f))
          .toList();
    } catch (IOException e) {
      throw Io.failure("read", directory, e);
    } catch (UncheckedIOException e) {
      throw Io.failure("read", directory, new IOException(e.getMessage(), e));
    }
  }

  private boolean visitFile(Path file, Path real, boolean named) throws IOException {
    if (!Files.isRegularFile(real)) {
      throw Fail.at(file, "it is not a regular file", "save it to a file, and name that");
    }
    String head;
    try (InputStream in = Files.newInputStream(real)) {
      head = new String(in.readNBytes(BuiltFile.HEAD), ISO_8859_1);
    }
    if (Words.lower(file.toString()).endsWith(".whl") || (named && head.startsWith("PK"))) {
      return visitWheel(file);
    }
    return BuiltFile.isBuilt(head) && reader.read(new BuiltFile(file.toString(), real));
  }

  /** One member is on disk at a time, and never under the name that the wheel gives it. */
  private boolean visitWheel(Path wheel) throws IOException {
    try (ZipFile zip = new ZipFile(wheel.toFile())) {
      List<? extends ZipEntry> entries = Collections.list(zip.entries());
      if (entries.stream().mapToDouble(ZipEntry::getSize).sum() > (long) MAX_UNPACKED_GIB << 30) {
        throw Fail.at(
            wheel,
            "it unpacks to more than the limit of " + MAX_UNPACKED_GIB + " GiB",
            "unpack it yourself, and audit the directory");
      }
      boolean any = false;
      Path copy = scratch.newDirectory().resolve("member");
      for (ZipEntry entry : entries) {
        String label = wheel + "!" + entry.getName();
        try {
          any |= unpackIfBuilt(zip, entry, copy) && reader.read(new BuiltFile(label, copy));
        } catch (EOFException | ZipException e) {
          throw damaged(label);
        }
        Files.deleteIfExists(copy);
      }
      return any;
    }
  }

  private static boolean unpackIfBuilt(ZipFile zip, ZipEntry entry, Path copy) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      byte[] head = in.readNBytes(BuiltFile.HEAD);
      if (!BuiltFile.isBuilt(new String(head, ISO_8859_1))) {
        return false;
      }
      try (OutputStream out = Files.newOutputStream(copy)) {
        out.write(head);
        byte[] buffer = new byte[1 << 16];
        // The limit was checked on the stated sizes, so no more than those may be written.
        long left = entry.getSize() - head.length;
        for (int count; left >= 0 && (count = in.read(buffer)) >= 0; left -= count) {
          out.write(buffer, 0, count);
        }
        if (left != 0 || in.getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException();
        }
      }
      return true;
    }
  }

  private static KernelgenException damaged(Object file) {
    return Fail.at(file, "it is cut short or damaged", "download or build it again");
  }
}
