package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.collect.Range;
import dev.kernelgen.internal.layout.Costs;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Estimates and packing from a costs file. */
class MeasuredCostsTest {
  private static final String COSTS =
      """
      version: 1
      measured:
        architectures:
          80:
            unit-seconds: 5
            kernel-seconds: 10
            unit-megabytes: 300
            megabytes-per-second: 10
            times: {op: {mul: 2, gone: 9}, renamed: {x: 9}}
          90: {unit-seconds: 7, kernel-seconds: 20, unit-megabytes: 400, megabytes-per-second: 5}
        together: {host-seconds: 3, host-share: 0.1}
      """;

  @TempDir Path directory;

  private Options measured(String costs) {
    Fixtures.write(directory.resolve("costs.yaml"), costs);
    return Fixtures.catalog(directory, Fixtures.SMALL.replace("generic", "[generic, costs.yaml]"));
  }

  private static String messages(Options options) {
    return String.join("\n", Kernelgen.list(options, "names").messages());
  }

  @ParameterizedTest
  @CsvSource({"80, 65", "86, 87", "90a, 87", "80;90, 142"})
  void addsUpTheNearestArchitectures(String arch, double seconds) {
    assertThat(Costs.cpuSeconds(Fixtures.arrange(measured(COSTS).arch(arch)).units()))
        .isWithin(0.01)
        .of(seconds);
  }

  @Test
  void onlyMeasuredCostsGiveAnEstimate() {
    assertThat(messages(Fixtures.catalog(directory, Fixtures.SMALL))).doesNotContain("estimate");
    assertThat(messages(measured(COSTS).arch("80"))).containsMatch("65 s of CPU.* 900 MB");
    assertThat(messages(Options.defaults())).contains("estimated");
  }

  @Test
  void aCostsFileSavedOnWindowsMeansTheSame() {
    String clean = messages(measured(COSTS));
    assertThat(messages(measured("\uFEFF" + COSTS.replace("\n", "\r\n\r\n")))).isEqualTo(clean);
  }

  /** By COSTS, a unit takes 300 MB, with 100 more for each add and 200 for each mul. */
  @ParameterizedTest
  @CsvSource({
    "1, 900, 1",
    "1, 899, 2",
    "1, 700, 2",
    "1, 599, 3",
    "1, 500, 3",
    "2, 599, 3",
    "3, 500, 3"
  })
  void everyUnitKeepsToItsShareOfTheBudget(int jobs, int share, int fewestUnits) {
    Options packed = measured(COSTS).arch("80").layout("packed").jobs(jobs);
    Pattern definition = Pattern.compile("__global__ void k_(add|mul)_f\\d+\\([^)]*\\)\\s*\\{");

    List<Integer> megabytes =
        Fixtures.render(packed.memory(jobs * share + "M")).values().stream()
            .map(
                text ->
                    definition
                        .matcher(text)
                        .results()
                        .mapToInt(kernel -> kernel.group(1).equals("add") ? 100 : 200)
                        .sum())
            .filter(kernels -> kernels > 0)
            .toList();

    assertThat(megabytes.stream().mapToInt(Integer::intValue).sum()).isEqualTo(600);
    assertThat(300 + Collections.max(megabytes)).isAtMost(share);
    assertThat(megabytes.size()).isIn(Range.closed(fewestUnits, jobs == 1 ? fewestUnits : 4));
  }

  @Test
  void aGigabyteIsAPowerOfTenAndAGibibyteOfTwo() {
    Options packed =
        measured(COSTS.replace("megabytes: 300", "megabytes: 850"))
            .arch("80")
            .layout("packed")
            .jobs(1);

    assertThat(messages(packed.memory("1G"))).contains("alone needs about");
    assertThat(messages(packed.memory("1GiB"))).doesNotContain("alone needs about");
  }

  @Test
  void aBudgetThatCantBeKeptSaysWhatToDo() {
    Options packed = measured(COSTS).arch("80").layout("packed").jobs(4);

    assertThat(Fixtures.warnings(Kernelgen.list(packed.memory("2 GiB"), "names"))).isEmpty();
    assertThat(messages(packed.memory("1.0g"))).contains("run the build with at most 2 jobs");
    assertThat(messages(packed.memory("450MB"))).contains("alone needs about 500 MB");
    assertThat(Fixtures.refusal(packed.memory("16"))).contains("write it like 16G");
    assertThat(messages(Fixtures.catalog(directory, Fixtures.SMALL).memory("1G")))
        .contains("never measured");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kernel-seconds: 10 | kernel-seconds: ten | costs.yaml:6: 'ten' is not a number",
        "unit-seconds: 7, | '' | costs.yaml:10: this needs 'unit-seconds'",
        "80: | ampere: | is not an SM architecture",
        "version: 1 | version: 9 | costs.yaml:1:"
      })
  void aDamagedFileIsRefusedAtItsLine(String from, String to, String message) {
    assertThat(Fixtures.refusal(measured(COSTS.replace(from, to)))).contains(message);
  }
}
