package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.internal.sync.Changes;
import dev.kernelgen.internal.sync.Diff;
import dev.kernelgen.internal.sync.OutputDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps generated-samples/ true. With -Dkernelgen.refresh it writes them instead. */
class GeneratedSamplesTest {
  /** Some files of one run. */
  record Sample(String directory, Options options, List<String> files) {
    @Override
    public String toString() {
      return directory;
    }
  }

  static Stream<Sample> samples() {
    return Stream.of(
        new Sample(
            "symmetric-2.27.3",
            Fixtures.nccl("symmetric", "2.27.3"),
            List.of(
                "all_gather.cu",
                "all_reduce_sum_f8e4m3_RSxLDMC_AGxSTMC.cu",
                "symmetric_kernels.cc",
                "rules.mk")),
        new Sample(
            "symmetric-2.27.3-subset-packed",
            Fixtures.nccl("symmetric", "2.27.3")
                .only("type=f32,f16,bf16")
                .layout("packed")
                .jobs(1)
                .arch("90"),
            List.of("sym_part0.cu", "dropped.cu", "rules.mk")),
        new Sample(
            "device-2.30.7-only-funcs",
            Fixtures.nccl("device", "2.30.7").onlyFuncs("AllReduce Sum bf16 * *"),
            List.of("all_reduce_sum_bf16.cu", "device_table.cu", "rules.mk")),
        new Sample(
            "device-2.30.7-shared",
            Fixtures.nccl("device", "2.30.7").preset("minimal").missing("fallback").arch("90"),
            List.of("shared_4_ll128.cu", "shared_4_copy.cu", "steer.h")),
        new Sample(
            "ring",
            Options.defaults().catalog("ring").only("coll=AllReduce red=sum type=f32"),
            List.of(
                "ring_kernels_f32.cu",
                "ring_dispatch.cc",
                "ring_device_table.cu",
                "ring_kernels.cmake")),
        new Sample(
            "instantiate-subset",
            Options.defaults()
                .catalog(
                    Fixtures.ROOT
                        .resolve("generator/cli/src/test/resources/instantiate/catalog.yaml")
                        .toString())
                .only("type=f32,f64")
                .missing("fallback"),
            List.of(
                "k_type_f32_hdim_64_causal_true.cu",
                "k_extern.h",
                "k_stubs.cu",
                "k_dispatch.h",
                "k_dispatch.cu")),
        new Sample(
            "starter",
            Options.defaults()
                .catalog(Fixtures.ROOT.resolve("src/starter/catalog.yaml").toString()),
            List.of("ew_add.cu", "ew_dispatch.h", "ew_dispatch.cu", "rules.mk")));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void isWhatTheProductWrites(Sample sample) {
    SortedMap<String, String> files = new TreeMap<>(Fixtures.render(sample.options().os("linux")));
    assertThat(files.keySet()).containsAtLeastElementsIn(sample.files());
    files.keySet().retainAll(sample.files());
    Path path = Fixtures.ROOT.resolve("generated-samples").resolve(sample.directory());
    OutputDirectory directory = new OutputDirectory(path);
    if (System.getProperty("kernelgen.refresh") != null) {
      directory.takingOver().sync(OutputDirectory.encode(files));
    }

    Changes changes = directory.compare(OutputDirectory.encode(files));

    assertWithMessage(
            "stale; refresh with 'mvn test -pl generator/core -am -Dkernelgen.refresh'\n%s",
            Diff.of(path, changes, files))
        .that(changes.isEmpty())
        .isTrue();
    assertThat(path.toFile().list((parent, name) -> !name.startsWith(".")))
        .asList()
        .containsExactlyElementsIn(sample.files());
  }
}
