package dev.kernelgen.cli;

import static com.google.common.truth.Truth.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.StandIn;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real jar does on the way from its arguments to the engine. */
class FrontDoorIT {
  private static final String NCCL = "dev.kernelgen.internal.nccl.";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "generate out --layout packed",
        "check out",
        "list",
        "explain k_add",
        "audit",
        "measure costs.yaml -- true"
      })
  void aCatalogOfOnesOwnLoadsNoClassOfNccl(String command) throws IOException {
    Trees.write(
        directory.resolve("catalog.yaml"),
        """
        extends: generic
        vars: {prefix: k, header: k.cuh, parameters: int* out}
        axes: {op: [add, mul]}
        kernels: {every: {op: all}}
        names: {default: {symbol: "k_{op}", call: "{op}(out)"}}
        """);
    String loaded =
        classesLoaded(
            command.replaceFirst("^\\w+", "$0 --catalog catalog.yaml --arch 90 --only op=add"));
    assertThat(loaded).contains("dev.kernelgen.internal.layout.Arrangement ");
    assertThat(loaded.lines().filter(line -> line.contains(NCCL)).toList()).isEmpty();
  }

  @Test
  void aCatalogOfNcclDoesLoadThem() throws IOException {
    assertThat(classesLoaded("list")).contains(NCCL);
  }

  @Test
  void optionsAreParsedOnceForEachRun() throws Exception {
    StandIn nccl = new StandIn(directory);
    String catalogs = " --catalog " + nccl.deviceCatalog + " --catalog " + nccl.symmetricCatalog;

    assertThat(parses("cli.Main attach " + nccl.root + catalogs + " --only type=f32 --arch 90"))
        .isEqualTo(1);
    Path objects =
        Files.createDirectories(nccl.root.resolve("build/obj/device/kernelgen")).getParent();
    assertThat(parses("hook.BuildHook " + nccl.root + " make " + objects)).isEqualTo(1);
    assertThat(parses("cli.Main audit --only coll=SendRecv " + nccl.root)).isEqualTo(1);
    assertThat(parses("cli.Main audit --format summary --gpu 90")).isEqualTo(1);
  }

  private String classesLoaded(String command) throws IOException {
    Stream<Object> java =
        Stream.of(
            Programs.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-Xlog:class+load:file=loaded",
            "-jar",
            Programs.JAR);
    assertThat(
            Programs.run(directory, Stream.concat(java, Stream.of(command.split(" "))).toArray())
                .exit())
        .isLessThan(2);
    return Files.readString(directory.resolve("loaded"));
  }

  /** Runs a main class of the jar under the JDK's debugger, and counts the calls to the parser. */
  private static int parses(String command) throws Exception {
    LaunchingConnector launcher = Bootstrap.virtualMachineManager().defaultConnector();
    Map<String, Connector.Argument> arguments = launcher.defaultArguments();
    arguments.get("options").setValue("-XX:TieredStopAtLevel=1 -cp \"" + Programs.JAR + "\"");
    arguments.get("main").setValue("dev.kernelgen." + command);
    VirtualMachine java = launcher.launch(arguments);
    EventRequestManager requests = java.eventRequestManager();
    ClassPrepareRequest parser = requests.createClassPrepareRequest();
    parser.addClassFilter("dev.kernelgen.internal.command.OptionParser");
    parser.enable();
    int calls = 0;
    while (true) {
      EventSet events = java.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          requests
              .createBreakpointRequest(
                  loaded.referenceType().methodsByName("parse").get(0).location())
              .enable();
        } else if (event instanceof BreakpointEvent) {
          calls++;
        } else if (event instanceof VMDisconnectEvent) {
          assertThat(java.process().waitFor()).isLessThan(2);
          return calls;
        }
      }
      events.resume();
    }
  }
}
