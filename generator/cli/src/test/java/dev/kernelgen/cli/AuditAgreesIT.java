package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.Result;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit of a catalog against what nvcc really compiles. */
class AuditAgreesIT {
  private static final String CATALOG =
      """
      extends: generic
      vars: {prefix: k, header: k.cuh, parameters: int* out}
      axes:
        need: [any, sm80, sm90, sm100, a90, a100, a103, f100, f103, thor, a120or121, f120]
      kernels: {all: {need: all}}
      requires:
        sm80: {when: {need: sm80}, arch: 80}
        sm90: {when: {need: sm90}, arch: 90, cuda: "11.8"}
        sm100: {when: {need: sm100}, arch: 100}
        a90: {when: {need: a90}, sms: 90a}
        a100: {when: {need: a100}, sms: 100a}
        a103: {when: {need: a103}, sms: 103a}
        f100: {when: {need: f100}, sms: 100f}
        f103: {when: {need: f103}, sms: 103f}
        thor: {when: {need: thor}, sms: [101a, 101f]}
        a120or121: {when: {need: a120or121}, sms: [120a, 121a]}
        f120: {when: {need: f120}, sms: 120f}
      names:
        default: {symbol: "k_{need}_end", call: "*out = 424242"}
      """;

  @TempDir Path directory;

  @Test
  void emptyMeansWhatTheCompilerShows() throws IOException {
    Programs.require("nvcc");
    Path catalog = Trees.write(directory.resolve("catalog.yaml"), CATALOG);
    Trees.write(directory.resolve("k.cuh"), "");
    Options options =
        Options.defaults()
            .catalog(catalog.toString())
            .cuda(
                found(
                        "release (\\d+\\.\\d+)",
                        Programs.run(directory, "nvcc", "--version").ok().out())
                    .get(0));
    Kernelgen.generate(options, directory.resolve("gen"));
    List<String> targets =
        found("'compute_(\\d+[af]?)'", Programs.run(directory, "nvcc", "--help").ok().out())
            .stream()
            .distinct()
            .toList();
    assertThat(targets).containsAtLeast("90", "90a");

    for (String target : targets) {
      Programs.run(
              directory,
              "nvcc",
              "-I.",
              "-ptx",
              "-gencode=arch=compute_" + target + ",code=compute_" + target,
              "gen/k.cu")
          .ok();
      List<String> entries =
          Stream.of(Files.readString(directory.resolve("k.ptx")).split("\\.entry "))
              .skip(1)
              .toList();
      List<String> empty =
          entries.stream()
              .filter(entry -> !entry.contains("424242"))
              .map(entry -> found("(k_\\w+_end)", entry).get(0))
              .toList();

      Result audit = Kernelgen.audit(options.arch(target), "table");

      assertThat(entries).hasSize(12);
      assertWithMessage(target)
          .that(found("(?m)^(k_\\w+) +empty$", audit.output()))
          .containsExactlyElementsIn(empty);
    }
  }

  @Test
  void aLibraryWithSharedFunctionsGetsTheVerdictsOfItsCatalog() throws IOException {
    Programs.require("nvcc", "cuobjdump", "nvdisasm");
    Trees.copy(Trees.resource("small-nccl"), directory);
    Options options =
        Options.defaults()
            .catalog("device@2.30.7")
            .layout("packed")
            .jobs(1)
            .arch("90-real")
            .missing("error")
            .only("coll=AllReduce red=sum type=f32 algo=RING")
            .only("shared coll=AllReduce red=max type=i32");
    Kernelgen.generate(options, directory.resolve("gen"));
    Programs.run(
            directory,
            "sh",
            "-c",
            "nvcc -shared -Xcompiler -fPIC -rdc=true -gencode=arch=compute_90,code=sm_90 -I. -Igen"
                + " gen/*.cu common.cu tables.cc -o libnccl.so")
        .ok();

    List<String> built =
        functions(
            Kernelgen.audit(
                Options.defaults().gpu("90"), List.of(directory.resolve("libnccl.so")), "table"));

    assertThat(built).containsExactlyElementsIn(functions(Kernelgen.audit(options, "table")));
    assertThat(built)
        .containsAtLeast(
            "AllReduce_Sum_f32_RING_LL ok",
            "AllReduce_Sum_f32_NVLS_SIMPLE fallback",
            "AllReduce_MinMax_u32_RING_LL fallback",
            // Its shared function is in the library, but the host refuses the call.
            "AllReduce_Prod_f32_RING_LL dropped");
  }

  private static List<String> functions(Result audit) {
    return found("(?m)^ncclDevFunc_(\\w+(?: [a-z]+)+)", audit.output().replaceAll(" +", " "));
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(result -> result.group(1)).toList();
  }
}
