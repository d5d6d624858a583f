package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.catalog.reader.BuiltIns;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The output against SHA-256 digests of what NCCL's own scripts write. */
class NcclDigestsTest {
  private final Locale original = Locale.getDefault();

  @TempDir Path directory;

  static Stream<Object[]> rows() {
    return Stream.of("en-US", "tr-TR", "de-DE")
        .flatMap(
            locale ->
                Fixtures.table("nccl-digests.tsv").stream().map(row -> new Object[] {locale, row}));
  }

  @AfterEach
  void restoreLocale() {
    Locale.setDefault(original);
  }

  /** A release that is added without its digests must not pass unproven. */
  @ParameterizedTest
  @ValueSource(strings = {"symmetric", "device"})
  void coversEveryRelease(String catalog) {
    Set<String> releases = BuiltIns.all().get(catalog).releases().keySet();

    assertThat(provenFor(catalog, "make")).containsExactlyElementsIn(releases);
    // NCCL's CMake build came with 2.28.
    assertThat(provenFor(catalog, "cmake"))
        .containsExactlyElementsIn(
            releases.stream().filter(release -> !release.startsWith("2.27.")).toList());
  }

  /** The releases that have a digest of their whole output. */
  private static List<String> provenFor(String catalog, String mode) {
    return Fixtures.table("nccl-digests.tsv").stream()
        .filter(row -> row.get(0).equals(catalog) && row.get(2).equals(mode))
        .filter(row -> row.get(3).equals("-"))
        .map(row -> row.get(1))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("rows")
  void writesNcclsBytes(String locale, List<String> row) throws IOException {
    Locale.setDefault(Locale.forLanguageTag(locale));
    String mode = row.get(2);
    Options options =
        Fixtures.nccl(row.get(0), row.get(1))
            .build(mode.equals("cmake") ? "CMAKE" : "make")
            .os(mode.equals("windows") ? "WINDOWS" : "LINUX")
            .exactKernelNames(mode.equals("exact-names"))
            .onlyFuncs(row.get(3).equals("-") ? "" : row.get(3));

    String listing = Kernelgen.generate(options, directory).output();

    StringBuilder sums = new StringBuilder();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file :
          files.filter(path -> !path.getFileName().toString().startsWith(".")).sorted().toList()) {
        sums.append(Io.sha256(Files.readAllBytes(file)))
            .append("  ")
            .append(file.getFileName())
            .append('\n');
      }
    }
    assertThat(sums.toString().lines().count()).isEqualTo(Long.parseLong(row.get(4)));
    assertThat(Io.sha256(sums.toString().getBytes(UTF_8))).isEqualTo(row.get(5));
    String names =
        Words.split(listing, "[;\n]").stream().sorted().map(name -> name + "\n").collect(joining());
    assertThat(listing.isEmpty() ? "-" : Io.sha256(names.getBytes(UTF_8))).isEqualTo(row.get(6));
  }
}
