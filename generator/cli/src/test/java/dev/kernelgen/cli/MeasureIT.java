package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The measure command, with nvcc and with a stand-in that logs its arguments. */
class MeasureIT {
  @TempDir Path project;

  @BeforeEach
  void start() throws IOException {
    for (String name : List.of("catalog.yaml", "elementwise.cuh")) {
      Files.copy(Programs.ROOT.resolve("src/starter").resolve(name), project.resolve(name));
    }
    // It fails once the log has as many lines as the file 'limit' says.
    Trees.write(
        project.resolve("compiler.sh"),
        """
        if [ -f limit ] && [ "$(wc -l <log)" -ge "$(cat limit)" ]; then echo "no such header"; exit 1; fi
        echo "$*" >>log
        """);
    Trees.write(project.resolve("log"), "");
  }

  @Test
  void nvccsCostsGiveAnEstimate() throws IOException {
    Programs.require("nvcc");
    assertThat(generate().err()).doesNotContain("estimate");

    Run run = measure("--only=op=add type=i32,f32", "--arch=80-real", "--", "-O1").ok();

    assertThat(run.err())
        .containsMatch("3 of 3: 2 kernels in one unit for 80: \\d+\\.\\d s, [1-9]\\d+ MB");
    assertThat(Files.exists(project.resolve("costs.yaml.measuring"))).isFalse();
    Trees.edit(
        project.resolve("catalog.yaml"), "extends: generic", "extends: [generic, costs.yaml]");
    assertThat(generate().err()).containsMatch("estimated compile time [1-9].* [1-9]\\d+ MB");
    assertThat(generate("--memory=1M").err()).contains("alone needs about");
  }

  @Test
  void compilesEachArchitectureWithTheProjectsFlags() throws IOException {
    measure(
            "--",
            "ccache",
            "sh",
            "compiler.sh",
            "-DA=b c",
            "-arch",
            "sm_80",
            "-gencode=arch=compute_90a,code=sm_90a",
            "-MD",
            "-MF",
            "a.d",
            "-c",
            "src/a.cu",
            "-o",
            "a.o")
        .ok();

    List<String> log = Files.readAllLines(project.resolve("log"));
    assertThat(log.stream().allMatch(line -> line.startsWith("-DA=b c -I"))).isTrue();
    assertThat(
            log.stream()
                .map(line -> line.contains("sm_80") + " " + line.contains("sm_90a"))
                .distinct()
                .toList())
        .containsExactly("true false", "false true", "true true");
    assertThat(Files.readString(project.resolve("costs.yaml")))
        .containsMatch("(?s) 80:.* 90a:.*together:");
  }

  @Test
  void compilesAKernelWithItsOwnTargetsAndFlags() throws IOException {
    Trees.edit(
        project.resolve("catalog.yaml"),
        "\nnames:",
        "\ntargets: {t: {when: {op: max}, arch: 90a}}\nflags: {f: {when: {op: max}, nvcc: -DMAX}}\nnames:");

    measure("--arch=90", "--", "sh", "compiler.sh").ok();

    assertThat(
            Files.readAllLines(project.resolve("log")).stream()
                .map(line -> line.contains("-DMAX") + " " + line.contains("sm_90a"))
                .distinct()
                .toList())
        .containsExactly("true true", "false false");
  }

  @Test
  void goesOnAfterAFailureWithoutCompilingAnythingTwice() throws IOException {
    Trees.write(project.resolve("limit"), "2");
    Run failed = measure("--jobs=1", "--", "sh", "compiler.sh").exits(2);
    assertThat(failed.err()).containsMatch("(?s)can't compile ew_.*no such header");
    assertThat(Files.exists(project.resolve("costs.yaml"))).isFalse();

    Files.delete(project.resolve("limit"));
    Run resumed = measure("--jobs=1", "--", "sh", "compiler.sh").ok();

    assertThat(resumed.err()).containsMatch("2 of \\d+: .*from the earlier run");
    assertThat(Files.readAllLines(project.resolve("log"))).containsNoDuplicates();
  }

  @Test
  void replacesNoFileButItsOwn() throws IOException {
    Trees.write(project.resolve("costs.yaml"), "costs: {mine: {seconds: 3}}\n");

    assertThat(measure("--", "sh", "compiler.sh").exits(2).err()).contains("did not write this");
    assertThat(Programs.kernelgen(project, "measure", "--", "sh", "compiler.sh").exits(2).err())
        .contains("such as costs.yaml");
    assertThat(Files.readString(project.resolve("log"))).isEmpty();
  }

  @Test
  void aHeaderThatOnlyTheCompilerKnowsOfStartsItAgain() throws IOException {
    Programs.require("g++");
    Path header = Trees.write(project.resolve("my headers/hidden.h"), "#define A 1\n");
    Trees.write(
        project.resolve("wrapper.sh"),
        """
        sh compiler.sh "$@" || exit
        while [ "$1" != -MF ]; do shift; done
        g++ -x c++ -M -MF "$2" -include 'my headers/hidden.h' /dev/null
        """);
    Trees.write(project.resolve("limit"), "2");
    measure("--jobs=1", "--", "sh", "wrapper.sh").exits(2);
    Trees.write(header, "#define A 2\n");

    assertThat(measure("--jobs=1", "--", "sh", "wrapper.sh").exits(2).err())
        .containsMatch("(?s)hidden.h has changed.*can't compile");
  }

  @Test
  void twoRunsOnOneFileTakeTurns() throws IOException {
    // Each compile holds a directory for a while, and fails if another has it.
    Trees.write(project.resolve("compiler.sh"), "mkdir busy && sleep 0.3 && rmdir busy\n");
    List<CompletableFuture<Run>> runs =
        Stream.of("80", "90")
            .map(
                arch ->
                    CompletableFuture.supplyAsync(
                        () ->
                            measure(
                                "--only=op=add type=i32,f32",
                                "--jobs=1",
                                "--arch=" + arch,
                                "--",
                                "sh",
                                "compiler.sh"),
                        task -> new Thread(task).start()))
            .toList();

    runs.forEach(run -> run.join().ok());

    assertThat(Files.readAllLines(project.resolve("costs.yaml")))
        .containsAtLeast("    80:", "    90:");
    assertThat(Files.exists(project.resolve("costs.yaml.measuring"))).isFalse();
  }

  private Run measure(String... arguments) {
    return kernelgen("measure", "costs.yaml", arguments);
  }

  private Run generate(String... arguments) {
    return kernelgen("generate", "gensrc", arguments).ok();
  }

  private Run kernelgen(String command, String target, String... arguments) {
    return Programs.kernelgen(
        project,
        Stream.concat(Stream.of(command, target, "--catalog=catalog.yaml"), Stream.of(arguments))
            .toArray());
  }
}
