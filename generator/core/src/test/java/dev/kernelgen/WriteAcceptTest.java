package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What --write-accept does to a file that is kept by hand. */
class WriteAcceptTest {
  private static final Options FAULTY =
      Fixtures.nccl("symmetric", "2.30.7").build("cmake").arch("90,100");
  private static final String WORKS = "ncclSymkDevKernel_AllGather_LL";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void changesOnlyTheEntriesThatItCanJudge(String lineEnd) throws IOException {
    String kept =
        """
        \uFEFF# Ask Kim before you add one.
        version 1

        absent 90,100 *_avg_*   # never used
        empty 90 *matches_nothing*
        EMPTY  sm_90  another_librarys_kernel
        no-image 120 WORKS
        """;
    String judged =
        """
        empty 80,90 WORKS # on two
        stops 90 WORKS # mended since
        absent 100 WORKS
        """;
    Path real = directory.resolve("real.txt");
    Fixtures.write(real, (kept + judged).replace("WORKS", WORKS).replace("\n", lineEnd));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-rw----"));
    Path link = Files.createSymbolicLink(directory.resolve("link.txt"), real.getFileName());

    assertThat(Kernelgen.audit(FAULTY.writeAccept(link), "summary").finding()).isFalse();

    String start =
        (kept + "empty 80 WORKS # on two\n# mended since\n")
            .replace("WORKS", WORKS)
            .replace("\n", lineEnd);
    String text = Files.readString(real);
    assertThat(text).startsWith(start);
    assertThat(text.substring(start.length())).matches("(empty 100 \\w+f8\\w+" + lineEnd + ")+");
    assertThat(Files.isSymbolicLink(link)).isTrue();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-rw----");

    Kernelgen.audit(FAULTY.writeAccept(link), "summary");
    assertThat(Files.readString(real)).isEqualTo(text);
  }

  @Test
  void aNarrowerAuditRemovesNothingAndAMendedBuildDoes() throws IOException {
    Path file = directory.resolve("known.txt");
    Kernelgen.audit(FAULTY.writeAccept(file), "summary");
    String all = Files.readString(file);
    assertThat(all).contains("empty 100");

    for (Options narrower :
        List.of(
            FAULTY.gpu("90"),
            FAULTY.without("windows"),
            FAULTY.only("coll=AllGather"),
            FAULTY.only("coll=AllGather").missing("fallback"))) {
      Kernelgen.audit(narrower.writeAccept(file), "summary");
      assertThat(Files.readString(file)).isEqualTo(all);
    }
    Kernelgen.audit(FAULTY.arch("90,100f").writeAccept(file), "summary");
    assertThat(Files.readString(file)).doesNotContain("empty 100");
  }
}
