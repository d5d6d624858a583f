package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Range;
import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Unit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  /** The kernels that need a Blackwell GPU, and the one call that NCCL has no kernel for. */
  private static final String NOT_ALWAYS_BUILT = ".*(Tma|LDMC.*_f8|AllReduce.*_avg_).*";

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  private static <T> T pick(SplittableRandom random, List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  /**
   * Random options, with the calls that they select. The tests work out from those calls alone
   * which kernels must run, so that they never take the product's word for it.
   *
   * @param calls each a collective and a type; none means that everything is selected
   */
  private record Draw(Options options, List<List<String>> calls) {
    static Draw of(String catalog, int seed) {
      SplittableRandom random = new SplittableRandom(seed);
      Options options =
          Fixtures.nccl(catalog, pick(random, RELEASES))
              .layout(pick(random, List.of("packed", "packed", "reference")))
              .jobs(pick(random, List.of(1, 2, 7, 16, 64)))
              .arch(pick(random, List.of("90", "80,90", "100,120", "90,103")));
      List<List<String>> calls = new ArrayList<>();
      for (int count = random.nextInt(5); count > 0; count--) {
        String coll = pick(random, List.of("AllReduce", "ReduceScatter", "AllGather"));
        String type = pick(random, TYPES);
        calls.add(List.of(coll, type));
        options = options.only("coll=" + coll + " type=" + type);
      }
      return new Draw(options, calls);
    }

    /** Whether the kernel of this name is selected. AllGather's have no type, so serve any. */
    boolean selects(String symbol) {
      List<String> words = List.of(symbol.split("_"));
      return calls.isEmpty()
          || calls.stream()
              .anyMatch(
                  call ->
                      words.contains(call.get(0))
                          && (words.contains("AllGather") || words.contains(call.get(1))));
    }
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(result -> result.group(1)).toList();
  }

  private static Stream<String> definedIn(String unit) {
    return found("__global__ void (\\w+)\\(.*\\{", unit).stream();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everySymmetricKernelIsDefinedOnceAndCompiled(int seed) {
    Draw draw = Draw.of("symmetric", seed);
    SortedMap<String, String> files = Fixtures.render(draw.options());
    List<String> compiled = List.of(found("%.o,(.*)\\)", files.get("rules.mk")).get(0).split(" "));
    List<String> slots =
        found("\\(void\\*\\)(\\w+),", files.get(compiled.get(compiled.size() - 1)));
    List<String> real =
        compiled.stream()
            .filter(name -> !name.equals("dropped.cu"))
            .flatMap(name -> definedIn(files.get(name)))
            .toList();
    List<String> selected = slots.stream().filter(draw::selects).toList();

    assertThat(slots.size()).isAtLeast(39);
    assertThat(compiled.stream().flatMap(name -> definedIn(files.get(name))).toList())
        .containsExactlyElementsIn(slots);
    assertThat(real).containsExactlyElementsIn(Fixtures.symbols(draw.options()));
    assertThat(selected).containsAtLeastElementsIn(real);
    assertThat(real)
        .containsAtLeastElementsIn(
            selected.stream().filter(symbol -> !symbol.matches(NOT_ALWAYS_BUILT)).toList());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void symmetricDispatchNeverGivesAnotherType(int seed) {
    SortedMap<String, String> files = Fixtures.render(Draw.of("symmetric", seed).options());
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
    assertThat(returns).isAtLeast(39);
    assertThat(returns)
        .isEqualTo(pointers.stream().filter(symbol -> !symbol.endsWith("_profile")).count());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyDeviceRowRunsItsOwnFunctionOrStops(int seed) {
    Draw draw = Draw.of("device", seed);
    Options options = draw.options();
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
    Pattern.compile("/\\* *(\\d+)\\*/ ([\\w<>]+),")
        .matcher(files.get("device_table.cu"))
        .results()
        .forEach(slot -> slots.putIfAbsent(slot.group(1), slot.group(2)));
    Set<String> stops =
        Set.copyOf(found("void (kernelgenStop<\\d+>)\\(\\) \\{", files.get("device_table.cu")));
    List<MatchResult> rows =
        Pattern.compile("(\\d+), // (.*)").matcher(files.get("host_table.cc")).results().toList();

    assertThat(rows.size()).isAtLeast(800);
    for (MatchResult row : rows) {
      String own = "ncclDevFunc_" + row.group(2).replace(' ', '_');
      String slot = slots.get(row.group(1));
      if (draw.selects(own)) {
        assertThat(slot).isEqualTo(own.matches(".*MinMax.*NVLS.*") ? own : own.replace("_i", "_u"));
        assertThat(defined).contains(slot);
      } else {
        assertWithMessage(own).that(slot).isIn(stops);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void packedUnitsKeepTheCapsAndNeverMixCollidingHeaders(int seed) {
    Options options = Draw.of("device", seed).options();
    Arrangement arrangement = Fixtures.arrange(options.layout("packed"));
    Packing packing = arrangement.catalog().packing();
    // Packing moves kernels between units, so it must lose none, and count the cost of each once.
    List<Unit> unpacked = Fixtures.arrange(options.layout("reference")).units();
    assertThat(symbolsIn(arrangement.units())).isNotEmpty();
    assertThat(symbolsIn(arrangement.units())).containsExactlyElementsIn(symbolsIn(unpacked));
    assertThat(secondsOfKernels(arrangement.units(), packing))
        .isWithin(1e-6)
        .of(
            unpacked.stream()
                .flatMap(unit -> unit.kernels().stream())
                .mapToDouble(arrangement.costs()::of)
                .sum());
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

  private static List<String> symbolsIn(List<Unit> units) {
    return units.stream().flatMap(unit -> unit.kernels().stream()).map(Row::symbol).toList();
  }

  private static double secondsOfKernels(List<Unit> units, Packing packing) {
    return units.stream()
        .filter(unit -> !unit.kernels().isEmpty())
        .mapToDouble(unit -> unit.seconds() - packing.unitSeconds())
        .sum();
  }

  /** Each case lowers one cap until it alone decides, and has one job, which favours merging. */
  @ParameterizedTest
  @CsvSource({"max-seconds: 100, 100, 850", "max-megabytes: 500, 260, 500"})
  void eachCapSplitsUnitsByItself(String cap, double seconds, double megabytes, @TempDir Path dir) {
    Options capped =
        Fixtures.catalog(dir, "extends: device@2.30.7\npacking: {" + cap + "}")
            .layout("packed")
            .jobs(1);
    for (Unit unit : Fixtures.arrange(capped).units()) {
      if (unit.kernels().size() > 1) {
        assertThat(unit.seconds()).isAtMost(seconds);
        assertThat(355 + 3.1 * unit.kernels().size() + unit.seconds() - 8).isAtMost(megabytes);
      }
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
      assertWithMessage(added).that(changed).isIn(Range.closed(1L, 5L));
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
