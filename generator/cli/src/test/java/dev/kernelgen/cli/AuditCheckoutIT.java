package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Options;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.StandIn;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** audit, list and explain on an attached checkout. */
class AuditCheckoutIT {
  @TempDir Path directory;

  private static String audit(StandIn nccl) {
    return Kernelgen.audit(Options.defaults(), List.of(nccl.root), "summary")
        .output()
        .replace("\n    ", " ");
  }

  @Test
  void saysWhetherTheLastBuildUsedTheAttachment() throws IOException {
    StandIn nccl = new StandIn(directory);
    nccl.attach("--arch", "90").ok();
    assertThat(audit(nccl)).containsMatch("device.yaml .*symmetric.yaml .* on sm_90: ");
    assertThat(audit(nccl)).contains("no build has used them yet");
    nccl.make().ok();
    assertThat(audit(nccl)).containsMatch("the last build, in .*, used them");
    nccl.make("NVCC_GENCODE=-gencode=arch=compute_80,code=sm_80").ok();
    assertThat(audit(nccl)).contains("did not use them: it compiled for sm_80");
    Trees.write(nccl.selection, "coll=SendRecv\n");
    assertThat(audit(nccl)).contains("only.txt changed since");
    nccl.attach("--arch", "90", "--layout", "reference").ok();
    assertThat(audit(nccl)).contains("the options have changed since");
    Trees.write(nccl.root.resolve("old/CMakeCache.txt"), "CMAKE_PROJECT_NAME:STATIC=NCCL\n");
    assertThat(audit(nccl)).contains("old does not use them");
  }

  @Test
  void listAndExplainFollowTheAttachment() throws IOException {
    StandIn nccl = new StandIn(directory);
    nccl.attach().ok();
    Run inside = Programs.kernelgen(nccl.root.resolve("src"), "list", "--catalog", "device").ok();
    assertThat(inside.out()).contains("ncclDevFunc_SendRecv");
    assertThat(inside.out()).doesNotContain("Broadcast");
    Options named = Options.defaults().nccl(nccl.root.toString());
    assertThat(Kernelgen.explain(named, "Broadcast_RING_LL").output()).contains("dropped");
    assertThat(Kernelgen.explain(named.only("coll=Broadcast"), "Broadcast_RING_LL").output())
        .contains("kept by --only");
  }
}
