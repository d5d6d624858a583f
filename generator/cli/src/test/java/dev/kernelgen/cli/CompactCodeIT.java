package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The hints in a packed device unit, judged by what nvcc then makes. */
class CompactCodeIT {
  private static final Options PACKED =
      Options.defaults()
          .catalog("device@2.30.7")
          .layout("packed")
          .only("coll=AllReduce red=sum type=f32 algo=NVLS");

  @TempDir Path directory;

  @BeforeEach
  void copyHeaders() throws IOException {
    Programs.require("nvcc");
    Trees.copy(Trees.resource("stand-in-headers"), directory);
  }

  @Test
  void aPeerLoopAndTheUnpackingAreCompiledOnce() throws IOException {
    String ptx = compiled(PACKED);
    assertThat(copies(ptx, "scatter")).isEqualTo(1);
    assertThat(copies(ptx, "gather")).isEqualTo(1);
    assertThat(copies(ptx, "unpack")).isEqualTo(1);
    // A tree's loops are short, and on the path of every large AllReduce.
    assertThat(copies(ptx, "tree")).isGreaterThan(1);
  }

  @Test
  void theHintsCanBeTurnedOff() throws IOException {
    String ptx = compiled(PACKED.set("compact=off"));
    assertThat(copies(ptx, "scatter")).isGreaterThan(1);
    assertThat(copies(ptx, "gather")).isGreaterThan(1);
    assertThat(copies(ptx, "unpack")).isGreaterThan(1);
  }

  @Test
  void aForksHeaderMayDefineADeviceVariable() throws IOException {
    Trees.edit(
        directory.resolve("device.h"),
        "#pragma once",
        "#pragma once\ninline __device__ int forkCounter;");
    // This unit has device functions alone, and no kernel for the host to launch.
    Kernelgen.generate(PACKED, directory.resolve("gen"));
    String compile =
        "! grep DEFINE_ncclDevKernel gen/all_reduce_*.cu"
            + " && nvcc -I. -arch=sm_90 -rdc=true -c gen/all_reduce_*.cu -o unit.o && nm unit.o";
    assertThat(Programs.run(directory, "sh", "-c", compile).ok().out()).contains("forkCounter");
  }

  private String compiled(Options options) throws IOException {
    Kernelgen.generate(options, directory.resolve("gen"));
    Programs.run(
            directory,
            "sh",
            "-c",
            "nvcc -I. -arch=sm_90 -rdc=true -Werror all-warnings -ptx gen/all_reduce_*.cu -o unit.ptx")
        .ok();
    return Files.readString(directory.resolve("unit.ptx"));
  }

  private static long copies(String ptx, String mark) {
    return ptx.lines().filter(line -> line.strip().startsWith("// " + mark + " ")).count();
  }
}
