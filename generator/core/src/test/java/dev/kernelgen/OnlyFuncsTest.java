package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NCCL's filter, and the warnings about its surprises. */
class OnlyFuncsTest {
  private static Options filtered(String pattern) {
    return Fixtures.nccl("device", "2.30.7").onlyFuncs(pattern);
  }

  private static List<String> warnings(String pattern) {
    return Fixtures.warnings(Kernelgen.list(filtered(pattern), "names"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "AllReduce Sum f33 * *|SendRecv => 'AllReduce Sum f33 * *' in ONLY_FUNCS matches nothing",
        "AllReduce Sum f32 RING LL|SendRecv => also keeps AllReduce Sum f32 RING LL128",
        "Broadcast * * => without all of AllGatherV",
        "AllReduce Sum u32 RING LL => leaves AllReduce Sum i32 RING LL empty",
        "SendRecv => succeed and do nothing",
      })
  void warnsOfSurprises(String pattern, String warning) {
    assertThat(warnings(pattern).toString()).contains(warning);
  }

  @Test
  void aSoundFilterGetsOneWarning() {
    assertThat(warnings("(Broadcast|AllGatherV) * *|AllReduce Sum [iu]32 * *")).hasSize(1);
  }

  @Test
  void underSteeringItOnlyNarrowsTheSelection() {
    Options error = filtered("AllReduce Sum i32 RING SIMPLE").missing("error");
    assertThat(Fixtures.symbols(error))
        .containsExactly("ncclDevFunc_AllReduce_Sum_u32_RING_SIMPLE");
    assertThat(Kernelgen.explain(error, "ncclDevFunc_AllReduce_Sum_u32_TREE_LL").output())
        .contains("shared by ONLY_FUNCS: a call runs as a shared function");
    assertThat(Kernelgen.explain(error, "ncclDevFunc_Reduce_Sum_f32_RING_LL").output())
        .contains("dropped by ONLY_FUNCS: a call returns an error");
    assertThat(Fixtures.render(error.missing("fallback")).get("device_table.cu"))
        .contains(" kernelgenShared_Reduce_4_RING_LL,");
    assertThat(Fixtures.render(error).get("device_table.cu")).doesNotContain("ncclDevFunc_Nop");
    assertThat(Fixtures.render(error).get("host_table.cc")).contains("narrowed by ONLY_FUNCS");
    assertThat(Fixtures.warnings(Kernelgen.list(error, "names"))).isEmpty();
  }

  @Test
  void understandsPythonsLookaheadAndCounts() {
    assertThat(Fixtures.symbols(filtered("reduce sum (?!f|b|.6|.3)* RING SIMPLE")))
        .containsExactly("ncclDevFunc_Reduce_Sum_u8_RING_SIMPLE");
    assertThat(Fixtures.symbols(filtered("Broadcast RING L{,2}128")))
        .containsExactly("ncclDevFunc_Broadcast_RING_LL128");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(AllReduce", "a)", "[a", "+", "(?!", "((a{1000}){1000}){1000}"})
  void refusesBrokenPatterns(String pattern) {
    assertThat(Fixtures.refusal(filtered(pattern))).contains("ONLY_FUNCS is not a usable pattern");
  }

  @Test
  void answersAPatternThatWouldBacktrackForEver() {
    assertThat(Fixtures.symbols(filtered("((.+)+)+" + "*".repeat(40) + "!"))).isEmpty();
  }
}
