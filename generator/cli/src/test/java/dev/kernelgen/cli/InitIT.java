package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The project that init starts, under real make and CMake. */
class InitIT {
  private Path project;

  @BeforeEach
  void start(@TempDir Path directory) {
    project = directory.resolve("my project");
    Programs.kernelgen(directory, "init", project).ok();
  }

  @Test
  void buildsWithMakeAndFollowsItsInputs() throws IOException {
    Programs.require("make", "nvcc");
    assertThat(Programs.run(project, "make", "-j2").ok().err()).doesNotContain("Circular");
    assertThat(Programs.run(project, "make", "-n", "ARCH=90").ok().out())
        .containsMatch("sm_90.*ew_add.cu");
    assertThat(Programs.run(project, "make", "clean", "all").exits(2).err()).contains("on its own");
    assertThat(Files.isExecutable(project.resolve("build/elementwise"))).isTrue();
    assertThat(Programs.run(project, "make").ok().out()).doesNotContainMatch("nvcc|generate");
    Programs.run(project, "make", "audit").ok();

    Trees.edit(project.resolve("catalog.yaml"), "{cxx: Mul}", "{cxx: Add}");
    assertThat(Programs.run(project, "make", "-n").ok().out())
        .containsMatch("(?s)generate.*-c build/gensrc/ew_mul.cu");
    assertThat(Programs.run(project, "make", "-n").ok().out())
        .doesNotContainMatch("generate|-c build/gensrc/ew_add.cu");

    Path template = useOwnTemplate();
    Programs.run(project, "make", "-n").ok();
    Trees.write(template, "second");
    Files.delete(project.resolve("build/gensrc/ew_add.cu"));
    Programs.run(project, "make", "-n").ok();
    assertThat(Files.readString(project.resolve("build/gensrc/note.txt"))).isEqualTo("second");

    Programs.run(project, "make", "-j2", "KERNELGEN_FLAGS=--only 'op=add type=f32' --layout packed")
        .ok();
    assertThat(Files.readString(project.resolve("build/gensrc/ew_dispatch.cu")))
        .contains("'op=mul type=f32' is not in this build");
  }

  @Test
  void buildsWithCmakeAndFollowsItsTemplates() throws IOException {
    Programs.require("cmake", "nvcc");
    Path template = useOwnTemplate();
    Programs.run(project, "cmake", "-B", "build").ok();
    Programs.run(project, "cmake", "--build", "build", "-j2").ok();

    Trees.write(template, "second");

    assertThat(Programs.run(project, "cmake", "--build", "build").ok().out())
        .doesNotContain("Building");
    assertThat(Files.readString(project.resolve("build/elementwise_catalog_gensrc/note.txt")))
        .isEqualTo("second");
  }

  @Test
  void theTableServesAliasesAndKernelsThatLackAnAxis() throws IOException {
    Programs.require("nvcc");
    Trees.write(
        project.resolve("catalog.yaml"),
        """
        extends: generic
        vars: {prefix: k, header: elementwise.cuh, parameters: int*}
        axes: {op: [add, copy], type: [i32, u32, f32]}
        kernels: {add: {op: add, type: [i32, u32]}, copy: {op: copy}}
        aliases: {signed: {when: {type: i32}, to: {type: u32}}}
        names: {default: {symbol: "k_{op}{_type}", call: "(void)0"}}
        """);
    Trees.write(
        project.resolve("main.cu"),
        """
        #include "k_dispatch.h"
        __global__ void k_add_u32(int*);
        __global__ void k_copy(int*);
        int main() {
          return !(k_find(k_op_add, k_type_i32) == k_add_u32 && k_find(k_op_add, k_type_u32) == k_add_u32 &&
                   k_find(k_op_add, k_type_f32) == nullptr && k_find(k_op_copy, k_type_f32) == k_copy);
        }
        """);
    Programs.kernelgen(project, "generate", "gen", "--catalog", "catalog.yaml").ok();
    Programs.run(project, "sh", "-c", "nvcc -I. -Igen main.cu gen/*.cu -o probe && ./probe").ok();
  }

  @Test
  void neverReplacesAProject() throws IOException {
    Path catalog = Trees.write(project.resolve("catalog.yaml"), "mine");
    assertThat(Programs.kernelgen(project, "init", ".").exits(2).err())
        .contains("already has catalog.yaml");
    assertThat(Files.readString(catalog)).isEqualTo("mine");
  }

  @Test
  void neverGeneratesOverItsOwnCopy() {
    assertThat(
            Programs.kernelgen(project, "generate", "kernelgen", "--catalog", "catalog.yaml")
                .exits(2)
                .err())
        .contains("a copy of kernelgen itself");
    Programs.run(project, "sh", "kernelgen/kernelgen", "--version").ok();
  }

  @Test
  void finishesWhatAFailedRunBegan() throws IOException {
    String makefile = Files.readString(project.resolve("Makefile"));
    // A limit on the size of files fails a write just as a full disk does.
    Programs.run(
            project,
            "sh",
            "-c",
            "ulimit -f 100; exec \"$0\" -XX:-UsePerfData -jar \"$1\" init again",
            Programs.JAVA,
            Programs.JAR)
        .exits(2);

    Programs.kernelgen(project, "init", "again").ok();

    assertThat(Files.readString(project.resolve("again/Makefile"))).isEqualTo(makefile);
  }

  @Test
  void runsTwiceButKeepsAFileThatOnlyStartsAsOursDoes() throws IOException {
    Path java = Trees.write(project.resolve("kernelgen/runtime/release"), "the user's own Java");
    Programs.kernelgen(project, "init", ".").ok();
    assertThat(Files.exists(java)).isTrue();

    String start = Files.readAllLines(project.resolve("CMakeLists.txt")).get(0) + "\n";
    Path mine = Trees.write(project.resolve("CMakeLists.txt"), start);

    assertThat(Programs.kernelgen(project, "init", ".").exits(2).err())
        .contains("already has CMakeLists.txt");
    assertThat(Files.readString(mine)).isEqualTo(start);
  }

  private Path useOwnTemplate() throws IOException {
    Files.writeString(
        project.resolve("catalog.yaml"),
        "outputs: {note: {file: note.txt, template: note.ftl}}\n",
        StandardOpenOption.APPEND);
    return Trees.write(project.resolve("note.ftl"), "first");
  }
}
