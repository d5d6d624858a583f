package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.Kernelgen;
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
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  private static final int LARGE = 1 << 20;
  private static final Options HOPPER =
      Options.defaults().missing("fallback").layout("packed").arch("90").cuda("13.0");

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
  @CsvSource({"2.27.3,fallback", "2.28.9,error", "2.30.7,fallback", "2.30.7,error", "2.31.2,error"})
  void noSettingLeavesACallWithoutItsKernel(String release, String mode) throws IOException {
    List<String> lines =
        sweep(host(release, mode), call -> mode.equals("error") && !SELECTED.contains(call));
    assertThat(lines.size()).isGreaterThan(1200);
    assertThat(String.join("\n", lines)).contains("AllReduce sum f32 | NVLS SIMPLE | function");
  }

  @Test
  void aBuildForOlderGpusTurnsNvlsOff() throws IOException {
    SteeredHost ampere = built("ampere", "2.30.7", HOPPER.arch("80").preset("minimal"));
    String number = ampere.run("start", 23007, 90).out().split(" ", -1)[0];
    assertThat(ampere.run("start", number, 90).out()).isEqualTo(number + " 0 plain\n");

    List<String> lines = sweep(ampere, call -> call.contains(" f8"));
    assertThat(lines.size()).isGreaterThan(1000);
    assertThat(String.join("\n", lines)).doesNotContain("NVLS");
  }

  @Test
  void aGpuBetweenTheBuildsOwnLacksWhatTheOlderPtxLacks() throws IOException {
    SteeredHost gapped =
        built("gapped", "2.30.7", HOPPER.arch("80,100").preset("training").preset("symmetric"));
    assertThat(gapped.run("start", 23007, 80).out()).isEqualTo("23007 0 nvls\n");
    assertThat(gapped.run("start", 23007, 100).out()).isEqualTo("23007 0 nvls\n");
    String number = gapped.run("start", 23007, 90).out().split(" ", -1)[0];
    assertThat(number).startsWith("-");
    assertThat(gapped.run("start", number, 90).out()).isEqualTo(number + " 0 plain\n");
    // Every rank must reach the same verdict, or one would wait for the other.
    assertThat(gapped.run("start", number, 100).out()).startsWith("23007 5");

    Run calls = gapped.run("calls", 8).ok();
    assertThat(calls.err())
        .contains("type=f8e4m3' was not compiled for this GPU; add 90 to --arch");
    for (String line : calls.out().lines().toList()) {
      assertWithMessage(line).that(line.endsWith(REFUSED)).isEqualTo(line.matches("[^|]* f8.*"));
      assertThat(line).doesNotContainMatch("_(STMC|LDMC) . symmetric$");
    }
  }

  /** Checks that each call that is not refused gets code for the very kernel that NCCL wants. */
  private static List<String> sweep(SteeredHost host, Predicate<String> isRefused)
      throws IOException {
    Map<Integer, String> slots = host.deviceSlots();
    Set<String> defined = host.definedFunctions();
    String symmetricCode = host.symmetricCode();
    List<String> lines = host.run("calls", 8).ok().out().lines().toList();
    for (String line : lines) {
      String[] parts = line.split(" \\| ", -1);
      String call = parts[0];
      String[] wish = parts[1].split(" ", -1);
      String result = parts[2];
      if (isRefused.test(call)) {
        assertWithMessage(line).that(result).isEqualTo(REFUSED);
      } else if (wish.length > 2 && symmetricCode.contains(symmetricName(call, wish[2]))) {
        assertWithMessage(line).that(result).isEqualTo("symmetric");
      } else {
        assertWithMessage(line).that(result).startsWith("function ");
        String function = slots.get(Integer.valueOf(result.substring("function ".length())));
        assertWithMessage(line).that(function).matches(functionPattern(call, wish[0], wish[1]));
        assertWithMessage(line).that(function).isIn(defined);
      }
    }
    return lines;
  }

  /** The start of the definition of the symmetric kernel for a call. */
  private static String symmetricName(String call, String id) {
    return "DevKernel_" + id + call.replaceFirst("^\\w+", "").replace(' ', '_') + "(";
  }

  /** The names of the typed and the shared function that compute a call in one way. */
  private static String functionPattern(String call, String algo, String proto) {
    String[] words = call.split(" ", -1);
    String way = algo + "_" + proto;
    if (words.length == 1) {
      return "ncclDevFunc_" + call + (call.equals("SendRecv") ? "" : "_" + way);
    }
    String reduction =
        switch (words[1]) {
          case "min", "max" -> "minmax";
          case "avg" -> words[2].matches("[iu].*") ? "sumpostdiv" : "premulsum";
          default -> words[1];
        };
    boolean signMatters = reduction.equals("minmax") && algo.startsWith("NVLS");
    return String.format(
        Locale.ROOT,
        "(?i)ncclDevFunc_%1$s_%2$s_%3$s_%5$s|kernelgenShared_%1$s_%4$d_%5$s",
        words[0],
        reduction,
        signMatters ? words[2] : words[2].replaceFirst("^i", "u"),
        Integer.parseInt(words[2].replaceFirst("\\D+(\\d+).*", "$1")) / 8,
        way);
  }

  @Test
  void logsEachLargeSharedCallOnceWithASelectorThatMakesItFaster() throws IOException {
    SteeredHost host = host("2.30.7", "fallback");
    assertThat(advice(host, LARGE - 1).toString()).doesNotContain("shared function");
    List<String> log = advice(host, LARGE);
    assertThat(log).containsNoDuplicates();
    assertThat(log)
        .containsAtLeast(
            "WARN kernelgen: 'coll=AllReduce red=prod type=i32' is not in this build's selection, so it runs as a shared function; add it to the selection to make it faster",
            "INFO kernelgen: 'coll=ReduceScatter red=sum type=f16 algo=LL' is not in this build, so another algorithm runs; add it to the selection to make it fast");
    String all = String.join("\n", log);
    assertThat(all).doesNotContain("coll=AllReduce red=sum type=f32");
    // Its selector names some algorithms, and so leaves the others shared on purpose.
    assertThat(all).doesNotContain("'coll=ReduceScatter red=sum type=f16'");
    assertThat(all).doesNotContain("'coll=AllGather'");
    // NCCL has no such kernel, so no selector would help.
    assertThat(all).doesNotContain("coll=AllReduce red=avg type=f16 algo=");

    Path saved =
        Files.write(
            directory.resolve("nccl.log"),
            log.stream().map(line -> "node:7:7 [0] NCCL " + line).toList());
    String selection = Kernelgen.select(Options.defaults(), List.of(saved)).output();
    Path wanted = Files.writeString(directory.resolve("wanted.txt"), selection);
    SteeredHost again = built("again", "2.30.7", SELECTION.onlyFile(wanted).missing("fallback"));
    assertThat(advice(again, LARGE)).isEmpty();
  }

  private static List<String> advice(SteeredHost host, int bytes) {
    return host.run("calls", bytes)
        .ok()
        .err()
        .lines()
        .filter(line -> line.contains("make it fast"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.28.9", "2.30.7", "2.31.2"})
  void anUnselectedCallRunsOnlyIfCopyEnginesTakeIt(String release) throws IOException {
    Run run = host(release, "error").run("windows").ok();
    String forEachCollective =
        """
        with copy engines: result 0, queued for copy engines
        outside windows: result 5, queued for nothing
        without copy engines: result 5, queued for nothing
        """;
    assertThat(run.out())
        .isEqualTo(
            forEachCollective.repeat(2)
                + "a reduction: result 5, queued for nothing\n"
                + (release.equals("2.31.2")
                    ? "past the hooks: result 5, queued for nothing\n"
                    : ""));
    assertThat(run.err().lines().limit(4).map(line -> line.split("'", -1)[1]).toList())
        .containsExactly("coll=AllGather", "coll=AllGather", "coll=SendRecv", "coll=SendRecv");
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
    Run withStock = ours.run("start", 23007, 90).ok();
    String number = withStock.out().split(" ", -1)[0];
    assertThat(withStock.out()).matches("-\\d+ 5 plain\n");
    assertThat(withStock.err())
        .contains("ranks 0 and 1 have NCCL libraries with different kernels");
    assertThat(withStock.err()).containsMatch("build: version \\S+, NCCL 2.30.7, missing error\n");
    assertThat(withStock.err()).contains("kernelgen build: only coll=Broadcast proto=SIMPLE\n");

    assertThat(ours.run("start", number, 90).out()).isEqualTo(number + " 0 nvls\n");
    assertThat(other.run("start", number, 90).out()).endsWith(" 5 plain\n");
  }

  @Test
  void aLibraryJoinsStockRanksOnTheGpusForWhichItHasEverySymmetricKernel() throws IOException {
    SteeredHost whole = built("whole", "2.30.7", HOPPER.preset("training").preset("symmetric"));
    assertThat(whole.run("start", 23007, 90).out()).isEqualTo("23007 0 nvls\n");
    assertThat(whole.run("start", 23007, 100).out()).matches("-\\d+ 5 plain\n");

    SteeredHost minimal = built("minimal", "2.30.7", HOPPER.preset("minimal"));
    String refused = minimal.run("start", 23007, 90).out();
    assertThat(refused).matches("-\\d+ 5 plain\n");
    assertThat(whole.run("start", refused.split(" ", -1)[0], 90).out())
        .isEqualTo("23007 5 plain\n");
    assertThat(sweep(minimal, call -> false).size()).isGreaterThan(1200);
  }

  @Test
  void hostCodeThatIsNotSteeredFailsToLink() throws IOException {
    SteeredHost host =
        SteeredHost.generate(directory.resolve("unsteered"), "2.30.7", SELECTION.missing("error"));
    assertThat(host.build(List.of("init.cc")).exits(1).err())
        .containsMatch("hidden symbol .*compileTheHostCodeWithSteerH");
  }
}
