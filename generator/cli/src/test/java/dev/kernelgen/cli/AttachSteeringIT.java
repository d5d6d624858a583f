package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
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

/** Which mode an attached checkout gets, and which of its host files see steer.h. */
class AttachSteeringIT {
  private StandIn nccl;

  @BeforeEach
  void checkOut(@TempDir Path directory) throws IOException {
    nccl = new StandIn(directory);
    Path src = Trees.copy(Trees.resource("steered-host"), nccl.root.resolve("src"));
    Files.writeString(
        src.resolve("Makefile"),
        """
        OBJDIR := $(BUILDDIR)/obj
        lib: $(OBJDIR)/enqueue.o $(OBJDIR)/init.o $(OBJDIR)/main.o
        $(OBJDIR)/%.o: %.cc
        \tmkdir -p $(@D) && sh ../compiler.sh $(CXXFLAGS) -c $< -o $@
        """,
        StandardOpenOption.APPEND);
    Files.writeString(
        src.resolve("CMakeLists.txt"),
        "target_sources(nccl PRIVATE enqueue.cc init.cc main.cc)\n",
        StandardOpenOption.APPEND);
  }

  private Path options() {
    return nccl.root.resolve(".kernelgen/options.properties");
  }

  private List<String> steeredFiles() throws IOException {
    return nccl.commands().stream()
        .filter(command -> command.matches(".* -include \\S*/.kernelgen/steer.h .*"))
        .map(command -> command.split(" ", -1)[0])
        .toList();
  }

  @Test
  void aSecondAttachSaysWhatItTakesAway() {
    nccl.attach("--missing", "error", "--only", "coll=Reduce red=max", "--jobs", 2).ok();
    String said = nccl.attach("--jobs", 4).ok().err();
    assertThat(said).contains("no longer has --only 'coll=Reduce red=max' --missing error\n");
    assertThat(nccl.attach("--jobs", 2).ok().err()).doesNotContain("no longer");
    assertThat(nccl.attach("--only-file", "/dev/null").exits(2).err()).contains("must be a file");
  }

  @Test
  void onlyFuncsCannotEmptyASteeredLibrary() throws IOException {
    nccl.attach("--except", "coll=AllReduce", "--missing", "error").ok();
    assertThat(nccl.make("ONLY_FUNCS=Broadcast * *").exits(2).err()).contains("keeps nothing");
  }

  @Test
  void makeSteersANewAttachmentByDefault() throws IOException {
    nccl.attach().ok();
    nccl.make().ok();
    assertThat(steeredFiles()).containsExactly("enqueue.cc", "init.cc");
    assertThat(nccl.library()).contains("NCCL 2.30.7, missing fallback\"");
    assertThat(nccl.library()).contains("void kernelgenShared_AllReduce_4_TREE_LL128() {");
    assertThat(Files.readAllLines(options()))
        .containsAtLeast("missing.0=fallback", "layout.0=packed");

    nccl.attach("--missing", "error", "--preset", "Inference").ok();
    nccl.make().ok();
    assertThat(steeredFiles()).isEmpty();
    assertThat(nccl.library()).contains("missing error, preset inference\"");

    nccl.attach("--missing", "stop").ok();
    nccl.make().ok();
    assertThat(steeredFiles()).containsExactly("init.cc");
    assertThat(nccl.library()).contains("missing stop\"");
    assertThat(nccl.library()).doesNotContain("callIsServed");
  }

  @Test
  void aStoredAttachmentKeepsTheDefaultsThatItWasMadeWith() throws IOException {
    nccl.attach().ok();
    // Earlier releases stored this mode, and no layout.
    Trees.edit(options(), "missing.0=fallback\n", "missing.0=error\n");
    Trees.edit(options(), "layout.0=packed\n", "");
    String stored = Files.readString(options());

    Programs.kernelgen(nccl.home, "attach", nccl.root).ok();
    nccl.make().ok();

    assertThat(Files.readString(options())).isEqualTo(stored);
    assertThat(nccl.library()).contains("NCCL 2.30.7, missing error\"");
    assertThat(nccl.compiled()).contains("all_reduce_sum_f32.cu");
  }

  @Test
  void cmakeSteersTheSameFiles() throws IOException {
    Programs.require("cmake", "nvcc");
    nccl.attach("--arch", "90").ok();
    String glue = "-DCMAKE_PROJECT_NCCL_INCLUDE_BEFORE=" + nccl.root + "/.kernelgen/attach.cmake";
    nccl.run("cmake", "-B", "build", glue).ok();
    nccl.run("cmake", "--build", "build", "-j8").ok();
    assertThat(steeredFiles()).containsExactly("enqueue.cc", "init.cc");
  }

  @Test
  void aCheckoutWithoutAHookIsNeverBuiltUnsteeredInSilence() throws IOException {
    nccl.attach().ok();
    Trees.edit(nccl.root.resolve("src/enqueue.cc"), "ArgsCheck(info)", "/* ArgsCheck(info) */ 0");
    String cause = "src/enqueue.cc never calls ArgsCheck";
    assertThat(nccl.make().exits(2).err()).contains(cause);
    assertThat(nccl.attach("--missing", "fallback").exits(2).err()).contains(cause);

    Run byDefault = nccl.attach().ok();
    assertThat(byDefault.warnings().toString()).containsMatch(cause + ".* will stop the process");
    nccl.commands();
    nccl.make().ok();
    assertThat(steeredFiles()).isEmpty();
    assertThat(nccl.library()).doesNotContain("kernelgen build:");
  }
}
