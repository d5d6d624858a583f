package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The audit's verdicts on NCCL. */
class AuditTest {
  private static final String FP8_MULTICAST = "AllReduce_RSxLDMC_AGxSTMC_sum_f8e4m3";

  private static JsonNode audit(Options options) throws IOException {
    Result result = Kernelgen.audit(options, "json");
    JsonNode report = new ObjectMapper().readTree(result.output());
    assertThat(result.finding()).isEqualTo(!report.get("faults").isEmpty());
    return report;
  }

  private static String verdict(JsonNode report, String kernel) {
    for (JsonNode fault : report.get("faults")) {
      for (JsonNode symbol : fault.get("kernels")) {
        if (symbol.asText().endsWith("_" + kernel)) {
          return fault.get("verdict").asText();
        }
      }
    }
    return "none";
  }

  @Test
  void findsAKernelThatOnlyNcclsHeadersEmpty() throws IOException {
    Options ampere = Fixtures.nccl("symmetric", "2.30.7").arch("80").gpu("90");
    assertThat(verdict(audit(ampere), "AllGather_STMC")).isEqualTo("empty");
    assertThat(verdict(audit(ampere), "AllGather_RailRing_LsaSTMC")).isEqualTo("empty");
    assertThat(verdict(audit(ampere), "AllGather_LLMC")).isEqualTo("none");
    assertThat(verdict(audit(ampere.arch("90")), "AllGather_STMC")).isEqualTo("none");
    assertThat(Fixtures.render(ampere.arch("80,100").missing("error")).get("all_gather.cu"))
        .contains("it needs sm_90 or later");
  }

  @ParameterizedTest
  @CsvSource({"device, reference", "device, packed", "symmetric, reference", "symmetric, packed"})
  void aSteeredBuildForAnOlderGpuStopsNoCallOnANewerOne(String catalog, String layout)
      throws IOException {
    Options ampere = Fixtures.nccl(catalog, "2.30.7").arch("80").gpu("90").layout(layout);
    // That PTX can't reduce fp8, so the host refuses such a call.
    for (JsonNode fault : audit(ampere.preset("training").missing("fallback")).get("faults")) {
      assertThat(catalog).isEqualTo("device");
      assertThat(fault.get("cause").asText()).endsWith("a call returns an error");
      fault.get("kernels").forEach(kernel -> assertThat(kernel.asText()).contains("_f8e"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2.30.7 | cmake | reference | 13.0 | 100 | 100 | empty",
        "2.30.7 | cmake | reference | 13.0 | 100f | 103 | none",
        "2.30.7 | cmake | reference | 13.0 | 100a | 100 | none",
        "2.30.7 | cmake | reference | 13.0 | 90 | 100 | empty",
        "2.30.7 | cmake | reference | 13.0 | 90-real | 100 | no image",
        "2.30.7 | cmake | reference | 13.0 | 120a | 121 | no image",
        "2.30.7 | cmake | reference | 12.9 | 101a | 110 | none",
        "2.30.7 | cmake | reference | 13.0 | 110a | 101 | empty",
        "2.30.7 | cmake | reference | 12.4 | 90 | 100 | absent",
        "2.30.7 | cmake | packed | 13.0 | 100 | 100 | none",
        "2.30.7 | make | reference | 13.0 | 100 | 103 | none",
        "2.30.7 | make | reference | 12.8 | 100 | 103 | no image",
        "2.30.7 | make | reference | 13.0 | 120 | 120 | no image",
        "2.30.7 | make | packed | 13.0 | 120 | 120 | none",
        "2.30.7 | make | packed | 13.0 | 90 | 100 | no image",
        "2.27.3 | make | reference | 13.0 | 103 | 103 | no image",
        "2.27.3 | make | reference | 13.0 | -gencode=arch=compute_120,code=[sm_120,compute_120] | 120 | none",
      })
  void judgesTheFp8MulticastKernel(
      String release,
      String build,
      String layout,
      String cuda,
      String arch,
      String gpu,
      String verdict)
      throws IOException {
    Options options =
        Fixtures.nccl("symmetric", release)
            .build(build)
            .layout(layout)
            .cuda(cuda)
            .arch(arch)
            .gpu(gpu);
    assertThat(verdict(audit(options), FP8_MULTICAST)).isEqualTo(verdict);
  }

  @Test
  void allReduceWithAvgIsAbsentUnlessTheSelectionDropsIt() throws IOException {
    Options options = Fixtures.nccl("symmetric", "2.30.7").arch("90");
    assertThat(verdict(audit(options), "AllReduce_AGxLL_R_avg_f32")).isEqualTo("absent");
    assertThat(audit(options.only("red=sum")).get("faults")).isEmpty();
    assertThat(audit(options.nccl("2.29.7")).get("faults")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"80", "90"})
  void whatTheHostNeverPicksIsOnlyANote(String arch) throws IOException {
    JsonNode report = audit(Options.defaults().arch(arch));
    assertThat(report.get("faults")).isEmpty();
    assertThat(report.get("notes").toString()).contains("on sm_" + arch + " the host never picks");
    assertThat(report.get("notes").toString())
        .contains("no listed GPU can load the sm_100a code of 4 kernels");
  }

  @Test
  void oldPtxAndOnlyFuncsEmptyDeviceFunctions() throws IOException {
    Options options = Fixtures.nccl("device", "2.30.7");
    assertThat(verdict(audit(options.arch("80").gpu("90")), "AllReduce_Sum_f8e4m3_RING_LL"))
        .isEqualTo("empty");
    assertThat(
            verdict(
                audit(options.arch("90").onlyFuncs("AllReduce Sum u32 * *")),
                "AllReduce_Sum_i32_RING_LL"))
        .isEqualTo("empty");
    assertThat(audit(options.arch("80,90").only("type=f32")).get("faults")).isEmpty();
  }

  @Test
  void refusesWhatNvccWould() {
    assertThat(Fixtures.refusal(Options.defaults().arch("101").cuda("13.0")))
        .contains("renamed it to 110");
    assertThat(Fixtures.refusal(Options.defaults().arch("100f").cuda("12.8")))
        .contains("needs CUDA 12.9");
    assertThat(Fixtures.refusal(Options.defaults().arch("-gencode=sm_90"))).contains("can't tell");
    assertThat(Fixtures.refusal(() -> Kernelgen.audit(Options.defaults().catalog("ring"), "table")))
        .contains("pass --arch");
  }
}
