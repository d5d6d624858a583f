package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.Options;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.SteeredHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The generated steering, compiled into a small host program that tries every call every way. */
class SteeringIT {
  private static final Options SELECTION =
      Options.defaults()
          .only("coll=AllReduce red=sum type=f32")
          .only("coll=AllReduce red=avg type=bf16")
          .only("coll=ReduceScatter red=sum type=f16 algo=PAT,LD")
          .only("coll=Broadcast proto=SIMPLE");
  private static final List<String> SELECTED =
      List.of(
          "AllReduce sum f32",
          "AllReduce avg bf16",
          "AllReduce premulsum bf16",
          "ReduceScatter sum f16",
          "Broadcast",
          "AllGatherV");
  private static final String REFUSED = "error 5";

  private static final Map<String, SteeredHost> BUILT = new HashMap<>();

  @TempDir static Path directory;

  private static SteeredHost host(String release, String mode) throws IOException {
    String name = release + mode;
    if (!BUILT.containsKey(name)) {
      BUILT.put(name, built(name, release, SELECTION.missing(mode)));
    }
    return BUILT.get(name);
  }

  private static SteeredHost built(String name, String release, Options options)
      throws IOException {
    SteeredHost host = SteeredHost.generate(directory.resolve(name), release, options);
    host.build().ok();
    return host;
  }

  @ParameterizedTest
  @CsvSource({
    "2.27.3,fallback",
    "2.28.9,error",
    "2.30.7,fallback",
    "2.30.7,error",
    "2.31.2,fallback"
  })
  void noCallReachesAKernelThatWasNotBuilt(String release, String mode) throws IOException {
    SteeredHost host = host(release, mode);
    Map<Integer, String> slots = host.deviceSlots();
    String symmetricCode = host.symmetricCode();
    List<String> lines = host.run("calls").ok().out().lines().toList();
    assertThat(lines.size()).isGreaterThan(3500);
    for (String line : lines) {
      String[] parts = line.split(" \\| ", -1);
      String[] wish = parts[1].split(" ", -1);
      String call = parts[0];
      String result = parts[2];
      if (mode.equals("error") && !SELECTED.contains(call)) {
        assertWithMessage(line).that(result).isEqualTo(REFUSED);
      } else if (wish[0].equals("window") && symmetricCode.contains(symmetricName(call, wish[1]))) {
        assertWithMessage(line).that(result).isEqualTo("symmetric");
      } else if (!wish[0].equals("window")
          && !slots.get(Integer.valueOf(wish[1])).equals("kernelgenStop")) {
        assertWithMessage(line).that(result).isEqualTo("function " + wish[1]);
      } else if (wish[0].equals("environment") && !call.equals("SendRecv")) {
        assertWithMessage(line).that(result).isEqualTo(REFUSED);
      } else {
        assertWithMessage(line).that(result).startsWith("function ");
        assertWithMessage(line)
            .that(slots.get(Integer.valueOf(result.substring("function ".length()))))
            .containsMatch(functionPattern(call));
      }
    }
  }

  /** The start of the definition of the symmetric kernel for a call. */
  private static String symmetricName(String call, String id) {
    return "DevKernel_" + id + call.replaceFirst("^\\w+", "").replace(' ', '_') + "(";
  }

  /** The names of the ordinary functions that compute a call. */
  private static String functionPattern(String call) {
    String[] words = call.split(" ", -1);
    if (words.length == 1) {
      return "^ncclDevFunc_" + call + "(_|$)";
    }
    String reduction =
        switch (words[1]) {
          case "min", "max" -> "minmax";
          case "avg" -> words[2].matches("[iu].*") ? "sumpostdiv" : "premulsum";
          default -> words[1];
        };
    return String.format(
        Locale.ROOT,
        "(?i)^ncclDevFunc_%s_%s_%s_",
        words[0],
        reduction,
        words[2].replaceFirst("^i", "u"));
  }

  @Test
  void logsEachFallbackOnceWithASelectorThatMakesItFast() throws IOException {
    SteeredHost host = host("2.30.7", "fallback");
    List<String> log =
        host.run("calls").ok().err().lines().filter(line -> line.contains("fast")).toList();
    assertThat(log).containsNoDuplicates();
    assertThat(log)
        .containsAtLeast(
            "WARN kernelgen: 'coll=AllReduce red=prod type=i32' is not in this build, so it runs on a general kernel; add it to the selection to make it fast",
            "INFO kernelgen: 'coll=ReduceScatter red=sum type=f16 algo=RING proto=SIMPLE' is not in this build, so another algorithm runs; add it to the selection to make it fast",
            "INFO kernelgen: 'coll=ReduceScatter red=sum type=f16 algo=LL' is not in this build, so another algorithm runs; add it to the selection to make it fast");
    assertThat(String.join("\n", log)).doesNotContain("coll=AllReduce red=sum type=f32");
    // NCCL has no such kernel, so no selector would help.
    assertThat(String.join("\n", log)).doesNotContain("coll=AllReduce red=avg type=f16 algo=");

    Path wanted = directory.resolve("wanted.txt");
    Files.write(wanted, log.stream().map(line -> line.split("'", -1)[1]).toList());
    SteeredHost again =
        built("again", "2.30.7", Options.defaults().onlyFile(wanted).missing("fallback"));
    String left = again.run("calls").ok().err();
    log.forEach(line -> assertThat(left).doesNotContain(line));
  }

  @Test
  void aRefusalLeavesTheCommunicatorUsable() throws IOException {
    SteeredHost host = host("2.30.7", "error");
    Run run = host.run("refuse").ok();
    assertThat(run.out())
        .isEqualTo(
            """
            alone: result 5, communicator 0
            in a group: result 5, group 5, connection 0
            one rank: result 0
            """);
    assertThat(run.err())
        .startsWith("WARN kernelgen: 'coll=AllReduce red=prod type=i8' is not in this build; add");
  }

  @Test
  void ranksStartOnlyIfTheyHaveTheSameKernels() throws IOException {
    SteeredHost ours = host("2.30.7", "error");
    SteeredHost other = host("2.30.7", "fallback");
    SteeredHost complete = built("complete", "2.30.7", Options.defaults().missing("fallback"));
    Run withStock = ours.run("start", "23007").ok();
    String number = withStock.out().split(" ", -1)[0];
    assertThat(withStock.out()).matches("-\\d+ 5\n");
    assertThat(withStock.err())
        .contains("ranks 0 and 1 have NCCL libraries with different kernels");
    assertThat(withStock.err()).containsMatch("build: version \\S+, NCCL 2.30.7, missing error\n");
    assertThat(withStock.err()).contains("kernelgen build: only coll=Broadcast proto=SIMPLE\n");

    assertThat(ours.run("start", number).out()).isEqualTo(number + " 0\n");
    assertThat(other.run("start", number).out()).endsWith(" 5\n");
    assertThat(complete.run("start", number).out()).isEqualTo("23007 5\n");
    assertThat(complete.run("start", "23007").out()).isEqualTo("23007 0\n");
  }

  @Test
  void aKernelThatTheArchitecturesLeaveOutCountsAsADifference() throws IOException {
    SteeredHost hopper =
        built(
            "hopper", "2.30.7", Options.defaults().missing("fallback").layout("packed").arch("90"));
    assertThat(hopper.run("start", "23007").out()).matches("-\\d+ 5\n");
  }

  @Test
  void hostCodeThatIsNotSteeredFailsToLink() throws IOException {
    SteeredHost host =
        SteeredHost.generate(directory.resolve("unsteered"), "2.30.7", SELECTION.missing("error"));
    assertThat(host.build(List.of("init.cc")).exits(1).err())
        .containsMatch("hidden symbol .*compileTheHostCodeWithSteerH");
  }
}
