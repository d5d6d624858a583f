package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static dev.kernelgen.Fixtures.nccl;
import static dev.kernelgen.Fixtures.refusal;
import static dev.kernelgen.Fixtures.render;
import static dev.kernelgen.Fixtures.symbols;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in selections, and the options that go with steering. */
class PresetTest {
  @ParameterizedTest
  @ValueSource(strings = {"2.27.3", "2.29.2", "2.31.2"})
  void eachPresetKeepsTheSmallCallsThatAShortLogMisses(String release) {
    for (String preset : new String[] {"training", "inference"}) {
      for (String small :
          List.of("Sum_u8_RING_LL", "MinMax_u8_TREE_SIMPLE", "MinMax_i32_RING_LL")) {
        assertThat(
                Kernelgen.explain(nccl("device", release).preset(preset), "AllReduce_" + small)
                    .output())
            .contains("a call runs as a shared function");
      }
      assertThat(symbols(nccl("device", release).preset(preset)))
          .containsAtLeast(
              "ncclDevFunc_AllReduce_Sum_bf16_RING_SIMPLE",
              "ncclDevFunc_AllReduce_Sum_bf16_NVLS_SIMPLE",
              "ncclDevFunc_SendRecv");
      assertThat(
              Fixtures.warnings(Kernelgen.list(nccl("symmetric", release).preset(preset), "names")))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.27.3", "2.29.2", "2.31.2"})
  void minimalSelectsOnlyCopiesAndSymmetricEverySymmetricKernel(String release) {
    Options device = nccl("device", release).missing("fallback").preset("minimal");
    Options symmetric = nccl("symmetric", release).missing("fallback");
    assertThat(symbols(device))
        .containsExactlyElementsIn(
            symbols(nccl("device", release)).stream()
                .filter(name -> !name.contains("Reduce"))
                .toList());
    assertThat(symbols(symmetric.preset("minimal"))).isEmpty();
    assertThat(symbols(device.preset("symmetric"))).isEqualTo(symbols(device));
    assertThat(symbols(symmetric.preset("minimal").preset("symmetric")))
        .isEqualTo(symbols(nccl("symmetric", release)));
  }

  @Test
  void aPresetAddsToTheOtherSelectors() {
    Options training = nccl("device", "2.30.7").preset("training");
    String product = "ncclDevFunc_Reduce_Prod_f32_RING_LL";
    assertThat(symbols(training)).doesNotContain(product);
    assertThat(symbols(training.only("red=prod")))
        .containsAtLeast(product, "ncclDevFunc_ReduceScatter_PreMulSum_bf16_RING_SIMPLE");
    assertThat(symbols(training.except("coll=SendRecv"))).doesNotContain("ncclDevFunc_SendRecv");
    assertThat(refusal(nccl("device", "2.30.7").preset("trainig"))).contains("training");
  }

  @Test
  void aSteeredLibraryMayHaveNoSymmetricKernel() {
    Options options = nccl("symmetric", "2.30.7").only("coll=Reduce");
    assertThat(render(options.missing("error")).get("sym_kernels_host.cc"))
        .contains("missingSymmetricKernel");
    assertThat(refusal(options)).contains("keeps nothing");
  }

  @Test
  void aMisspelledSwitchIsRefused() {
    for (String catalog : List.of("device", "symmetric")) {
      assertThat(refusal(nccl(catalog, "2.30.7").layout("packed").set("compact=of")))
          .contains("'compact' is 'of'");
    }
  }

  @Test
  void windowsCannotBeSteered() {
    assertThat(refusal(nccl("device", "2.30.7").os("windows").missing("fallback")))
        .contains("--missing fallback: the host code can't be steered on Windows");
  }
}
