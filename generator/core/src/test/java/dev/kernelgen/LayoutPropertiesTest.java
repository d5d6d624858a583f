package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Properties of seeded random selections, layouts and architectures. */
class LayoutPropertiesTest {
  private static final List<String> RELEASES =
      List.of("2.27.3", "2.28.9", "2.29.7", "2.30.7", "2.31.2");
  private static final List<String> TYPES = List.of("f32", "f16", "bf16", "f8e4m3", "f8e5m2");
  private static final Map<String, String> TYPE_OF_ENUM =
      Map.of(
          "ncclFloat32",
          "f32",
          "ncclFloat16",
          "f16",
          "ncclBfloat16",
          "bf16",
          "ncclFloat8e4m3",
          "f8e4m3",
          "ncclFloat8e5m2",
          "f8e5m2");

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  private static <T> T pick(Random random, List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private static Options randomOptions(String catalog, int seed) {
    Random random = new Random(31L * seed + 7);
    Options options =
        Fixtures.nccl(catalog, pick(random, RELEASES))
            .layout(pick(random, List.of("packed", "packed", "reference")))
            .jobs(pick(random, List.of(1, 2, 7, 16, 64)))
            .arch(pick(random, List.of("90", "80,90", "100,120", "90,103")));
    if (random.nextInt(6) == 0) {
      return options;
    }
    for (int i = random.nextInt(4); i >= 0; i--) {
      options =
          options.only(
              "coll="
                  + pick(random, List.of("AllReduce", "ReduceScatter", "AllGather"))
                  + " type="
                  + pick(random, TYPES));
    }
    return options;
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(result -> result.group(1)).toList();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everySymmetricKernelIsDefinedOnceAndCompiled(int seed) {
    Options options = randomOptions("symmetric", seed);
    SortedMap<String, String> files = Fixtures.render(options);
    List<String> compiled = List.of(found("%.o,(.*)\\)", files.get("rules.mk")).get(0).split(" "));
    String definition = "__global__ void (\\w+)\\(.*\\{";

    assertThat(
            compiled.stream()
                .filter(name -> !name.equals("dropped.cu"))
                .flatMap(name -> found(definition, files.get(name)).stream())
                .toList())
        .containsExactlyElementsIn(Fixtures.symbols(options));
    assertThat(
            compiled.stream().flatMap(name -> found(definition, files.get(name)).stream()).toList())
        .containsExactlyElementsIn(
            found("\\(void\\*\\)(\\w+),", files.get(compiled.get(compiled.size() - 1))));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void symmetricDispatchNeverGivesAnotherType(int seed) {
    SortedMap<String, String> files = Fixtures.render(randomOptions("symmetric", seed));
    String table = files.getOrDefault("sym_kernels_host.cc", files.get("symmetric_kernels.cc"));
    List<String> pointers = found("\\(void\\*\\)(\\w+),", table);
    Map<String, String> cases = new HashMap<>();
    int returns = 0;
    for (String line : table.lines().toList()) {
      found("^( +)case ", line)
          .forEach(indent -> cases.put(indent, found("case (\\w+):", line).get(0)));
      for (String result :
          line.contains("default")
              ? List.<String>of()
              : found("return (?:\\(void\\*\\)&?)?(\\w+);", line)) {
        String symbol = result.matches("\\d+") ? pointers.get(Integer.parseInt(result)) : result;
        String expected = cases.get("  ").replace("KernelId", "DevKernel");
        if (line.contains("case ")) {
          expected +=
              (cases.get("    ").equals("ncclDevSum") ? "_sum_" : "_avg_")
                  + TYPE_OF_ENUM.get(cases.get("      "));
        }
        assertThat(symbol).isEqualTo(expected);
        returns++;
      }
    }
    assertThat(returns)
        .isEqualTo(pointers.stream().filter(symbol -> !symbol.endsWith("_profile")).count());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyDeviceRowRunsItsOwnFunctionOrStops(int seed) {
    Options options = randomOptions("device", seed);
    SortedMap<String, String> files = Fixtures.render(options);
    List<String> defined =
        Stream.of(found("%.o,(.*)\\)", files.get("rules.mk")).get(0).split(" "))
            .flatMap(name -> found("DEFINE_ncclDevFunc\\((\\w+),", files.get(name)).stream())
            .map(name -> "ncclDevFunc_" + name)
            .toList();
    assertThat(defined)
        .containsExactlyElementsIn(
            Fixtures.symbols(options).stream()
                .filter(name -> name.startsWith("ncclDevFunc"))
                .toList());

    Map<String, String> slots = new HashMap<>();
    Pattern.compile("/\\* *(\\d+)\\*/ (\\w+),")
        .matcher(files.get("device_table.cu"))
        .results()
        .forEach(slot -> slots.putIfAbsent(slot.group(1), slot.group(2)));
    Set<String> stops = Set.copyOf(found("case (\\d+):", files.get("device_table.cu")));
    Pattern.compile("(\\d+), // (.*)")
        .matcher(files.get("host_table.cc"))
        .results()
        .forEach(
            row -> {
              String own = "ncclDevFunc_" + row.group(2).replace(' ', '_');
              String slot = slots.get(row.group(1));
              if (slot.equals("kernelgenStop")) {
                assertThat(stops).contains(row.group(1));
              } else {
                assertThat(slot)
                    .isEqualTo(own.matches(".*MinMax.*NVLS.*") ? own : own.replace("_i", "_u"));
                assertThat(defined).contains(slot);
              }
            });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void packedUnitsKeepTheCapsAndNeverMixCollidingHeaders(int seed) {
    Arrangement arrangement = Fixtures.arrange(randomOptions("device", seed).layout("packed"));
    Packing packing = arrangement.catalog().packing();
    for (Unit unit : arrangement.units()) {
      assertThat(unit.seconds()).isAtMost(packing.maxSeconds());
      assertThat(
              packing.unitMegabytes()
                  + unit.kernels().size() * packing.megabytesPerKernel()
                  + (unit.seconds() - packing.unitSeconds()) * packing.megabytesPerSecond())
          .isAtMost(packing.maxMegabytes());
      assertThat(
              unit.kernels().stream()
                  .map(kernel -> kernel.name("header"))
                  .filter(header -> header.matches(".*reduce.*|broadcast|all_gather"))
                  .distinct()
                  .count())
          .isAtMost(1);
    }
  }

  @Test
  void oneMoreSelectorLeavesMostUnitsAlone() {
    Options base =
        Fixtures.nccl("device", "2.30.7")
            .layout("packed")
            .only("coll=AllReduce,ReduceScatter red=sum type=f32,bf16")
            .only("coll=AllGather,Broadcast,SendRecv");
    SortedMap<String, String> before = Fixtures.render(base);
    for (String added :
        List.of(
            "coll=Reduce red=max type=f32",
            "coll=ReduceScatter red=avg type=f32",
            "coll=AllReduce red=prod type=f64 algo=PAT,RING")) {
      SortedMap<String, String> after = Fixtures.render(base.only(added));
      long changed =
          after.keySet().stream()
              .filter(name -> name.contains("_part") && !after.get(name).equals(before.get(name)))
              .count();
      assertWithMessage(added).that(changed).isIn(com.google.common.collect.Range.closed(1L, 5L));
    }
  }

  @Test
  void costsFitTheMeasuredFiles() {
    Map<String, Double> estimates = new HashMap<>();
    Fixtures.arrange(Fixtures.nccl("device", "2.30.7"))
        .units()
        .forEach(unit -> estimates.put(unit.file(), unit.seconds()));
    Fixtures.arrange(Fixtures.nccl("symmetric", "2.30.7"))
        .units()
        .forEach(unit -> estimates.put("symmetric/" + unit.file(), unit.seconds()));
    for (List<String> row : Fixtures.table("nccl-compile-costs.tsv")) {
      double measured = Double.parseDouble(row.get(1));
      if (!row.get(0).equals("device_table.cu")) {
        assertWithMessage(row.get(0))
            .that(estimates.get(row.get(0)))
            .isWithin(Math.max(5, 0.2 * measured))
            .of(measured);
      }
    }
  }
}
