package dev.kernelgen.cli.released;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.PlanOptions;
import dev.kernelgen.Plans;
import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Run;
import dev.kernelgen.cli.support.Trees;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java examples in the docs of earlier releases, compiled and run with today's jar. */
class DocumentedExamplesIT {
  /** What a reader adds around an example that is only statements. */
  private static final String PROGRAM =
      """
      import dev.kernelgen.*;
      import dev.kernelgen.schedule.*;
      import dev.kernelgen.schedule.ScheduleBuilder.Link;
      import dev.kernelgen.schedule.mscclpp.*;
      import dev.kernelgen.schedule.verify.*;
      import java.nio.file.Path;

      public class Example {
        public static void main(String[] args) throws Exception {
      %s  }
      }
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"99707c8-commands", "5e894c0-commands"})
  void generates(String example) throws IOException {
    assertThat(run(example, "Example").err()).contains("device 2.30.7: ");
    assertThat(Files.readString(directory.resolve("gensrc/all_reduce_sum_f32.cu")))
        .contains("AllReduce_Sum_f32_RING_LL");
  }

  @ParameterizedTest
  @CsvSource({"99707c8-plans, Example", "5e894c0-plans, Example", "5e894c0-ring, Butterfly"})
  void writesAPlanThatVerifies(String example, String name) throws IOException {
    Path plan = Files.writeString(directory.resolve("plan.json"), run(example, name).out());
    assertThat(Plans.verify(PlanOptions.defaults(), List.of(plan)).finding()).isFalse();
  }

  private Run run(String example, String name) throws IOException {
    String text = Files.readString(Trees.resource("release-examples/" + example + ".txt"));
    Path source = directory.resolve(name + ".java");
    Files.writeString(source, name.equals("Example") ? PROGRAM.formatted(text) : text);
    String classPath = Programs.JAR + File.pathSeparator + directory;
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-cp", classPath, source.toString()))
        .isEqualTo(0);
    return Programs.run(directory, Programs.JAVA, "-cp", classPath, name, "4").ok();
  }
}
