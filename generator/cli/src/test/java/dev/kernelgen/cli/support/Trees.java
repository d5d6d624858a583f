package dev.kernelgen.cli.support;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Files and directories for tests. */
public final class Trees {
  private Trees() {}

  public static Path resource(String name) {
    return Programs.ROOT.resolve("generator/cli/src/test/resources").resolve(name);
  }

  public static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  public static void edit(Path file, String from, String to) throws IOException {
    String text = Files.readString(file);
    assertThat(text).contains(from);
    Files.writeString(file, text.replace(from, to));
  }

  /** Copies a tree, without what git and builds keep in it. */
  public static Path copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.toList()) {
        String name = entry.getFileName().toString();
        if (name.matches("\\.(?!mvn$).*|target|build")) {
          continue;
        } else if (Files.isDirectory(entry)) {
          copy(entry, to.resolve(name));
        } else {
          Files.copy(entry, to.resolve(name));
        }
      }
    }
    return to;
  }

  /** The digest that NCCL's own output is recorded under. */
  public static String digest(Path directory) {
    return Programs.run(directory, Map.of("LC_ALL", "C"), "sh", "-c", "sha256sum * | sha256sum")
        .ok()
        .out()
        .substring(0, 64);
  }

  /** That of NCCL's script for a release, under Make with no filter. */
  public static String ncclDigest(String catalog, String release) throws IOException {
    return Files.readAllLines(
            Programs.ROOT.resolve("generator/core/src/test/resources/nccl-digests.tsv"))
        .stream()
        .filter(line -> line.startsWith(catalog + "\t" + release + "\tmake\t-\t"))
        .findFirst()
        .orElseThrow()
        .split("\t")[5];
  }
}
