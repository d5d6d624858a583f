package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Catalogs on top of the built-in ones. */
class ExtendingTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"2.27.3", "2.31.2"})
  void addsAType(String release) {
    Options options =
        Fixtures.catalog(
                directory,
                """
        extends: symmetric
        axes:
          type:
            f64: {cxx: double, enum: ncclFloat64}
        """)
            .nccl(release);

    SortedMap<String, String> files = Fixtures.render(options);

    assertThat(files.get("all_reduce_sum_f64.cu")).contains("FuncSum, double>");
    assertThat(files.get("rules.mk")).contains("all_reduce_sum_f64.cu.o:");
    assertThat(String.join("", files.values())).contains("case ncclFloat64: return ");
  }

  @Test
  void addsAnAlgorithmWithItsTwins() {
    Options options =
        Fixtures.catalog(
            directory,
            """
        extends: symmetric@2.31.2
        axes: {algo: [Lamport]}
        kernels:
          lamport: {coll: AllReduce, algo: Lamport, red: sum, type: f32}
        requires:
          lamport: {when: {algo: Lamport}, arch: 90, guard: defined(HAVE_LAMPORT)}
        """);

    SortedMap<String, String> files = Fixtures.render(options);

    assertThat(Fixtures.symbols(options)).hasSize(2 * 93);
    assertThat(files.get("all_reduce_sum_f32_profile.cu"))
        .contains(
            "#if CUDART_VERSION >= 0 && (defined(HAVE_LAMPORT))\n  __global__ void ncclSymkDevKernel_AllReduce_Lamport_sum_f32_profile(");
    assertThat(files.get("sym_kernels_host.cc"))
        .containsMatch(
            "(?s)KernelId_AllReduce_Lamport:\n    switch .*case ncclFloat32: return 92;");
  }

  @Test
  void addsARowAnAxisATagAndAFileName() {
    Options options =
        Fixtures.catalog(
            directory,
            """
        extends: device@2.30.7
        axes:
          coll: {Barrier: {lower: barrier}}
          unroll: [2, 4]
        kernels:
          barrier: {coll: Barrier, unroll: all}
        tags:
          wide: {when: {coll: Barrier, unroll: 4}}
        names:
          barrier: {when: {coll: Barrier}, suffix: "Barrier_{unroll}"}
          wide: {when: {tag: wide}, file: barrier_wide.cu}
        """);

    SortedMap<String, String> files = Fixtures.render(options);

    assertThat(files.get("barrier.cu")).contains("DEFINE_ncclDevFunc(Barrier_2, ncclFuncBarrier,");
    assertThat(files.get("barrier_wide.cu"))
        .contains("DEFINE_ncclDevFunc(Barrier_4, ncclFuncBarrier,");
    assertThat(files.get("host_table.cc")).contains("// Barrier 4\n-1};");
  }

  @Test
  void removesValuesAndOverridesATemplate() {
    Fixtures.write(
        directory.resolve("mine.ftl"),
        "\uFEFF<#list unit.kernels as k>\r\n${k.symbol}\r\n</#list>\r\n");
    Options options =
        Fixtures.catalog(
            directory,
            """
        extends: symmetric
        axes:
          algo: {LLMC: remove, STMC: remove, LDMC: remove, RSxLDMC_AGxSTMC: remove}
        templates: {unit: mine.ftl}
        outputs: {rules: remove}
        """);

    SortedMap<String, String> files = Fixtures.render(options);

    assertThat(files.get("all_gather.cu"))
        .isEqualTo("ncclSymDevKernel_AllGather_LL\nncclSymDevKernel_AllGather_ST\n");
    assertThat(files).doesNotContainKey("rules.mk");
  }

  @Test
  void refusesAnotherReleaseThanTheOnePinned() {
    assertThat(
            Fixtures.refusal(Fixtures.catalog(directory, "extends: device@2.30.7").nccl("2.27.3")))
        .contains("is for NCCL 2.30.7, not 2.27.3");
  }
}
