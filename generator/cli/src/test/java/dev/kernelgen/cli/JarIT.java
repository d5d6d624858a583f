package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar and its launcher. */
class JarIT {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void aCopyRunsTheMainJobOnEachJdk(int version) throws IOException {
    Path bin = Files.createDirectory(directory.resolve("my bin"));
    Files.copy(Programs.JAR, bin.resolve("kernelgen.jar"));
    Path launcher =
        Files.copy(Programs.ROOT.resolve("src/bin/kernelgen"), bin.resolve("kernelgen"));
    Map<String, String> turkish =
        Map.of(
            "JAVA_HOME",
            jdk(version).toString(),
            "JAVA_TOOL_OPTIONS",
            "-Duser.language=tr -Duser.country=TR");

    Run run = Programs.run(directory, turkish, "sh", launcher, "generate", "out").ok();

    assertThat(run.out()).isEmpty();
    // The JVM starts its own warnings like this.
    assertThat(run.err()).doesNotContainMatch("(?m)^WARNING: ");
    assertThat(Trees.digest(directory.resolve("out")))
        .isEqualTo(Trees.ncclDigest("symmetric", "2.27.3"));
  }

  @Test
  void readsNcclsVariables() {
    Run run =
        Programs.run(
                directory,
                Map.of("NCCL_USE_CMAKE", "1", "NCCL_EXACT_KERNEL_NAMES", "ON"),
                Programs.JAVA,
                "-jar",
                Programs.JAR,
                "generate",
                "out",
                "Broadcast * *",
                "--catalog",
                "device",
                "--nccl",
                "v2.31.2-1")
            .ok();
    assertThat(run.out()).isEqualTo("broadcast.cu;device_table.cu;host_table.cc\n");
    Programs.run(
            directory,
            "grep",
            "-q",
            "DEFINE_ncclDevKernel(Broadcast_RING_SIMPLE",
            "out/broadcast.cu")
        .ok();
  }

  @Test
  void aFindingExitsWithOne() {
    assertThat(Programs.kernelgen(directory, "check", "out").exits(1).out())
        .contains("+++ out/rules.mk");
    assertThat(Programs.kernelgen(directory, "audit", "--arch", "103").exits(1).out())
        .contains("fault: no image on sm_103");
  }

  @ParameterizedTest
  @CsvSource({
    "generate out --nccl 2.27.4, nearest: 2.27.3",
    "generate /dev/null/out, can't write",
    "generat, Did you mean: kernelgen generate",
    "list --format yaml, unknown format 'yaml'",
    "list --jobs 0, --jobs must be",
    "select missing.log, can't read missing.log: no such file",
    "attach ., not a checkout of NCCL",
  })
  void badInputExitsWithTwoAndNoStackTrace(String arguments, String message) {
    Run run = Programs.kernelgen(directory, (Object[]) arguments.split(" ")).exits(2);
    assertThat(run.err()).contains(message);
    assertThat(run.err()).doesNotContain("\tat ");
    assertThat(run.out()).isEmpty();
    assertThat(Files.exists(directory.resolve("out"))).isFalse();
  }

  @Test
  void describesItself() throws IOException {
    Programs.require("bash");
    assertThat(Programs.kernelgen(directory, "--version").ok().out())
        .isEqualTo("kernelgen " + System.getProperty("kernelgen.version") + "\n");
    assertThat(Programs.kernelgen(directory, "--help").ok().out())
        .containsMatch("(?s)generate.*audit.*plan");
    assertThat(Programs.kernelgen(directory, "attach", "--help").ok().out())
        .contains("--only-file");
    assertThat(Programs.kernelgen(directory, "catalogs").ok().out())
        .containsMatch("(?s)symmetric.*2.31.2.*device");
    Trees.write(
        directory.resolve("complete.sh"), Programs.kernelgen(directory, "completion").ok().out());
    assertThat(
            Programs.run(
                    directory,
                    "bash",
                    "-c",
                    "source complete.sh; COMP_LINE='kernelgen generate --lay'; COMP_WORDS=($COMP_LINE); COMP_CWORD=2; _complete_kernelgen; echo $COMPREPLY")
                .out())
        .isEqualTo("--layout\n");
  }

  @Test
  void carriesTheLicenceOfEachLibrary() throws IOException {
    Map<String, String> libraries =
        Map.ofEntries(
            Map.entry("freemarker/", "FreeMarker"),
            Map.entry("picocli/", "picocli"),
            Map.entry("org/snakeyaml/", "SnakeYAML"),
            Map.entry("com/fasterxml/jackson/core/", "Jackson Core"),
            Map.entry("com/github/difflib/", "java-diff-utils"),
            Map.entry("org/jspecify/", "JSpecify"),
            Map.entry("com/google/re2j/", "RE2/J"),
            Map.entry("org/apache/commons/compress/", "Commons Compress"),
            Map.entry("org/apache/commons/io/", "Commons IO"),
            Map.entry("org/apache/commons/lang3/", "Commons Lang"),
            Map.entry("org/tukaani/xz/", "XZ for Java"),
            Map.entry("com/github/luben/zstd/", "zstd-jni"),
            Map.entry("dev/kernelgen/", "kernelgen"));
    try (FileSystem jar = FileSystems.newFileSystem(Programs.JAR);
        Stream<Path> files = Files.walk(jar.getPath(""))) {
      String notice = Files.readString(Programs.ROOT.resolve("NOTICE"));
      assertThat(Files.readString(jar.getPath("META-INF/NOTICE"))).contains(notice);
      libraries.values().forEach(name -> assertThat(notice).contains(name));
      assertWithMessage("classes of a library that NOTICE doesn't list")
          .that(
              files
                  .map(Path::toString)
                  .filter(name -> name.endsWith(".class"))
                  .filter(name -> libraries.keySet().stream().noneMatch(name::contains))
                  .toList())
          .isEmpty();
      for (MatchResult text :
          Pattern.compile("META-INF/[\\w/-]+(\\.txt)?").matcher(notice).results().toList()) {
        assertThat(Files.size(jar.getPath(text.group()))).isGreaterThan(1000);
      }
      assertThat(Files.readString(jar.getPath("META-INF/MANIFEST.MF")))
          .contains("Bundle-License: Apache-2.0");
    }
  }

  @Test
  void selectReadsStandardInput() throws IOException {
    Trees.write(
        directory.resolve("run.log"),
        "AllReduce: opCount 0 sendbuff 0x1 recvbuff 0x1 count 8 datatype 9 op 0 root 0\n");
    assertThat(
            Programs.run(
                    directory,
                    "sh",
                    "-c",
                    "gzip <run.log | \"$0\" -jar \"$1\" select - run.log",
                    Programs.JAVA,
                    Programs.JAR)
                .ok()
                .out())
        .endsWith("coll=AllReduce red=sum type=bf16  # 2 calls\n");
  }

  @Test
  void runsAtOnceOrKilledLeaveADirectoryThatTheNextRepairs() throws Exception {
    Path out = directory.resolve("out");
    List<Process> runs = new ArrayList<>();
    for (String release : List.of("2.31.2", "2.29.2", "2.30.7")) {
      runs.add(
          new ProcessBuilder(
                  Programs.JAVA.toString(),
                  "-jar",
                  Programs.JAR.toString(),
                  "generate",
                  out.toString(),
                  "--nccl",
                  release)
              .start());
    }
    while (!Files.exists(out.resolve(".kernelgen-lock")) && runs.get(0).isAlive()) {
      Thread.sleep(1);
    }
    runs.get(0).destroyForcibly().waitFor();
    assertThat(List.of(runs.get(1).waitFor(), runs.get(2).waitFor())).containsExactly(0, 0);

    Programs.kernelgen(directory, "generate", out).ok();

    assertThat(Trees.digest(out)).isEqualTo(Trees.ncclDigest("symmetric", "2.27.3"));
    assertThat(out.toFile().list()).hasLength(19 + 3);
  }

  /** The JDK that JAVA17_HOME or JAVA25_HOME names, or else one that the system has installed. */
  private static Path jdk(int version) throws IOException {
    List<Path> homes = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
    Stream.ofNullable(System.getenv("JAVA" + version + "_HOME")).map(Path::of).forEach(homes::add);
    Stream.ofNullable(new java.io.File("/usr/lib/jvm").listFiles())
        .flatMap(Stream::of)
        .forEach(home -> homes.add(home.toPath()));
    for (Path home : homes) {
      Path release = home.resolve("release");
      if (Files.exists(release)
          && Files.readString(release).contains("JAVA_VERSION=\"" + version)) {
        return home;
      }
    }
    Programs.missing("no JDK " + version + "; set JAVA" + version + "_HOME");
    throw new AssertionError();
  }
}
