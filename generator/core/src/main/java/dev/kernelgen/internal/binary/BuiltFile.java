package dev.kernelgen.internal.binary;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One built file, and the little that the audit reads of it without cuobjdump.
 *
 * @param label what the user knows it as; {@code file} may be a copy out of a wheel
 */
public record BuiltFile(String label, Path file) {
  private static final String ARCHIVE = "!<arch>\n";
  private static final String FATBIN = "P\355U\272";
  private static final int FATBIN_HEADER = 16;
  private static final int MEMBER_HEADER = 60;
  private static final int LONGEST_STRING = 1 << 12;

  /** How many bytes {@link #isBuilt} needs. */
  static final int HEAD = 8;

  /** Whether a file that begins so is an executable, a library, an object, a cubin or a fatbin. */
  static boolean isBuilt(String head) {
    return head.startsWith(Elf.MAGIC) || head.startsWith(ARCHIVE) || head.startsWith(FATBIN);
  }

  /**
   * False where it plainly has no CUDA code. It throws {@link EOFException} for a cut file, of
   * which cuobjdump would say the same as of a file with no CUDA code.
   */
  boolean mayHaveCuda() throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      FileSlice whole = FileSlice.of(channel);
      String head = whole.upTo(0, HEAD).text();
      if (head.startsWith(ARCHIVE)) {
        checkMembers(whole);
      } else if (head.startsWith(FATBIN)) {
        fatbinLength(whole, 0);
      } else {
        Elf elf = Elf.read(whole);
        return elf.isCubin()
            || elf.sections().stream().anyMatch(section -> section.name().contains("fatbin"));
      }
      return true;
    }
  }

  /**
   * The finished code of a linked file, in runs of whole fat binaries of about some size. It is
   * empty where the file has no such section, or the section holds anything else.
   */
  List<FileSlice> batches(FileChannel channel, long bytes) throws IOException {
    Optional<Elf> elf = elf(FileSlice.of(channel));
    Optional<Elf.Section> section = elf.flatMap(found -> found.section(".nv_fatbin"));
    if (section.isEmpty()) {
      return List.of();
    }
    FileSlice all = elf.get().content(section.get());
    List<FileSlice> batches = new ArrayList<>();
    long start = 0;
    for (long at = 0; at < all.size(); ) {
      if (!all.upTo(at, HEAD).text().startsWith(FATBIN)) {
        return List.of();
      }
      long length = fatbinLength(all, at);
      if (at > start && at + length - start > bytes) {
        batches.add(all.part(start, at - start));
        start = at;
      }
      at += length;
    }
    batches.add(all.part(start, all.size() - start));
    return batches;
  }

  /** Its length is all that we read of a fat binary. What is inside it is left to cuobjdump. */
  private static long fatbinLength(FileSlice file, long at) throws IOException {
    ByteBuffer header = file.part(at, FATBIN_HEADER).bytes();
    return FATBIN_HEADER + file.part(at + FATBIN_HEADER, header.getLong(8)).size();
  }

  /** The bytes of relocatable code that a linked file carries beside its finished code. */
  long relocatableBytes() throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return elf(FileSlice.of(channel))
          .filter(elf -> elf.section(".nv_fatbin").isPresent())
          .flatMap(elf -> elf.section("__nv_relfatbin"))
          .map(Elf.Section::size)
          .orElse(0L);
    }
  }

  /** The host code's strings that hold any of some words, from that word to the string's end. */
  public List<String> strings(String... words) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      FileSlice text = FileSlice.of(channel);
      Optional<Elf> elf = elf(text);
      Optional<Elf.Section> constants = elf.flatMap(found -> found.section(".rodata"));
      if (constants.isPresent()) {
        text = elf.get().content(constants.get());
      }
      List<String> strings = new ArrayList<>();
      for (long at : text.find(words)) {
        strings.add(text.upTo(at, LONGEST_STRING).text().replaceFirst("(?s)[\\x00\\n].*", ""));
      }
      return strings;
    }
  }

  private static Optional<Elf> elf(FileSlice whole) throws IOException {
    return whole.upTo(0, HEAD).text().startsWith(Elf.MAGIC)
        ? Optional.of(Elf.read(whole))
        : Optional.empty();
  }

  private static void checkMembers(FileSlice archive) throws IOException {
    for (long at = ARCHIVE.length(); at < archive.size(); at += at % 2) {
      String size = archive.part(at, MEMBER_HEADER).text().substring(48, 58).strip();
      if (!size.matches("\\d+")) {
        throw new EOFException();
      }
      at += MEMBER_HEADER + archive.part(at + MEMBER_HEADER, Long.parseLong(size)).size();
    }
  }
}
