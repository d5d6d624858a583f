package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kernelgen.Kernelgen;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.Options;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit of files that nvcc really built. */
class AuditFilesIT {
  private static final String SMALL_NCCL =
      "nvcc -shared -Xcompiler -fPIC -rdc=true -arch=sm_80 src/small_nccl.cu -o ";

  @TempDir static Path home;

  @BeforeAll
  static void build() throws IOException {
    Programs.require("nvcc", "cuobjdump", "nvdisasm", "c++filt", "ar");
    Trees.copy(Trees.resource("built"), home.resolve("src"));
    sh(
        "nvcc -c -Xcompiler -fPIC src/verdicts.cu -o verdicts.o"
            + " -gencode arch=compute_90,code=[sm_90,compute_90] -gencode arch=compute_100f,code=sm_100f"
            + " && g++ -shared verdicts.o -o libverdicts.so && ar rc verdicts.a verdicts.o");
  }

  private static void sh(String command) {
    Programs.run(home, "sh", "-fc", command).ok();
  }

  private static JsonNode audit(String file, String gpus) throws IOException {
    return new ObjectMapper()
        .readTree(
            Kernelgen.audit(Options.defaults().gpu(gpus), List.of(home.resolve(file)), "json")
                .output());
  }

  /** Each kernel's status, with an exclamation mark where it is a fault. */
  private static Map<String, String> verdicts(JsonNode report, int gpu) {
    Map<String, String> verdicts = new TreeMap<>();
    for (JsonNode kernel : report.get("kernels")) {
      verdicts.put(kernel.get("symbol").asText(), kernel.at("/gpus/" + gpu + "/status").asText());
    }
    for (JsonNode fault : report.get("faults")) {
      if (fault.get("gpus").toString().contains("\"" + gpu + "\"")) {
        fault
            .get("kernels")
            .forEach(symbol -> verdicts.merge(symbol.asText(), "!", String::concat));
      }
    }
    return verdicts;
  }

  private static String refusal(String file) {
    return assertThrows(KernelgenException.class, () -> audit(file, "90")).getMessage();
  }

  @Test
  void machineCodeAndPtxGetTheSameVerdicts() throws IOException {
    JsonNode report = audit("libverdicts.so", "80,90,103,120");
    Map<String, String> tooOld =
        Map.of(
            "hollow", "empty!",
            "hollow_callee", "empty!",
            "complains", "empty!",
            "traps", "stops!",
            "asserts", "stops!",
            "never_has_a_body", "empty!",
            "shapes::fill<int>", "ok");
    assertThat(verdicts(report, 90)).containsExactlyEntriesIn(tooOld);
    assertThat(verdicts(report, 120)).containsExactlyEntriesIn(tooOld);
    assertThat(verdicts(report, 80).values().stream().distinct().toList())
        .containsExactly("no image!");
    assertThat(verdicts(report, 103).values())
        .containsExactly("ok", "ok", "ok", "ok", "ok", "ok", "empty!");
    assertThat(report.at("/kernels/0/gpus/103/image").asText()).isEqualTo("sm_100f");
    assertThat(report.at("/kernels/0/gpus/120/image").asText()).isEqualTo("compute_90");
    assertThat(report.get("notes").toString()).contains("on sm_120 only PTX serves 7 kernels");
    assertThat(report.at("/sizes/architectures/sm_90").asLong()).isGreaterThan(0);
    assertThat(report.at("/sizes/families/shapes::fill").asLong()).isGreaterThan(0);
  }

  @Test
  void readsEachKindOfFileAndLeavesNothingBehind() throws IOException {
    Path files = Files.createDirectories(home.resolve("kinds/deep")).getParent();
    sh(
        "cp verdicts.o verdicts.a libverdicts.so kinds && ln -s libverdicts.so kinds/link.so"
            + " && cp /bin/sh src/verdicts.cu kinds && cd kinds/deep"
            + " && cuobjdump -xelf sm_90 ../verdicts.o"
            + " && objcopy -O binary -j .nv_fatbin ../verdicts.o verdicts.fatbin");
    zip(
        files.resolve("v.whl"),
        "../../escape.so",
        Files.readAllBytes(home.resolve("libverdicts.so")));
    Path temporary = Files.createDirectories(home.resolve("temporary"));
    Run run =
        Programs.run(
                home,
                Map.of("TMPDIR", temporary.toString()),
                Programs.JAVA,
                "-jar",
                Programs.JAR,
                "audit",
                "kinds",
                "--gpu",
                "90",
                "--format",
                "json")
            .exits(1);
    List<String> withHollow = new ArrayList<>();
    for (JsonNode kernel : new ObjectMapper().readTree(run.out()).get("kernels")) {
      if (kernel.get("symbol").asText().equals("hollow")) {
        assertThat(kernel.at("/gpus/90/status").asText()).isEqualTo("empty");
        withHollow.add(kernel.get("in").asText().replaceFirst("\\.\\d+\\.sm_90", ""));
      }
    }
    assertThat(withHollow)
        .containsExactly(
            "kinds/verdicts.o",
            "kinds/verdicts.a",
            "kinds/libverdicts.so",
            "kinds/deep/verdicts.cubin",
            "kinds/deep/verdicts.fatbin",
            "kinds/v.whl!../../escape.so");
    assertThat(temporary.toFile().list()).isEmpty();
    assertThat(Files.exists(home.resolve("escape.so"))).isFalse();
  }

  @Test
  void theSummaryIsOneScreenAndKnownFaultsPass() {
    Run summary =
        Programs.kernelgen(
                home, "audit", "libverdicts.so", "--gpu", "80,90", "--write-accept", "known")
            .ok();
    assertThat(summary.out())
        .startsWith("libverdicts.so: 7 kernels on sm_80, sm_90: no faults, and");
    Run other =
        Programs.kernelgen(
                home, "audit", "libverdicts.so", "--gpu", "75,90,120", "--accept", "known")
            .exits(1);
    assertThat(other.out().lines().count()).isAtMost(24);
    assertThat(other.out()).contains("fault: empty on sm_120: ");
    assertThat(other.out()).doesNotContain("empty on sm_90");
    assertThat(other.err()).contains("no longer applies");
  }

  @Test
  void imagesThatCuobjdumpGivesOneNameAreAllRead() throws IOException {
    for (String name : List.of("first", "second")) {
      Trees.write(
          home.resolve(name + "/k.cu"), "__global__ void " + name + "(int* p) { *p = 1; }\n");
      sh(
          "nvcc -c -lineinfo -arch=sm_90 "
              + name
              + "/k.cu -o "
              + name
              + ".o && ar q twins.a "
              + name
              + ".o");
    }
    JsonNode report = audit("twins.a", "90,100");
    assertThat(verdicts(report, 90)).containsExactly("first", "ok", "second", "ok");
    assertThat(verdicts(report, 100)).containsExactly("first", "ok", "second", "ok");
  }

  @Test
  void ncclIsJudgedByItsCatalogItsTableAndItsRecord() throws IOException {
    sh(SMALL_NCCL + "filtered.so");
    record("recorded.so", "0.2.0", "error");
    JsonNode filtered = audit("filtered.so", "80,90");
    assertThat(verdicts(filtered, 80))
        .containsAtLeast(
            "ncclDevFunc_SendRecv", "ok",
            "ncclDevFunc_AllReduce_Sum_f32_RING_LL", "empty!",
            "ncclSymkDevKernel_AllGather_STMC", "empty");
    assertThat(filtered.get("faults").toString()).contains("ONLY_FUNCS");
    // On sm_90 the driver compiles and links the PTX of the relocatable code.
    assertThat(verdicts(filtered, 90))
        .containsAtLeast(
            "ncclDevFunc_SendRecv", "ok", "ncclSymkDevKernel_AllGather_STMC", "empty!");
    // Reading that PTX leaves the file's sizes as they are.
    assertThat(filtered.get("sizes")).isEqualTo(audit("filtered.so", "80").get("sizes"));
    JsonNode recorded = audit("recorded.so", "80");
    assertThat(verdicts(recorded, 80))
        .containsEntry("ncclDevFunc_AllReduce_Sum_f32_RING_LL", "dropped");
    assertThat(recorded.get("faults")).isEmpty();
  }

  @Test
  void onlyALibraryOfTheFirstReleasesMayFallBackWithoutSharedFunctions() throws IOException {
    String function = "ncclDevFunc_AllReduce_Sum_f32_TREE_SIMPLE";
    JsonNode steered = audit(record("steered.so", "0.1.0", "fallback"), "80");
    assertThat(verdicts(steered, 80)).containsEntry(function, "fallback");
    assertThat(steered.get("faults")).isEmpty();

    JsonNode broken = audit(record("broken.so", "0.2.0", "fallback"), "80");
    assertThat(verdicts(broken, 80)).containsEntry(function, "absent!");
  }

  /** Builds a library that says which kernelgen made it, and in which mode. */
  private static String record(String file, String version, String mode) throws IOException {
    Trees.write(
        home.resolve("record.h"),
        "#define RECORD \"" + version + ", NCCL 2.30.7, missing " + mode + "\"\n");
    sh(SMALL_NCCL + file + " -include record.h");
    return file;
  }

  @Test
  void aFileCutAnywhereIsCalledCut() throws IOException {
    zip(home.resolve("whole.whl"), "lib.so", Files.readAllBytes(home.resolve("libverdicts.so")));
    Random random = new Random(12);
    for (String name : List.of("libverdicts.so", "verdicts.o", "verdicts.a", "whole.whl")) {
      byte[] whole = Files.readAllBytes(home.resolve(name));
      for (int i = 0; i < 20; i++) {
        Files.write(
            home.resolve("cut-" + name),
            Arrays.copyOf(whole, 9 + random.nextInt(whole.length - 10)));
        assertThat(refusal("cut-" + name)).contains("cut-" + name + ": it is cut short");
      }
    }
  }

  @Test
  void saysWhyThereIsNothingToAudit() throws IOException {
    assertThat(refusal("/bin/sh")).contains("no CUDA code");
    assertThat(refusal("src/verdicts.cu")).contains("no CUDA code");
    assertThat(refusal("nowhere.so")).contains("no such file");
    Run bare =
        Programs.run(
            home,
            Map.of("PATH", "/nowhere", "CUDA_HOME", "", "CUDA_PATH", ""),
            Programs.JAVA,
            "-jar",
            Programs.JAR,
            "audit",
            "verdicts.o");
    if (!Files.exists(Path.of("/usr/local/cuda/bin/cuobjdump"))) {
      assertThat(bare.exits(2).err()).contains("conda install -c conda-forge cuda-cuobjdump");
    }
  }

  @Test
  void aWheelMayNotUnpackPastTheLimitOrItsOwnWord() throws IOException {
    byte[] library = Files.readAllBytes(home.resolve("libverdicts.so"));
    assertThat(refusal(stating(library, 4_000_000_000L))).contains("limit of 8 GiB");
    assertThat(refusal(stating(library, 100))).contains("damaged");
  }

  /** A wheel of three members, whose directory gives each of them a false size. */
  private static String stating(byte[] member, long size) throws IOException {
    Path wheel = zip(home.resolve("false.whl"), "a.so b.so c.so", member);
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(wheel)).order(ByteOrder.LITTLE_ENDIAN);
    String text = new String(bytes.array(), ISO_8859_1);
    for (int at = text.indexOf("PK\1\2"); at >= 0; at = text.indexOf("PK\1\2", at + 1)) {
      bytes.putInt(at + 24, (int) size);
    }
    return Files.write(wheel, bytes.array()).toString();
  }

  private static Path zip(Path wheel, String names, byte[] content) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(wheel))) {
      for (String name : names.split(" ", -1)) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(content);
      }
    }
    return wheel;
  }
}
