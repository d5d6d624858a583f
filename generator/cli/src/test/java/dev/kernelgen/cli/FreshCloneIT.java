package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's exec:java command, in a fresh clone. It guards the exec plugin's pin. */
class FreshCloneIT {
  @Test
  void mvnExecJavaWritesNcclsBytes(@TempDir Path directory) throws IOException {
    Programs.require("mvn");
    Path clone = Trees.copy(Programs.ROOT, directory.resolve("kernelgen"));
    Path output = clone.resolve("build/gensrc/symmetric");

    Programs.run(clone, "mvn", "exec:java", "-Dgensrc=build/gensrc/symmetric").ok();
    assertThat(Trees.digest(output)).isEqualTo(Trees.ncclDigest("symmetric", "2.27.3"));

    Programs.run(
            clone,
            "mvn",
            "exec:java",
            "-Dgensrc=build/gensrc/symmetric",
            "-Dexec.args=--nccl 2.30.7")
        .ok();
    assertThat(Trees.digest(output)).isEqualTo(Trees.ncclDigest("symmetric", "2.30.7"));
  }
}
