package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.StandIn;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds that are copied, moved, half cleaned, installed and detached. */
class AttachMovedIT {
  private static final String SM_100 = "NVCC_GENCODE=-gencode=arch=compute_100,code=sm_100";

  private StandIn nccl;

  @BeforeEach
  void checkOut(@TempDir Path directory) throws IOException {
    Programs.require("g++", "ar");
    nccl = new StandIn(directory);
    Trees.write(nccl.selection, "coll=SendRecv\n");
    nccl.run("cp", "-R", Trees.resource("stand-in-host") + "/.", ".").ok();
    Trees.write(nccl.root.resolve(".gitignore"), "/build*\n");
    nccl.run("git", "add", ".").ok();
  }

  @Test
  void detachKnowsOurArchiveWhenAllElseIsCleanedAway() throws IOException {
    attach();
    nccl.make().ok();
    shell("cp -a . ../copy && printf 'clean:\\n\\t@echo cleaning\\n' >>../copy/src/Makefile");
    assertThat(nccl.make("-s", "-C", "../copy/src", "clean").ok().out()).isEqualTo("cleaning\n");
    shell("rm -r build/obj && git clean -fdq");

    Kernelgen.detach(nccl.root);
    nccl.make().ok();

    assertThat(members().toString()).doesNotContainMatch("kernelgen|_part");
    List<String> stock = members();
    assertThat(Kernelgen.detach(nccl.root).messages().toString()).contains("is not attached");
    assertThat(members()).isEqualTo(stock);
  }

  @Test
  void aCopiedOrMovedBuildUsesOnlyItsOwnFiles() throws IOException {
    attach();
    nccl.make().ok();
    Path copy = nccl.home.resolve("copy");
    nccl.run("cp", "-a", nccl.root, copy).ok();
    Trees.write(nccl.root.resolve("src/device/common.cu"), "// only in the original\n");
    nccl.make(SM_100).ok();
    assertThat(archive(nccl.root.resolve("build/lib"))).contains("only in the original");

    assertNothingIsBuilt("-C", copy, "src.install");
    assertThat(archive(copy.resolve("build/installed"))).doesNotContain("only in the original");

    Trees.edit(copy.resolve("src/third.cc"), "3", "33");
    nccl.run("touch", copy.resolve("src/device/common.h")).ok();
    nccl.make("-C", copy).ok();
    assertThat(nccl.run(copy.resolve("build/lib/report")).ok().out()).contains("says 33");
    assertThat(nccl.compiled()).containsAtLeast("common.cu", "host_table.cc");
    assertThat(archive(copy.resolve("build/lib"))).doesNotContain("only in the original");

    Path moved = Files.move(copy, nccl.home.resolve("moved"));
    assertNothingIsBuilt("-C", moved, "src.install");
    Path outside = Files.move(moved.resolve("build"), nccl.home.resolve("outside"));
    assertNothingIsBuilt("-C", moved, "src.install", "BUILDDIR=" + outside);
    Trees.edit(moved.resolve("src/include/report.h"), "says", "has");
    nccl.make("-C", moved, "BUILDDIR=" + outside).ok();
    assertThat(nccl.run(outside.resolve("lib/report")).ok().out()).doesNotContain("says");
  }

  @Test
  void aHalfCleanedBuildIsMadeWhole() throws IOException {
    attach();
    nccl.make().ok();
    List<String> members = members();
    List<String> all = nccl.compiled();

    shell("find build -name '*.dep' -delete -o -name '*.d' -delete");
    Trees.edit(nccl.root.resolve("src/third.cc"), "3", "33");
    nccl.make().ok();
    assertThat(nccl.run("build/lib/report").ok().out()).contains("says 33");
    assertThat(nccl.compiled()).containsExactlyElementsIn(all);

    shell("cd build/obj/device && rm common.cu.o kernelgen/order kernelgen/host-layout");
    nccl.make().ok();
    assertThat(nccl.compiled()).containsExactly("common.cu");
    assertThat(members()).isEqualTo(members);

    shell("rm src/GNUmakefile");
    assertThat(nccl.make().exits(2).err()).contains("would be half stock");

    shell("rm -r build/obj/device");
    Kernelgen.detach(nccl.root);
    assertThat(ours()).isEmpty();
    assertThat(Files.exists(nccl.root.resolve("build/lib/libnccl_static.a"))).isFalse();
  }

  @Test
  void afterGitCleanTheBuildIsAWholeStockOne() throws IOException {
    nccl.make().ok();
    List<String> stock = members();
    attach();
    nccl.make().ok();
    Path copy = nccl.home.resolve("copy");
    nccl.run("git", "clean", "-fdq").ok();
    nccl.run("cp", "-a", nccl.root, copy).ok();

    nccl.make("src.install").ok();

    assertThat(members()).isEqualTo(stock);
    assertThat(archive(nccl.root.resolve("build/installed"))).doesNotContain("ncclDev");
    assertThat(ours()).isEmpty();

    Kernelgen.detach(copy);
    assertThat(shell("find ../copy -name '*kernelgen*' -o -name 'libnccl_static.a'")).isEmpty();
  }

  @Test
  void detachDeletesAllOfOursAndNothingElse() throws IOException {
    // A stock build that was stopped early, with a source that ours has no namesake for.
    Path gensrc = nccl.root.resolve("build/obj/device/gensrc");
    Trees.write(gensrc.resolve("symmetric/stock.cu"), "");
    Trees.write(gensrc.resolve("symmetric/rules.mk"), "X = $(patsubst %,genobj/%.o,stock.cu)\n");
    attach();
    nccl.make().ok();
    List<String> mine =
        List.of(
            "build/obj/device/gensrc/mine.cu",
            "build/obj/device/gensrc/device_table.cu",
            "build/obj/device/genobj/mine.cu.o",
            "build/obj/device/mine.cu.o",
            "build/obj/device/kernelgen/notes.txt",
            "build/obj/kernelgen_host_00.txt");
    for (String file : mine) {
      Trees.write(nccl.root.resolve(file), "mine");
    }

    assertThat(Kernelgen.detach(nccl.root).messages().toString())
        .contains("device_table.cu: it stays");

    assertThat(
            shell(
                "find build/obj -type f ! -path 'build/obj/flagged.*' ! -path 'build/obj/[fmst]*'"))
        .containsExactlyElementsIn(mine);
  }

  @Test
  void installKeepsWhatWasBuiltHoweverThatWasAskedFor() throws IOException {
    // As with NCCL's NVTX, a variable decides whether a source is in the library.
    Trees.write(nccl.root.resolve("src/extra.cc"), "#include \"report.h\"\nint extra;\n");
    Trees.edit(
        nccl.root.resolve("src/Makefile"),
        "DEPFILES :=",
        """
        CXXFLAGS := -O3
        ifeq ($(NVTX),0)
        LIBOBJ := $(filter-out %/extra.o,$(LIBOBJ))
        endif
        $(info prefix is $(PREFIX).)
        DEPFILES :=""");
    attach();
    nccl.run(
            "env",
            "NVTX=0",
            "make",
            "-j8",
            "CXXFLAGS=-DOWN_FLAG=7 -O0 -DCOST='$$1'",
            "PREFIX=/a",
            SM_100)
        .ok();

    assertThat(assertNothingIsBuilt("src.install")).doesNotContain("prefix is /a");
    nccl.run("touch", "src/flagged.cc").ok();
    assertThat(nccl.make("src.install").ok().out()).contains("-O0 -DCOST='$1' -c ");
    assertNothingIsBuilt("src.install", "CUDA_HOME=/nowhere");

    attach();
    nccl.make().ok();
    assertThat(nccl.commands().toString()).contains("code=sm_90");
    assertThat(nccl.run("nm", "build/lib/report").ok().out()).contains(" extra\n");
  }

  @Test
  void aCmakeBuildFollowsAnExplicitArchACopyAndGitClean() throws IOException {
    Programs.require("cmake", "ninja", "nvcc");
    attach();
    nccl.run("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CUDA_ARCHITECTURES=80").ok();
    assertThat(cmakeBuild()).contains("sm_80");
    attach();
    assertThat(cmakeBuild()).contains("sm_90");

    Path copy = nccl.home.resolve("copy");
    nccl.run("cp", "-a", nccl.root, copy).ok();
    Trees.edit(copy.resolve("src/third.cc"), "3", "33");
    nccl.run("cmake", "--fresh", "-S", copy, "-B", copy.resolve("build"), "-G", "Ninja").ok();
    nccl.run("cmake", "--build", copy.resolve("build")).ok();
    assertThat(nccl.run(copy.resolve("build/lib/report")).ok().out()).contains("says 33");
    assertThat(nccl.commands().toString()).doesNotContain(nccl.root + "/");
    Kernelgen.detach(copy);
    assertThat(shell("find ../copy -name '*kernelgen*'")).isEmpty();

    nccl.run("git", "clean", "-fdq").ok();
    assertThat(cmakeBuild()).contains("host_table.cc");
    assertThat(shell("ninja -C build -t commands").toString()).doesNotContain("kernelgen");
    Kernelgen.detach(nccl.root);
    assertThat(ours()).isEmpty();
  }

  @Test
  void aStockBuildNeverLinksASteeredObject() throws IOException {
    Path src = nccl.root.resolve("src");
    nccl.run("cp", "-R", Trees.resource("steered-host") + "/.", src).ok();
    // These objects hold only the flags that they were made with.
    Files.writeString(
        src.resolve("Makefile"),
        """
        CXX := true
        $(LIBOBJ): $(OBJDIR)/%.o: %.cc
        \tmkdir -p $(@D) && echo 'flags $(CXXFLAGS)' >$@ && echo '$@: $<' >$(@:.o=.d)
        """,
        StandardOpenOption.APPEND);
    nccl.run("git", "add", ".").ok();
    nccl.attach("--missing", "error", "--host-layout", "reference").ok();
    nccl.make().ok();
    assertThat(archive(nccl.root.resolve("build/lib"))).contains("steer.h");

    // Without -d, the header itself stays.
    nccl.run("git", "clean", "-fq").ok();
    nccl.make().ok();

    assertThat(archive(nccl.root.resolve("build/lib"))).doesNotContain("steer.h");
  }

  private void attach() {
    nccl.attach("--layout", "packed", "--arch", "90", "--jobs", 1).ok();
  }

  private String assertNothingIsBuilt(Object... arguments) throws IOException {
    nccl.commands();
    nccl.jvmStarts();
    String out = nccl.make(arguments).ok().out();
    assertThat(out).doesNotContainMatch("g\\+\\+|ar cr");
    assertThat(nccl.commands()).isEmpty();
    assertThat(nccl.jvmStarts()).isEqualTo(0);
    return out;
  }

  private String cmakeBuild() throws IOException {
    nccl.run("cmake", "--build", "build").ok();
    return nccl.commands().toString();
  }

  private List<String> members() {
    return shell("ar t build/lib/libnccl_static.a");
  }

  private List<String> ours() {
    return shell("find . -name '*kernelgen*'");
  }

  private List<String> shell(String command) {
    return nccl.run("sh", "-c", command).ok().out().lines().toList();
  }

  private static String archive(Path directory) throws IOException {
    return Files.readString(directory.resolve("libnccl_static.a"), ISO_8859_1);
  }
}
