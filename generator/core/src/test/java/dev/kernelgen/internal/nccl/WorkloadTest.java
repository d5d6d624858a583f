package dev.kernelgen.internal.nccl;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.Fixtures;
import dev.kernelgen.Result;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From debug logs to a selection. */
class WorkloadTest {
  @TempDir Path directory;

  private static String call(String name, int datatype, int op) {
    return "node1:7:7 [0] NCCL INFO "
        + name
        + ": opCount 1f sendbuff (nil) recvbuff 0x7f01 count 1024 datatype "
        + datatype
        + " op "
        + op
        + " root 0 comm 0x55 [nranks=8] stream 0x56\n";
  }

  private static Result select(byte[] log) {
    Workload workload = new Workload();
    workload.read(new ByteArrayInputStream(log), "run.log");
    return workload.selection();
  }

  private static List<String> selectors(String log) {
    return select(log.getBytes(UTF_8))
        .output()
        .lines()
        .map(line -> line.replaceAll(" *#.*", ""))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  @Test
  void namesEachCollectiveReductionAndType() {
    String log =
        call("AllReduce", 9, 0)
            + call("AllReduce", 7, 0)
            + call("AllReduce", 2, 3)
            + call("Reduce", 6, 4)
            + call("ReduceScatter", 7, 1234567)
            + call("AlltoAll", 7, 0)
            + call("Recv", 0, 0)
            + call("Broadcast", 4, 0)
            + call("PutSignal", 0, 0);
    assertThat(selectors(log))
        .containsExactly(
            "coll=AllReduce red=min type=i32",
            "coll=AllReduce red=sum type=f32,bf16",
            "coll=Broadcast",
            "coll=Reduce red=avg type=f16",
            "coll=ReduceScatter red=premulsum type=f32",
            "coll=SendRecv")
        .inOrder();
  }

  @Test
  void everyCallSelectsDeviceFunctions() {
    for (int op = 0; op <= 5; op++) {
      String log = "";
      for (int type = 0; type < 12; type++) {
        log += call("Reduce", type, op);
      }
      Path file =
          Fixtures.write(directory.resolve("only.txt"), select(log.getBytes(UTF_8)).output());
      assertThat(
              Fixtures.symbols(Fixtures.nccl("device", "2.30.7").onlyFile(file)).stream()
                  .filter(name -> name.startsWith("ncclDevFunc"))
                  .count())
          .isEqualTo(9 * 3);
    }
  }

  @Test
  void errsOnTheSafeSide() {
    String torn = call("Reduce", 7, 12).replaceAll("2 root.*", "");
    String tuned =
        "NCCL INFO ReduceScatter [Symmetric]: 2048 Bytes -> Kernel ReduceScatter_LL\nNCCL INFO AllGather: 8 Bytes -> Algo 1 proto 2\n";
    assertThat(selectors(call("AllReduce", 40, 0) + torn + tuned))
        .containsExactly(
            "coll=AllReduce red=sum", "coll=Reduce", "coll=ReduceScatter", "coll=AllGather");
    assertThat(
            select((call("Reduce", 7, 0) + torn + call("AllToAllv", 7, 0)).getBytes(UTF_8))
                .messages()
                .toString())
        .containsMatch("1 call to 'AllToAllv'.*1 torn Reduce line");
  }

  @Test
  void noiseAndBlockEdgesLoseNoCall() {
    Random random = new Random(5);
    StringBuilder log = new StringBuilder("\uFEFF");
    for (int i = 0; i < 20_000; i++) {
      String line = call("AllReduce", 7, 0);
      int cut = random.nextInt(line.length());
      log.append("é".repeat(random.nextInt(i % 1000 == 0 ? 100_000 : 40)))
          .append(line, 0, cut)
          .append(random.nextBoolean() ? "\u001b[01;31m\u001b[K" : "")
          .append(
              line.substring(cut).replace("\n", List.of("\n", "\r\n", "").get(random.nextInt(3))));
    }
    assertThat(select(log.toString().getBytes(UTF_8)).output())
        .endsWith("coll=AllReduce red=sum type=f32  # 20000 calls\n");
  }

  @Test
  void readsALogPastedFromAWebPage() {
    assertThat(selectors(call("Reduce", 7, 0).replace(' ', '\u00a0')))
        .containsExactly("coll=Reduce red=sum type=f32");
  }

  @Test
  void readsGzipAndRefusesOneCutShort() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zip = new GZIPOutputStream(bytes)) {
      zip.write(call("AllGather", 7, 0).getBytes(UTF_8));
    }
    assertThat(select(bytes.toByteArray()).output()).contains("coll=AllGather");
    assertThat(Fixtures.refusal(() -> select(Arrays.copyOf(bytes.toByteArray(), 40))))
        .startsWith("can't read run.log");
  }

  @Test
  void aLogWithNoCallsNamesTheVariables() {
    assertThat(Fixtures.refusal(() -> selectors("NCCL INFO Init COMPLETE\n")))
        .contains("NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=COLL,TUNING");
  }
}
