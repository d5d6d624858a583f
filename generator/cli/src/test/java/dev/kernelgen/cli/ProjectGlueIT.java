package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * kernelgen.mk and Kernelgen.cmake, on a catalog in a subdirectory, in a project that is copied,
 * moved or half cleaned. g++ compiles the units, which are plain C++.
 */
class ProjectGlueIT {
  @TempDir Path directory;
  private Path project;

  @BeforeEach
  void writeProject() throws IOException {
    Programs.require("g++", "make");
    project = directory.resolve("a");
    Trees.write(
        project.resolve("kernels/catalog.yaml"),
        """
        extends: instantiate
        vars: {prefix: k, header: k.h}
        axes: {n: [1]}
        kernels: {all: {n: all}}
        names: {default: {line: "template void run<{n}>(int&)", file: "k_{n}.cu"}}
        """);
    Trees.write(
        project.resolve("kernels/k.h"),
        "#pragma once\n#include <scale.h>\ntemplate <int N> void run(int& x) { x = N * SCALE; }\n");
    Trees.write(project.resolve("include/scale.h"), "#define SCALE 10\n");
    Trees.write(
            project.resolve("nvcc"),
            """
            #!/bin/sh
            [ "$1" != --version ] || exec echo "Cuda compilation tools, release 12.4, V12.4.131"
            exec g++ -x c++ "$@"
            """)
        .toFile()
        .setExecutable(true);
    Trees.write(
        project.resolve("Makefile"),
        """
        NVCC = ./nvcc
        NVCCFLAGS = -I$(CURDIR)/include
        KERNELGEN = sh %s
        KERNELGEN_CATALOG = kernels/catalog.yaml
        all: build/gensrc/k_1.cu.o
        include %s/src/make/kernelgen.mk
        $(k_OBJECTS): NVCCFLAGS += -DLATE
        """
            .formatted(Programs.LAUNCHER, Programs.ROOT));
  }

  /** A second catalog with the first one's file names, whose header gives other numbers. */
  private void writeSecondCatalog() throws IOException {
    Programs.run(project, "cp", "-r", "kernels", "other").ok();
    Trees.edit(project.resolve("other/catalog.yaml"), "prefix: k", "prefix: j");
    Trees.edit(project.resolve("other/catalog.yaml"), "run<", "other<");
    Trees.edit(project.resolve("other/k.h"), "run(", "other(");
  }

  @Test
  void makeBuildsTwoCatalogsAndFollowsAChangeOfCatalog() throws IOException {
    writeSecondCatalog();
    make(project);
    make(project, "KERNELGEN_CATALOG=other/catalog.yaml");
    assertThat(symbols("build/gensrc/k_1.cu.o")).contains("other<1>");

    String include = "include " + Programs.ROOT + "/src/make/kernelgen.mk\n";
    Path makefile = project.resolve("Makefile");
    Trees.write(
        makefile,
        Files.readString(makefile) + "KERNELGEN_CATALOG = other/catalog.yaml\n" + include);
    assertThat(Programs.run(project, "make").exits(2).err()).contains("its own KERNELGEN_OUTPUT");
    Trees.edit(
        makefile,
        "other/catalog.yaml",
        "other/catalog.yaml\nKERNELGEN_OUTPUT = build/j\nall: build/j/k_1.cu.o");
    make(project);

    assertThat(symbols("build/gensrc/k_1.cu.o")).contains("run<1>");
    assertThat(symbols("build/j/k_1.cu.o")).contains("other<1>");
    assertThat(make(project).out()).doesNotContainMatch("nvcc|generate");
  }

  @Test
  void cmakeGivesEachCallItsOwnDirectoryAndHeaders() throws IOException {
    Programs.require("cmake");
    Trees.edit(project.resolve("kernels/catalog.yaml"), "k_{n}.cu", "k_{n}.cc");
    writeSecondCatalog();
    writeCmakeLists(
        """
        foreach(folder IN LISTS FOLDERS)
          kernelgen_target_sources(k CATALOG ${folder}/catalog.yaml)
        endforeach()
        kernelgen_target_sources(k CATALOG kernels/catalog.yaml OPTIONS --set prefix=again)
        """);
    Programs.run(project, "cmake", "-B", "build", "-DFOLDERS=other").ok();

    Programs.run(project, "cmake", "-B", "build", "-DFOLDERS=kernels;other").ok();
    Programs.run(project, "cmake", "--build", "build").ok();

    assertThat(symbols("build/libk.a")).containsMatch("(?s)run<1>.*other<1>");
    for (String header : new String[] {"/k", "_2/j", "_3/again"}) {
      assertThat(Files.exists(project.resolve("build/k_catalog_gensrc" + header + "_dispatch.h")))
          .isTrue();
    }
  }

  private void writeCmakeLists(String calls) throws IOException {
    Trees.write(
        project.resolve("CMakeLists.txt"),
        """
        cmake_minimum_required(VERSION 3.20)
        project(p CXX)
        set(KERNELGEN sh %s)
        include(%s/src/cmake/Kernelgen.cmake)
        add_library(k STATIC)
        target_include_directories(k PRIVATE include)
        %s
        """
            .formatted(Programs.LAUNCHER, Programs.ROOT, calls));
  }

  private String symbols(String file) {
    return Programs.run(project, "nm", "-C", file).ok().out();
  }

  @Test
  void makeFindsTheCatalogsHeadersAndFollowsTheToolkit() {
    assertThat(make(project).out()).containsMatch("(?s)--cuda 12.4.*-Ikernels/ -DLATE");
    assertThat(make(project).out()).doesNotContainMatch("nvcc|generate");
    assertThat(make(project, "-B", "NVCCFLAGS=-Iinclude", "KERNELGEN_FLAGS=--cuda 12.8").out())
        .containsMatch("(?s)make --cuda 12.8 --inputs.*-Iinclude -Ikernels/");
  }

  @Test
  void makeBuildsACopyOrAMovedProjectFromItsOwnFiles() throws IOException {
    make(project);
    Path copy = directory.resolve("b");
    Programs.run(directory, "cp", "-a", project, copy).ok();
    make(copy);

    Path header = Trees.write(copy.resolve("include/scale.h"), "#define SCALE 20\n");
    // The file system's clock is coarse, and could give the edit the object's time.
    Files.setLastModifiedTime(header, FileTime.from(Instant.now()));
    assertThat(make(copy).out()).contains("-c build/gensrc/k_1.cu");
    Trees.edit(copy.resolve("kernels/catalog.yaml"), "run<{n}>", "run<{n}7>");
    make(copy);
    assertThat(Programs.run(copy, "nm", "-C", "build/gensrc/k_1.cu.o").ok().out())
        .contains("run<17>");
    assertThat(make(project).out()).doesNotContainMatch("nvcc|generate");

    Path moved = Files.move(copy, directory.resolve("c"));
    make(moved);
    assertThat(make(moved).out()).doesNotContainMatch("nvcc|generate");
  }

  @Test
  void makeMendsAHalfCleanedBuild() throws IOException {
    make(project);
    Files.delete(project.resolve("build/gensrc/k_1.cu.o.dep"));
    assertThat(make(project).out()).contains("-c build/gensrc/k_1.cu");

    for (String gone :
        new String[] {"gensrc.kernelgen/inputs", "gensrc/.kernelgen-manifest", "gensrc"}) {
      Programs.run(project.resolve("build"), "rm", "-r", gone).ok();
      assertThat(make(project).out()).contains("generate");
    }
    assertThat(make(project).out()).doesNotContainMatch("nvcc|generate");
  }

  @Test
  void cmakeFindsTheCatalogsHeadersAndMendsAHalfCleanedBuild() throws IOException {
    Programs.require("cmake");
    Trees.edit(project.resolve("kernels/catalog.yaml"), "k_{n}.cu", "k_{n}.cc");
    writeCmakeLists(
        """
        kernelgen_target_sources(k CATALOG kernels/catalog.yaml)
        """);
    Programs.run(project, "cmake", "-B", "build").ok();
    Path header = project.resolve("build/k_catalog_gensrc/k_dispatch.h");
    Files.delete(header);

    assertThat(Programs.run(project, "cmake", "--build", "build").ok().out()).contains("k_1.cc.o");

    assertThat(Files.exists(header)).isTrue();
    Programs.run(project, "rm", "-r", header.getParent()).ok();
    Programs.run(project, "cmake", "--build", "build").ok();
    assertThat(Files.exists(header)).isTrue();
  }

  private static Run make(Path where, String... arguments) {
    return Programs.run(where, Stream.concat(Stream.of("make"), Stream.of(arguments)).toArray())
        .ok();
  }
}
