package dev.kernelgen.maven;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.StandIn;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Maven, in a project outside this one. */
class ConsumerIT {
  private static final String VERSION = System.getProperty("kernelgen.version");
  private static final String PLUGIN = "dev.kernelgen:kernelgen-maven-plugin:" + VERSION;

  @TempDir Path project;

  private Run mvn(Object... arguments) {
    Programs.require("mvn");
    Path repository = Programs.ROOT.resolve("generator/maven-plugin/target/repository");
    return Programs.run(
        project,
        Stream.concat(
                Stream.of("mvn", "-B", "-Dmaven.repo.local=" + repository), Stream.of(arguments))
            .toArray());
  }

  @Test
  void generatesAndChecksFromAPom() throws IOException {
    Trees.write(project.resolve("mine.yaml"), "extends: symmetric");
    Path pom =
        Trees.write(
            project.resolve("pom.xml"),
            """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>example</groupId><artifactId>consumer</artifactId><version>1</version>
          <packaging>pom</packaging>
          <build><directory>elsewhere</directory><plugins><plugin>
            <groupId>dev.kernelgen</groupId><artifactId>kernelgen-maven-plugin</artifactId><version>%s</version>
            <configuration><catalog>mine.yaml</catalog><nccl>2.30.7</nccl></configuration>
            <executions><execution><goals><goal>generate</goal><goal>check</goal></goals></execution></executions>
          </plugin></plugins></build>
        </project>
        """
                .formatted(VERSION));
    Path output = project.resolve("elsewhere/generated-sources/kernelgen");

    assertThat(mvn("-f", pom, "verify").ok().out()).contains("is up to date");
    assertThat(Trees.digest(output)).isEqualTo(Trees.ncclDigest("symmetric", "2.30.7"));
    assertThat(Files.exists(project.resolve("target"))).isFalse();

    Files.writeString(output.resolve("rules.mk"), "# edited\n", StandardOpenOption.APPEND);
    assertThat(mvn("kernelgen:check").exits(1).out())
        .containsMatch("(?s)-# edited.*has 1 stale file");
    assertThat(mvn("kernelgen:generate").exits(1).out()).contains("rules.mk: it was edited");
    mvn("kernelgen:generate", "-Dkernelgen.force").ok();
    assertThat(Trees.digest(output)).isEqualTo(Trees.ncclDigest("symmetric", "2.30.7"));
  }

  @Test
  void runsWithNoPom() throws IOException {
    String out =
        mvn(
                PLUGIN + ":generate",
                PLUGIN + ":audit",
                "-Dkernelgen.directory=out",
                "-Dkernelgen.layout=packed",
                "-Dkernelgen.jobs=1",
                "-Dkernelgen.only=coll=AllReduce type=f32,f8e4m3; coll=AllGather",
                "-Dkernelgen.arch=90,100",
                "-Dkernelgen.gpu=103")
            .exits(1)
            .out();
    assertThat(out).contains("12 of 39 kernels");
    assertThat(out).contains("fault: no image on sm_103");
    assertThat(Files.readString(project.resolve("out/dropped.cu"))).contains("type=bf16");
  }

  @Test
  void describesItselfAndWritesUnderTargetWithNoPom() throws IOException {
    String out = mvn(PLUGIN + ":help", "-Ddetail", PLUGIN + ":generate").ok().out();

    assertThat(out).containsMatch("(?s)kernelgen:attach.*kernelgen:generate.*A file of selectors");
    assertThat(project.toFile().list()).asList().containsExactly("target");
    assertThat(Trees.digest(project.resolve("target/generated-sources/kernelgen")))
        .isEqualTo(Trees.ncclDigest("symmetric", "2.27.3"));
  }

  @Test
  void attachesACheckout() throws IOException {
    StandIn nccl = new StandIn(project);
    mvn(
            PLUGIN + ":attach",
            "-Dkernelgen.checkout=nccl",
            "-Dkernelgen.catalog=device.yaml;symmetric.yaml",
            "-Dkernelgen.onlyFile=only.txt",
            "-Dkernelgen.layout=packed")
        .ok();

    nccl.make().ok();
    assertThat(nccl.library()).contains("DEFINE_ncclDevFunc(SendRecv");

    Run auditAndDetach =
        mvn(
            PLUGIN + ":audit",
            PLUGIN + ":detach",
            "-Dkernelgen.paths=nccl",
            "-Dkernelgen.without=multicast,gin",
            "-Dkernelgen.writeAccept=known.txt",
            "-Dkernelgen.checkout=nccl");
    assertThat(auditAndDetach.ok().out()).contains("note: the last build");
    assertThat(Files.readString(project.resolve("known.txt"))).contains("version 1");
    assertThat(nccl.gitStatus()).isEqualTo("?? build/\n");
  }
}
