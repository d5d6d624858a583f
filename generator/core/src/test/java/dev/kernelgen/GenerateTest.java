package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What generate and check do to a directory. */
class GenerateTest {
  private static final FileTime OLD = FileTime.fromMillis(1_000_000_000_000L);

  @TempDir Path out;

  @Test
  void secondRunChangesNoTime() throws IOException {
    Kernelgen.generate(Options.defaults(), out);
    for (Path path : tree()) {
      Files.setLastModifiedTime(path, OLD);
    }

    Kernelgen.generate(Options.defaults(), out);

    for (Path path : tree()) {
      assertWithMessage("%s", path).that(Files.getLastModifiedTime(path)).isEqualTo(OLD);
    }
  }

  @Test
  void switchOfReleaseDeletesOnlyOurFiles() throws IOException {
    Path theirs = Fixtures.write(out.resolve("theirs.cu"), "theirs");
    Path nested = Fixtures.write(out.resolve("nested/sym_kernels_host.cc"), "nested");
    Kernelgen.generate(Options.defaults().nccl("2.31.2"), out);

    Kernelgen.generate(Options.defaults(), out);

    Set<String> expected = new HashSet<>(Fixtures.render(Options.defaults()).keySet());
    expected.addAll(
        List.of(
            "",
            "theirs.cu",
            "nested",
            "nested/sym_kernels_host.cc",
            ".kernelgen-manifest",
            ".kernelgen-record",
            ".kernelgen-lock"));
    assertThat(tree().stream().map(path -> out.relativize(path).toString()).toList())
        .containsExactlyElementsIn(expected);
    assertThat(Files.readString(theirs)).isEqualTo("theirs");
    assertThat(Files.readString(nested)).isEqualTo("nested");
  }

  @Test
  void repairsWhatAKilledRunLeft() throws IOException {
    Kernelgen.generate(Options.defaults(), out);
    Path staged = Fixtures.write(out.resolve(".kernelgen-staged-rules.mk"), "half");
    Path orphan = Fixtures.write(out.resolve("sym_kernels_host.cc"), "of another release");
    Files.writeString(
        out.resolve(".kernelgen-manifest"), "sym_kernels_host.cc\n", StandardOpenOption.APPEND);
    Files.delete(out.resolve("all_gather.cu"));

    Kernelgen.generate(Options.defaults(), out);

    assertThat(Files.exists(staged) || Files.exists(orphan)).isFalse();
    assertThat(Kernelgen.check(Options.defaults(), out).finding()).isFalse();
  }

  @Test
  void manifestCannotReachOutside() {
    Path outside = Fixtures.write(out.resolve("outside.cu"), "kept");
    Fixtures.write(
        out.resolve("gen/.kernelgen-manifest"),
        "\uFEFFkernelgen manifest 1\r\n../outside.cu\r\n" + outside + "\r\n");

    Kernelgen.generate(Options.defaults(), out.resolve("gen"));

    assertThat(Files.exists(outside)).isTrue();
  }

  @Test
  void refusesAManifestOfALaterVersion() {
    Fixtures.write(out.resolve(".kernelgen-manifest"), "kernelgen manifest 3\n");
    assertThat(Fixtures.refusal(() -> Kernelgen.generate(Options.defaults(), out)))
        .contains("upgrade kernelgen");
  }

  @Test
  void failureLeavesThePreviousOutput() throws IOException {
    Kernelgen.generate(Options.defaults(), out);
    Files.createDirectory(out.resolve("sym_kernels_host.cc"));

    assertThat(Fixtures.refusal(() -> Kernelgen.generate(Options.defaults().nccl("2.30.7"), out)))
        .contains("is a directory");
    assertThat(Kernelgen.check(Options.defaults(), out).finding()).isFalse();
  }

  @Test
  void refusesPathsThatCannotBeDirectories() {
    Path file = Fixtures.write(out.resolve("file"), "");
    assertThat(Fixtures.refusal(() -> Kernelgen.generate(Options.defaults(), file)))
        .contains("is a file, not a directory");
    assertThat(
            Fixtures.refusal(() -> Kernelgen.generate(Options.defaults(), file.resolve("below"))))
        .ignoringCase()
        .contains("not a directory");
  }

  @Test
  void checkShowsADiffAndWritesNothing() throws IOException {
    Kernelgen.generate(Options.defaults(), out);
    Path file = out.resolve("all_gather.cu");
    Files.writeString(file, "// edited", StandardOpenOption.APPEND);

    Result result = Kernelgen.check(Options.defaults(), out);

    assertThat(result.finding()).isTrue();
    assertThat(result.output()).startsWith("--- " + file + "\n+++ " + file + "\n@@ ");
    assertThat(result.output()).endsWith("-// edited\n\\ No newline at end of file\n");
    assertThat(Files.readString(file)).endsWith("// edited");
  }

  @Test
  void explainNamesTheCatalogLines() {
    String text =
        Kernelgen.explain(Options.defaults(), "allreduce_RSxLDMC_AGxSTMC_sum_f8e4m3").output();
    assertThat(text).contains("CUDA 12.7, sm_100a or sm_120a");
    assertThat(text).contains("all_reduce_sum_f8e4m3_RSxLDMC_AGxSTMC.cu");
    Matcher line =
        Pattern.compile("'bf16' at (\\S+):(\\d+)")
            .matcher(
                Kernelgen.explain(Options.defaults(), "ncclSymDevKernel_ReduceScatter_LL_sum_bf16")
                    .output());
    assertThat(line.find()).isTrue();
    assertThat(Io.resource(line.group(1)).lines().toList().get(Integer.parseInt(line.group(2)) - 1))
        .contains("cuda: \"11.0\"");
  }

  @Test
  void saysThatAnOldReleaseHasNoCmakeBuild() {
    for (String catalog : List.of("device", "symmetric")) {
      assertThat(Fixtures.refusal(Fixtures.nccl(catalog, "2.27.7").build("cmake")))
          .contains("NCCL 2.27.7 has no CMake build");
    }
  }

  @Test
  void unknownNamesGetTheNearest() {
    assertThat(Fixtures.refusal(Options.defaults().nccl("2.32.3"))).contains("nearest: 2.30.3");
    assertThat(Fixtures.refusal(Options.defaults().catalog("symetric"))).contains(": symmetric");
    assertThat(
            Fixtures.refusal(
                () -> Kernelgen.explain(Options.defaults(), "ncclSymDevKernel_AllGather_SX")))
        .contains("nearest: ncclSymDevKernel_AllGather_ST");
  }

  private List<Path> tree() throws IOException {
    try (Stream<Path> paths = Files.walk(out)) {
      return paths.toList();
    }
  }
}
