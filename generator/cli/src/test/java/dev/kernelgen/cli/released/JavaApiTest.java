package dev.kernelgen.cli.released;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.Map.entry;

import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What the user docs of each release showed of the Java API is still there. Nothing else is frozen.
 */
class JavaApiTest {
  private static final String ALL = ".*";

  /** Each documented type, with a pattern for the documented lines of its listing. */
  private static final Map<String, String> DOCUMENTED =
      Map.ofEntries(
          entry("Kernelgen", "(?!.* refresh\\().*"),
          entry("Options", ALL),
          entry("Plans", ALL),
          entry("PlanOptions", ALL),
          entry("Result", calls("output|messages|diagnostics|finding")),
          entry("Diagnostic", calls("severity|place|cause|fix")),
          entry("Diagnostic$Severity", ALL),
          entry("KernelgenException", "is a .*|" + calls("diagnostics")),
          entry("schedule.ScheduleBuilder", ALL),
          entry("schedule.ScheduleBuilder$Link", "is a class"),
          entry("schedule.BlockBuilder", ALL),
          entry("schedule.ChannelType", "constant .*"),
          entry("schedule.Collective", "constant .*"),
          entry("schedule.Chunks", calls("input|output|scratch")),
          entry("schedule.Plan", calls("new")),
          entry("schedule.Plan$Settings", ".* ANY_SIZE|" + calls("simple")),
          entry("schedule.mscclpp.PlanReader", calls("read")),
          entry("schedule.mscclpp.PlanFile", calls("plan")),
          entry("schedule.mscclpp.PlanWriter", calls("write")),
          entry(
              "schedule.verify.Verifier",
              ".* verify\\(schedule.Plan\\)|.* report\\(.*Conditions\\)"),
          entry("schedule.verify.Conditions", calls("new")),
          entry("schedule.verify.Report", calls("verdict")),
          entry("schedule.verify.Verdict", calls("verified")));

  private static String calls(String names) {
    return "(.* )?(" + names + ")\\(.*";
  }

  /** Each paragraph of a listing is a class's name, followed by its facts. */
  static Stream<Arguments> documentedClasses() throws IOException {
    List<Arguments> classes = new ArrayList<>();
    for (String release : List.of("release-0.1.0", "release-5e894c0")) {
      for (String paragraph :
          Files.readString(Trees.resource(release + "/java-api.txt")).split("\n\n", -1)) {
        List<String> lines = paragraph.lines().map(String::strip).toList();
        String documented = DOCUMENTED.get(lines.get(0).replace("dev.kernelgen.", ""));
        List<String> facts =
            lines.stream()
                .skip(1)
                .filter(fact -> documented != null && fact.matches(documented))
                .toList();
        if (documented != null) {
          classes.add(Arguments.of(lines.get(0), release, facts));
        }
      }
    }
    return classes.stream();
  }

  @ParameterizedTest(name = "{0} of {1}")
  @MethodSource("documentedClasses")
  void keepsWhatTheDocsShowed(String name, String release, List<String> facts)
      throws ClassNotFoundException {
    assertWithMessage("the documented part in %s", release).that(facts).isNotEmpty();
    assertThat(Signatures.of(Class.forName(name))).containsAtLeastElementsIn(facts);
  }

  @Test
  void noticesAdditionsThatBreakPrograms() {
    assertThat(lost(Before.Listener.class, After.Listener.class))
        .containsExactly("is extended by writing [void started()]");
    assertThat(lost(Before.Size.class, After.Size.class))
        .containsExactly("has the components [int width]");
    assertThat(lost(Before.Mode.class, After.Mode.class))
        .containsAtLeast("constant SLOW has the ordinal 0", "constant FAST has the ordinal 1");
  }

  private static List<String> lost(Class<?> before, Class<?> after) {
    List<String> kept = Signatures.of(after);
    return Signatures.of(before).stream().filter(fact -> !kept.contains(fact)).toList();
  }
}
