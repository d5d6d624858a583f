package dev.kernelgen.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.kernel.FileNames;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * The list of the files that kernelgen wrote in a directory, with their digests. It is stored as
 * two hidden files: the manifest, a plain list of names that builds read too, and the record, which
 * has the rest. The manifest lists the record last, so that a lost record is not taken for an
 * earlier release's lack of one.
 *
 * @param checksums by name, those of the texts that a file may have: one, or two while it is being
 *     replaced. Releases before 0.2.0 recorded none.
 */
record Manifest(SortedSet<String> names, Owner owner, SortedMap<String, List<String>> checksums) {
  static final String NAME = ".kernelgen-manifest";
  static final String RECORD = ".kernelgen-record";

  private static final String FLAT = "kernelgen manifest 1";

  /** Version 2 has names with subdirectories, which an older kernelgen would leave behind. */
  private static final String NESTED = "kernelgen manifest 2";

  private static final String RECORD_HEADER = "kernelgen record 1";

  /** Stands for a checksum that was lost with the record. No text has it. */
  private static final List<String> LOST = List.of("lost");

  static Manifest read(Path directory) {
    SortedSet<String> names = new TreeSet<>(lines(directory.resolve(NAME), List.of(FLAT, NESTED)));
    boolean hadRecord = names.contains(RECORD);
    names.removeIf(name -> !FileNames.isValid(name));
    Owner owner = Owner.UNKNOWN;
    SortedMap<String, List<String>> checksums = new TreeMap<>();
    for (String line : lines(directory.resolve(RECORD), List.of(RECORD_HEADER))) {
      String[] words = line.split(" ", 2);
      String rest = words.length == 2 ? words[1] : "";
      switch (words[0]) {
        case "owner" -> owner = new Owner(rest, owner.catalog(), owner.traits());
        case "catalog" -> owner = new Owner(owner.name(), rest, owner.traits());
        case "traits" -> owner = new Owner(owner.name(), owner.catalog(), rest);
        default -> checksums.put(rest, List.of(words[0].split(",", -1)));
      }
    }
    if (hadRecord && checksums.isEmpty()) {
      names.forEach(name -> checksums.put(name, LOST));
    }
    return new Manifest(names, owner, checksums);
  }

  private static List<String> lines(Path file, List<String> headers) {
    if (!Files.exists(file)) {
      return List.of();
    }
    List<String> lines =
        Io.read(file).lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    if (!lines.isEmpty() && !headers.contains(lines.get(0))) {
      throw Fail.at(
          file + ":1",
          "not a manifest that this kernelgen reads",
          "upgrade kernelgen, or delete the file and any stale output beside it");
    }
    return lines.stream().skip(1).toList();
  }

  /** It detects edits, not attacks. Carriage returns don't count, since Git may add them. */
  static String checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    int from = 0;
    for (int i = 0; i <= bytes.length; i++) {
      if (i == bytes.length || bytes[i] == '\r') {
        crc.update(bytes, from, i - from);
        from = i + 1;
      }
    }
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  /** Whether a file that exists is as kernelgen wrote it. kernelgen writes no links. */
  boolean wrote(String name, Path file) throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      return false;
    }
    List<String> known = checksums.get(name);
    return known == null
        ? names.contains(name)
        : known.contains(checksum(Files.readAllBytes(file)));
  }

  boolean lostChecksumOf(String name) {
    return LOST.equals(checksums.get(name));
  }

  boolean isFromEarlierRelease() {
    return !names.isEmpty() && checksums.isEmpty();
  }

  /** The manifest that is true at every moment of the change from this one to the next. */
  Manifest during(Manifest next) {
    SortedSet<String> both = new TreeSet<>(names);
    both.addAll(next.names);
    SortedMap<String, List<String>> either = new TreeMap<>(checksums);
    for (Map.Entry<String, List<String>> file : next.checksums.entrySet()) {
      // An earlier release's file has no checksum, and stays ours by its name until it is replaced.
      if (checksums.containsKey(file.getKey()) || !names.contains(file.getKey())) {
        either.merge(file.getKey(), file.getValue(), Manifest::union);
      }
    }
    return new Manifest(both, next.owner, either);
  }

  private static List<String> union(Collection<String> some, Collection<String> others) {
    return Stream.concat(some.stream(), others.stream()).distinct().toList();
  }

  byte[] namesText() {
    return text(
        names.stream().anyMatch(name -> name.contains("/")) ? NESTED : FLAT,
        Stream.concat(names.stream(), checksums.isEmpty() ? Stream.empty() : Stream.of(RECORD)));
  }

  byte[] recordText() {
    return text(
        RECORD_HEADER,
        Stream.concat(
            Stream.of(
                "owner " + owner.name(), "catalog " + owner.catalog(), "traits " + owner.traits()),
            checksums.entrySet().stream()
                .map(file -> String.join(",", file.getValue()) + " " + file.getKey())));
  }

  private static byte[] text(String header, Stream<String> lines) {
    return Stream.concat(Stream.of(header), lines.map(String::strip))
        .collect(joining("\n", "", "\n"))
        .getBytes(UTF_8);
  }
}
