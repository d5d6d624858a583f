package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.kernel.SharedFunction;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Outcomes;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a call to each row does, and that the generated code and the reports agree on it. */
class OutcomeTest {
  private static final String TWO_FAMILIES =
      """
      extends: generic
      vars: {header: k.cuh, parameters: int* out}
      axes: {in: [f32, f16], out: [f32, f16]}
      kernels: {loads: {in: all}, stores: {out: all}}
      names:
        load: {when: {in: all}, symbol: "load_{in}", launcher: "run_load_{in}", call: "*out = 1"}
        store: {when: {out: all}, symbol: "store_{out}", launcher: "run_store_{out}", call: "*out = 2"}
      """;

  /** The dispatcher's row for in=f16, which follows that for in=f32. */
  private static final String IN_F16 = "::load_f32,  // f32\n    %s,  // f16\n";

  @TempDir Path directory;

  private static Row row(Outcomes outcomes, String symbol) {
    return outcomes.inventory().rows().stream()
        .filter(row -> row.symbol().endsWith(symbol))
        .findFirst()
        .orElseThrow();
  }

  private static String outcome(Options options, String symbol) {
    Outcomes outcomes = Fixtures.arrange(options).outcomes();
    Outcome outcome = outcomes.outcome(row(outcomes, symbol));
    return outcome.effect() + outcome.server().map(server -> " " + server.label()).orElse("");
  }

  @Test
  void linksFollowAxesAndNotLabels() {
    String rule = ": {narrow: {when: {in: f16}, to: {in: f32}}}";
    Options aliased = Fixtures.catalog(directory, TWO_FAMILIES + "aliases" + rule);
    assertThat(Fixtures.render(aliased).get("kernels_dispatch.cu"))
        .contains(IN_F16.formatted("::load_f32"));

    Options fallingBack =
        Fixtures.catalog(directory, TWO_FAMILIES + "fallbacks" + rule)
            .except("in=f16")
            .missing("fallback");
    assertThat(Fixtures.render(fallingBack).get("kernels_dispatch.cu"))
        .contains(IN_F16.formatted("::load_f32"));
    assertThat(Kernelgen.explain(fallingBack, "load_f16").output())
        .contains("a call runs on load_f32");
    assertThat(Kernelgen.audit(fallingBack.arch("90"), "table").output())
        .containsMatch("load_f16 +fallback");

    assertThat(
            Kernelgen.explain(
                    Fixtures.catalog(directory, TWO_FAMILIES + "launchers" + rule), "load_f16")
                .output())
        .contains("run_load_f32");
  }

  @Test
  void aLinkToAnotherAxisValueIsNoKernel() {
    String yaml =
        TWO_FAMILIES.replace("loads: {in: all}", "loads: {in: f16}")
            + "aliases: {a: {when: {in: f16}, to: {in: f32}}}";
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, yaml)))
        .contains("add a kernel with in=f32");
  }

  @Test
  void anAliasCannotFallBackElsewhereThanItsPrimary() {
    String yaml =
        Fixtures.SMALL
            + "aliases: {a: {when: {op: mul, type: f16}, to: {type: f32}}}\nfallbacks: {f: {to: {op: add}}}";
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, yaml)))
        .contains("leads 'mul f16' to 'add f16', but as an alias it falls back on 'add f32'");
  }

  @Test
  void aFallbackMustFitTheValueThatWasRounded() {
    String yaml =
        """
        extends: instantiate
        vars: {header: k.cuh, round_up: hdim}
        axes: {hdim: [64, 128]}
        kernels: {k: {hdim: all}}
        names: {default: {symbol: "k_{hdim}", line: "template void run<{hdim}>(int*)"}}
        fallbacks: {f: {to: {hdim: SIZE}}}
        """;
    assertThat(
            Fixtures.refusal(
                Fixtures.catalog(directory, yaml.replace("SIZE", "64"))
                    .only("hdim=64")
                    .missing("fallback")))
        .contains("whose hdim doesn't fit it");
    Options larger =
        Fixtures.catalog(directory, yaml.replace("SIZE", "128"))
            .only("hdim=128")
            .missing("fallback");
    assertThat(String.join("", Fixtures.render(larger).values()))
        .contains("Status::fallback, \"hdim=64\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "red=max; MinMax; RUNS",
        "red=min,max; MinMax; STOPS",
        "red=MinMax; MinMax; STOPS",
        "red!=sum,avg; PreMulSum; RUNS",
        "red!=sum,avg; Prod; STOPS"
      })
  void exceptKeepsAKernelThatAnotherCallNeeds(String selector, String reduction, String effect) {
    assertThat(
            outcome(
                Fixtures.nccl("device", "2.30.7").except(selector),
                "_AllReduce_" + reduction + "_f32_RING_LL"))
        .startsWith(effect);
  }

  @Test
  void aRefusedRowFindsNoOtherKernel() {
    Options options = Fixtures.catalog(directory, TWO_FAMILIES).except("in=f16").missing("error");
    assertThat(Fixtures.render(options).get("kernels_dispatch.cu"))
        .contains(IN_F16.formatted("nullptr"));
  }

  @ParameterizedTest
  @CsvSource({
    "stop, AllReduce_Sum_f32_TREE_LL, RUNS AllReduce Sum f32 TREE LL",
    "stop, AllReduce_Sum_f32_RING_LL, STOPS",
    "error, AllReduce_Sum_f32_NVLS_SIMPLE, SHARED",
    "error, AllReduce_Sum_f32_RING_LL, SHARED",
    "error, AllReduce_Prod_i32_RING_LL, REFUSED",
    "error, SendRecv, REFUSED",
    "fallback, AllReduce_Prod_i32_TREE_SIMPLE, SHARED",
    "fallback, SendRecv, RUNS SendRecv",
    "fallback, AllReduce_Prod_f32_NVLS_SIMPLE, NEVER_CALLED",
  })
  void eachModeGivesItsOutcome(String missing, String symbol, String expected) {
    Options options =
        Fixtures.nccl("device", "2.30.7")
            .only("coll=AllReduce red=sum type=f32 algo=TREE")
            .missing(missing);
    assertThat(outcome(options, symbol)).isEqualTo(expected);
  }

  @Test
  void exceptDropsNoRowThatLacksItsAxis() {
    Options options =
        Fixtures.nccl("device", "2.30.7").except("type=f64").except("algo=NVLS").missing("error");
    assertThat(outcome(options, "AllGather_RING_SIMPLE")).startsWith("RUNS");
    assertThat(outcome(options, "AllGather_NVLS_SIMPLE")).isEqualTo("RUNS AllGather NVLS SIMPLE");
    assertThat(outcome(options, "AllReduce_Sum_f64_RING_LL")).isEqualTo("REFUSED");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void underFallbackEveryRowRunsItsOwnAlgorithm(int seed) {
    Random random = new Random(seed);
    List<String> terms =
        List.of(
            "type=f32",
            "red=max",
            "algo=NVLS,TREE",
            "coll=Reduce,AllGather",
            "proto=SIMPLE type=i8");
    int first = random.nextInt(terms.size());
    Options options =
        Fixtures.nccl("device", List.of("2.27.3", "2.29.7", "2.31.2").get(seed % 3))
            .only(terms.get(first))
            .except(terms.get(random.nextInt(terms.size())))
            .missing("fallback");
    Outcomes outcomes = Fixtures.arrange(options).outcomes();
    for (Row row : outcomes.inventory().rows().stream().filter(Row::launchable).toList()) {
      Outcome outcome = outcomes.outcome(row);
      List<Row> code =
          outcome.runs()
              ? List.of(outcome.server().orElseThrow())
              : outcomes.sharedFor(row).stream().map(SharedFunction::kernel).toList();
      assertThat(outcomes.compiled()).containsAtLeastElementsIn(code);
      assertWithMessage(row.label())
          .that(code.get(0).symbol())
          .matches(outcome.runs() ? typedSymbol(row) : sharedSymbol(row));
    }
  }

  /** A signed type may run the unsigned function. */
  private static String typedSymbol(Row row) {
    return "ncclDevFunc_" + row.label().replace(' ', '_').replace("_i", "_[iu]");
  }

  private static String sharedSymbol(Row row) {
    String[] words = row.label().split(" ", -1);
    int bytes = Integer.parseInt(words[2].replaceFirst("\\D+(\\d+).*", "$1")) / 8;
    return String.join("_", "kernelgenShared", words[0], "" + bytes, words[3], words[4]);
  }

  @Test
  void underErrorACallThatSharesCodeWithASelectedOneWorksOnEveryAlgorithm() {
    Options unsigned =
        Fixtures.nccl("device", "2.30.7").only("coll=AllReduce red=max type=u32").missing("error");
    assertThat(outcome(unsigned, "AllReduce_MinMax_i32_NVLS_SIMPLE")).isEqualTo("SHARED");
    assertThat(outcome(unsigned, "AllReduce_MinMax_i64_NVLS_SIMPLE")).isEqualTo("REFUSED");
  }

  @ParameterizedTest
  @CsvSource({"stop, STOPS", "error, REFUSED", "fallback, SHARED"})
  void aSharedSelectorMakesItsCallsWorkInEveryMode(String missing, String otherwise) {
    Options options =
        Fixtures.nccl("device", "2.30.7")
            .only("Shared coll=Reduce red=max")
            .only("coll=Reduce red=max type=f32")
            .missing(missing);
    assertThat(outcome(options, "_Reduce_MinMax_f16_RING_SIMPLE")).isEqualTo("SHARED");
    assertThat(outcome(options, "_Reduce_MinMax_f32_RING_SIMPLE")).startsWith("RUNS");
    assertThat(outcome(options, "_Reduce_Sum_f16_RING_SIMPLE")).isEqualTo(otherwise);
    assertThat(Kernelgen.explain(options, "Reduce_MinMax_f16_RING_SIMPLE").output())
        .containsMatch("shared by --only 'Shared (?s).*kernelgenShared_Reduce_2_RING_SIMPLE, in ");
    assertThat(Kernelgen.explain(options, "kernelgenShared_Reduce_2_RING_SIMPLE").output())
        .containsMatch("serves .*Reduce MinMax f16 RING SIMPLE");
  }

  @Test
  void whatAForkAddsStaysTyped() {
    String yaml =
        """
        extends: device@2.30.7
        axes:
          red: {Xor: {lower: xor, cxx: FuncXor}}
          type: {f6: {cxx: fp6, tags: [float]}}
        """;
    Options fork = Fixtures.catalog(directory, yaml).preset("minimal").missing("fallback");
    assertThat(outcome(fork, "AllReduce_Xor_u32_TREE_LL")).startsWith("RUNS");
    assertThat(outcome(fork, "AllReduce_Sum_f6_TREE_LL")).startsWith("RUNS");
    assertThat(outcome(fork, "AllReduce_Sum_u32_TREE_LL")).isEqualTo("SHARED");
    assertThat(Fixtures.render(fork).get("shared_4_copy.cu")).doesNotContain("Xor");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2.30.7 | cmake | reference | 100 | REDIRECTED",
        "2.30.7 | cmake | reference | 100f | RUNS",
        "2.30.7 | make | reference | 100,120 | REDIRECTED",
        "2.30.7 | make | packed | 100,120 | RUNS",
        "2.27.3 | make | packed | 100,103 | REDIRECTED",
        "2.27.3 | make | packed | 90,100 | RUNS"
      })
  void aSymmetricKernelIsMissingIfAnyGpuWouldGetNoBody(
      String release, String build, String layout, String arch, String expected) {
    Options options =
        Fixtures.nccl("symmetric", release)
            .build(build)
            .layout(layout)
            .arch(arch)
            .missing("fallback");
    assertThat(outcome(options, "ReduceScatter_LDMC_sum_f8e4m3")).startsWith(expected);
  }

  @Test
  void aModeThatTheCatalogCannotKeepIsRefused() {
    Options options = Fixtures.catalog(directory, Fixtures.SMALL).only("op=add");
    assertThat(Fixtures.refusal(options.missing("fallback")))
        .contains("names no kernel to fall back on");

    Fixtures.write(directory.resolve("own.ftl"), "// a table that knows no outcomes");
    Options own =
        Fixtures.catalog(directory, Fixtures.SMALL + "outputs: {table: {template: own.ftl}}")
            .only("op=add");
    assertThat(Fixtures.refusal(own.missing("error")))
        .contains("don't tell the host what was built");
  }

  @Test
  void aSubsetInTheReferenceLayoutLeavesNoKernelEmptyInSilence() {
    Options subset = Fixtures.nccl("symmetric", "2.30.7").only("coll=AllReduce");
    Outcomes outcomes = Fixtures.arrange(subset).outcomes();
    List<Row> guarded = outcomes.built().stream().filter(row -> row.guard().needsArch()).toList();

    assertThat(guarded.stream().map(outcomes::withoutBody).distinct().toList())
        .containsExactly(Outcome.Effect.STOPS);
    String text = String.join("", Fixtures.render(subset).values());
    guarded.forEach(row -> assertThat(text).contains(outcomes.message(row)));
  }

  @Test
  void aCatalogWithNoUnitHasNoEstimate() {
    Options none = Fixtures.nccl("symmetric", "2.30.7").only("coll=Broadcast").missing("fallback");
    assertThat(Fixtures.arrange(none.layout("packed").arch("90")).summary()).endsWith("in 0 units");
  }
}
