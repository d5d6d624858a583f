package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static dev.kernelgen.Fixtures.SMALL;
import static dev.kernelgen.Fixtures.arrange;
import static dev.kernelgen.Fixtures.catalog;
import static dev.kernelgen.Fixtures.refusal;
import static dev.kernelgen.Fixtures.render;
import static dev.kernelgen.Fixtures.symbols;

import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Unit;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranges of architectures, and the targets and flags of single files. */
class TargetsAndFlagsTest {
  @TempDir Path root;

  private Options with(String rules) {
    return catalog(root, SMALL + rules + "\n");
  }

  @ParameterizedTest
  @CsvSource({
    "80..89, 800 && __CUDA_ARCH__ <= 890",
    "8.0 .. 8.9, 800 && __CUDA_ARCH__ <= 890",
    "<90, 0 && __CUDA_ARCH__ <= 890",
    "<=sm_90, 0 && __CUDA_ARCH__ <= 900",
    ">80, 810",
    ">=80, 800"
  })
  void aRangeGuardsTheBody(String range, String test) {
    assertThat(render(with("requires: {r: {arch: \"" + range + "\"}}")).get("k.cu"))
        .contains("#if __CUDA_ARCH__ >= " + test + "\n");
  }

  @Test
  void theAuditAndTheListKnowTheUpperBound() {
    String old = "requires: {old: {when: {type: f16}, arch: 80..89}}\n";
    assertThat(Kernelgen.list(with(old), "json").output()).containsMatch("\"lastArch\" ?: 89");
    Result audit = Kernelgen.audit(with(old).arch("80,90"), "table");
    assertThat(audit.finding()).isTrue();
    assertThat(audit.output()).contains("their guard needs sm_80 to sm_89");
    assertThat(audit.output()).contains("too new");

    Options picked = with(old + "host: {old: {when: {type: f16}, arch: \"<90\"}}");
    assertThat(Kernelgen.audit(picked.arch("80,90"), "table").finding()).isFalse();
    assertThat(symbols(picked.arch("90").layout("packed")))
        .containsExactly("k_add_f32", "k_mul_f32");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "requires: {r: {when: {type: f16}, arch: 90}}",
        "requires: {r: {when: {type: f16}, arch: '<80'}}",
        "requires: {r: {when: {type: f16}, sms: [90a]}}",
        "targets: {r: {when: {type: f16}, arch: 90a}}"
      })
  void packingLeavesOutWhatNoTargetCanUse(String rule) {
    Options options = with(rule).arch("80,86");
    assertThat(symbols(options)).hasSize(4);
    assertThat(symbols(options.layout("packed"))).containsExactly("k_add_f32", "k_mul_f32");
    assertThat(render(options.layout("packed")).get("k_dispatch.cu"))
        .contains("'op=add type=f16' chose a kernel that none of this build's architectures");
  }

  @Test
  void flagsThatReachNoBuildRulesGetAWarning() {
    String flags = "flags: {f: {nvcc: -O1}}\n";
    assertThat(Kernelgen.generate(with(flags), root.resolve("a")).messages()).hasSize(1);
    assertThat(
            Kernelgen.generate(with(flags + "outputs: remove"), root.resolve("b"))
                .messages()
                .get(0))
        .contains("catalog.yaml:12: no template writes these flags");
  }

  @Test
  void packingNeverMergesKernelsThatAreCompiledDifferently() {
    Random random = new Random(7);
    List<String> matchers = List.of("{op: add}", "{type: f16}", "{op: mul, type: f32}");
    for (int round = 0; round < 12; round++) {
      Arrangement packed =
          arrange(
              with("targets: {t: {when: %s, arch: [90a, 80-real]}}\nflags: {f: {when: %s, nvcc: -O1}}"
                      .formatted(matchers.get(random.nextInt(3)), matchers.get(random.nextInt(3))))
                  .layout("packed")
                  .jobs(1 + random.nextInt(3)));
      assertThat(packed.units().stream().map(Unit::file).toList()).containsNoDuplicates();
      assertThat(packed.files()).hasSize(4);
      for (Unit unit : packed.units()) {
        assertThat(
                unit.kernels().stream()
                    .map(packed.outcomes().coverage()::compilation)
                    .distinct()
                    .count())
            .isEqualTo(1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "requires: {r: {arch: 90..80}} | :12: '90..80' holds no architecture",
        "requires: {r: {arch: '<80..90'}} | :12: '<80..90' is not a range",
        "requires: {r: {arch: 80..90a}} | list 90a under 'sms'",
        "requires: {r: {arch: 90}, s: {arch: '<90'}} | :12: this 'arch' shares no architecture",
        "flags: {f: {nvcc: '-DX=$(id)'}} | :12: '-DX=$(id)' can't be a flag",
        "flags: {f: {nvcc: [-O2, -arch=sm_90]}} | list them as 'arch' in a rule under 'targets'",
        "targets: {t: {arch: []}} | :12: the architecture list is empty",
        "targets: {t: {arch: 90, fit: true}} | both 'fit' and 'arch'",
        "flags: {f: {when: {type: f16}, nvcc: -O1}} | :9: k.cu would hold 'add f32', which takes"
            + " the build's targets and flags, and 'add f16', which takes -O1; give them different"
      })
  void refuses(String rules, String message) {
    assertThat(refusal(with(rules))).contains(message);
  }
}
