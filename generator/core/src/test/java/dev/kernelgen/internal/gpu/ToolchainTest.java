package dev.kernelgen.internal.gpu;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The spellings of {@code --arch}, and which image a GPU loads. */
class ToolchainTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "8.0;9.0;12.0+PTX | 13.0 | sm_80 sm_90 sm_120 compute_120",
        "8.0 9.0a 10.0f | 13.0 | sm_80 sm_90a sm_100f",
        "80-real,90 | 13.0 | sm_80 sm_90 compute_90",
        "all-major | 13.0 | sm_75 sm_80 sm_90 sm_100 sm_110 sm_120 compute_120",
        "-arch=all-major | 11.8 | sm_35 sm_50 sm_60 sm_70 sm_80 sm_90 compute_90",
        "--threads 4 -gencode=arch=compute_90,code=sm_90 -Xfatbin -compress-all | 13.0 | sm_90",
        "-DUSE_SM_90 -gencode arch=compute_90,code=[sm_90, compute_90] -t0 | 13.0 | sm_90 compute_90",
        "-arch compute_80 -code sm_86,compute_80 | 13.0 | sm_86 compute_80",
        "-arch=sm_90a | 13.0 | sm_90a compute_90a compute_90",
        "100a-real,100f-real,100-virtual | 13.0 | sm_100a sm_100f compute_100",
        "Turing;Ampere;Hopper | 13.0 | sm_75 compute_75 sm_80 sm_86 compute_86 sm_90 compute_90",
        "ada Ampere+Tegra 9.0a | 13.0 | sm_89 compute_89 sm_87 sm_90a",
        "Blackwell;Blackwell+Tegra | 13.0 | sm_100 sm_103 sm_120 sm_121 compute_121 sm_110",
        "Maxwell;Pascal;Volta | 12.4 | sm_50 sm_52 compute_52 sm_60 sm_61 compute_61 sm_70 compute_70",
        "sm_80 sm90 sm_100f | 13.0 | sm_80 sm_90 sm_100f",
        "sm_80,compute_80,sm_90+PTX | 13.0 | sm_80 compute_80 sm_90 compute_90",
        "-arch=sm_80 | 13.0 | sm_80 compute_80",
        "arch=compute_80,code=sm_80;arch=compute_90,code=[sm_90,compute_90] | 13.0 | sm_80 sm_90 compute_90",
        "arch=compute_80,code=sm_80, arch=compute_90,code=sm_90 | 13.0 | sm_80 sm_90",
        "-gencode;arch=compute_80,code=sm_80;-gencode;arch=compute_90,code=sm_90 | 13.0 | sm_80 sm_90",
        "-gencode=code=sm_90,arch=compute_90 | 13.0 | sm_90",
        "code=[sm_86,compute_80],arch=compute_80 code=sm_90,arch=compute_90 | 13.0 | sm_86 compute_80 sm_90",
        "-gencode=arch=compute_90,code=[sm_90,lto_90] | 13.0 | sm_90",
        "--generate-code arch=compute_80,code=lto_80 -arch=lto_90 -dlto | 13.0 | sm_80 sm_90",
        "107-real | 13.9 | sm_107",
      })
  void readsEachSpelling(String arch, String cuda, String images) {
    assertThat(
            Toolchain.of(arch, cuda).images().stream().map(Image::toString).collect(joining(" ")))
        .isEqualTo(images);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "70 | 13.0 | CUDA 13.0 removed it",
        "80 | 10.2 | needs CUDA 11.0",
        "86 | 11.0 | needs CUDA 11.1",
        "90a | 11.8 | needs CUDA 12.0",
        "95 | 13.0 | no toolkit",
        "100,100f | 13.0 | both 100 and 100f",
        "-gencode=arch=compute_70,code=sm_80 | 13.0 | compile for 70",
        "-gencode=arch=compute_90,code=sm_80 | 13.0 | make sm_80 from compute_90",
        "-gencode=arch=compute_80,code=sm_80 -gencod=arch=compute_90,code=sm_90 | 13.0 | -gencod=",
        "arch=compute_80;code=sm_80 | 13.0 | tell which architectures",
        "arch=compute_80,code=sm_80,arch=compute_90 | 13.0 | tell which architectures",
        "arch=compute_80,code=sm_80 sm_90 | 13.0 | sm_90",
        "arch=compute_80,code=sm_80;90 | 13.0 | 90",
        "arch=compute_80,code=sm_80;Hopper | 13.0 | hopper",
        "Volta | 13.0 | CUDA 13.0 removed it",
        "--threads 4 | 13.0 | tell which architectures",
      })
  void refusesWhatNvccWould(String arch, String cuda, String cause) {
    assertThat(Fixtures.refusal(() -> Toolchain.of(arch, cuda))).contains(cause);
  }

  @Test
  void assumesAToolkitThatCanCompileTheList() {
    assertThat(Toolchain.of("90", null).cuda().toString()).isEqualTo("13.0");
    assertThat(Toolchain.of("70,90", null).cuda().toString()).isEqualTo("12.9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "8.0;9.0 | 120 | none",
        "sm_80 sm_90 | 120 | none",
        "80,90 | 120 | compute_90",
        "8.0;8.6 | 89 | sm_86",
        "8.0;8.6 | 87 | none",
        "80 | 87 | compute_80",
        "8.0;8.7 | 89 | sm_80",
        "8.7 | 87 | sm_87",
      })
  void aGpuLoadsTheClosestImageAndTegraOnlyItsOwn(String arch, int gpu, String image) {
    assertThat(Image.loadedOn(gpu, ArchList.parse(arch)).map(Image::toString).orElse("none"))
        .isEqualTo(image);
  }
}
