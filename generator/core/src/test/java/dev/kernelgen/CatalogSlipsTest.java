package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static dev.kernelgen.Fixtures.refusal;
import static dev.kernelgen.Fixtures.render;
import static dev.kernelgen.Fixtures.symbols;

import dev.kernelgen.internal.render.Renderer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Catalogs that could give a wrong kernel in silence, and ordinary ways to write one. */
class CatalogSlipsTest {
  @TempDir Path root;

  /** Kernels for three sizes. The variables are on line 2, and the further lines start at 7. */
  private Options with(String vars, String lines) {
    return Fixtures.catalog(
        root,
        """
        extends: instantiate
        vars: {header: k.h, %s}
        axes: {hdim: [64, 96, 128]}
        kernels: {all: {hdim: all}}
        names:
          default: {line: "template void run<{hdim}>(P&)"}
        %s
        """
            .formatted(vars, lines));
  }

  /** Another layer on top of those. */
  private Options over(String vars, String layer) {
    with(vars, "");
    Path file = Fixtures.write(root.resolve("layer.yaml"), "extends: catalog.yaml\n" + layer);
    return Options.defaults().catalog(file.toString());
  }

  /** The kernels for 64 and 96 instantiate these. */
  private Options withLines(String one, String other) {
    String rule = "  k%1$d: {when: {hdim: %1$d}, line: 'template %2$s'}\n";
    return with("", rule.formatted(64, one) + rule.formatted(96, other));
  }

  private static List<String> warnings(Options options) {
    return Renderer.render(Fixtures.arrange(options)).warnings().stream()
        .filter(one -> one.severity() == Diagnostic.Severity.WARNING)
        .map(Diagnostic::cause)
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"round_up, 128", "round_down, 64"})
  void aKernelForAnySizeNeverFallsBackOnOneWithALimit(String rounding, int limit) {
    Options options =
        over(
            rounding + ": hdim",
            """
            kernels: {any: {}}
            names: {any: {unless: {hdim: all}, symbol: any, line: "template void any<0>(P&)"}}
            fallbacks: {widest: {to: {hdim: %d}}}
            """
                .formatted(limit));
    assertThat(symbols(options.except("hdim=64,96").missing("fallback"))).contains("any");
    Options typed =
        over(
            rounding + ": hdim",
            """
            axes: {type: [a, b]}
            kernels: {all: {type: all, hdim: all}, any: {type: all}}
            names: {default: {line: "template void run{_hdim}<{type}>(P&)"}}
            fallbacks: {widest: {to: {hdim: %d}}}
            """
                .formatted(limit));
    assertThat(render(typed.only("type=a").missing("fallback")).get("kernels_dispatch.cu"))
        .containsMatch("::built, \"type=b\", .*, LLONG_MIN}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "round_up | aliases: {a: {when: {hdim: 96}, to: {hdim: 64}}} | '96' an alias of '64'",
        "round_down | aliases: {a: {when: {hdim: 96}, to: {hdim: 128}}} | a smaller hdim",
        "round_up | aliases: {a: {unless: {hdim: all}, to: {hdim: 128}}} | an alias of '128'"
      })
  void anAliasMustFitWhateverIsSelected(String rounding, String rule, String message) {
    Options options = over(rounding + ": hdim", "kernels: {any: {}}\n" + rule);
    assertThat(refusal(() -> symbols(options))).containsMatch("layer.yaml:3: .*" + message);
  }

  /** Kernels for two types, of which the second has these further keys, on line 5. */
  private Options withKeys(String keys, String symbol) {
    return Fixtures.catalog(
        root,
        """
        extends: instantiate
        vars: {header: k.h}
        axes:
          type: {f32: {cxx: float, bits: 32, tags: [fp]},
                 i8: {cxx: char, %s}}
        kernels: {all: {type: all}}
        requires: {wide: {when: {type.bits: ">8"}, arch: 90}}
        names: {default: {symbol: "%s", line: "template void run<{type.cxx}>(P&)"}}
        """
            .formatted(keys, symbol));
  }

  @ParameterizedTest
  @CsvSource({"tag, tags", "Tags, tags", "bit, bits", "cx_x, cxx"})
  void aMisspelledKeyOfAValueIsRefused(String typed, String meant) {
    assertThat(refusal(withKeys(typed + ": 8", "k_{type}")))
        .containsMatch(":5.*nothing reads the spelling '" + typed + "'.*write '" + meant + "'");
  }

  @Test
  void aSpellingThatIsReadOrUnlikeAnyOtherIsAccepted() {
    assertThat(symbols(withKeys("tag: small, torch: int8", "k{_type.tag}"))).contains("k_small");
    assertThat(warnings(withKeys("tag: small, torch: int8", "k{_type.tag}"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0{hdim}", "-0{hdim}u", "2*0{hdim/2}", "1 + 0{hdim}", "{hdim%32}{hdim}"})
  void aZeroBesideAHoleIsRefusedInCode(String argument) {
    String rule = "  padded: {file: 'k_0{hdim}.cu', line: 'template void run<%s>(P&)'}";
    assertThat(refusal(with("", rule.formatted(argument)))).contains("would read as octal");
    assertThat(render(with("", rule.formatted("10{hdim}")))).containsKey("k_064.cu");
  }

  @Test
  void aFallbackMustFit() {
    Options options = with("round_up: hdim", "fallbacks: {f: {to: {hdim: 96}}}");
    assertThat(refusal(options.only("hdim=64").missing("fallback")))
        .contains("'128' falls back on '96', whose hdim doesn't fit it");
  }

  @Test
  void anAliasMayBeLarger() {
    Options options = with("round_up: hdim", "aliases: {a: {when: {hdim: 96}, to: {hdim: 128}}}");
    assertThat(render(options).get("kernels_dispatch.cu")).containsMatch("hdim=96,128.*, 128}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "axes: {hdim: [064]} | C++ reads '064' as octal, because of its leading zero; write 64",
        "axes: {hdim: [-09]} | write -9",
        "names: {n: {half: '{hdim*010}'}} | which C++ would read as octal",
        "axes: {hdim: 32..256 by 48} | miss its end, 256; end it at 224 or 272",
        "axes: {hdim: [16..100 times 2]} | end it at 64 or 128",
        "exclude: {e: {when: {hdim: 64..128 by 48}}} | end it at 112 or 160",
        "vars: {roundup: hdim} | nothing reads the variable 'roundup'; write 'round_up'",
        "vars: {round-down: hdim} | write 'round_down'",
        "vars: {Prefix: k} | write 'prefix'",
        "vars: {namepsace: lib} | write 'namespace'",
        "vars: {declaration: x} | move it under 'names'",
        "names: {n: {round_up: hdim}} | move it under 'vars'",
        "names: {n: {namspace: lib}} | nothing reads the name 'namspace'; write 'namespace'",
        "names: {n: {size: '{hdim*hdim/8}'}} | {hdim*hdim/8} is not one operation",
        "names: {n: {size: '{(hdim + 1) * 2}'}} | is not one operation",
        "names: {n: {size: '{hdim<<1}'}} | is not one operation",
        "names: {n: {body: 'f() {return a+b;}'}} | a stray brace",
        "vars: {prefix: my-lib} | the prefix 'my-lib' can't start a C++ name",
        "vars: {prefix: 3d} | can't start a C++ name",
        "vars: {namespace: a.b} | can't be a C++ namespace",
        "vars: {prefix: [a, b]} | expected text",
        "requires: {r: {guard: '#ifdef A'}} | '#' is out of place",
        "requires: {r: {guard: 'defined(A'}} | 'defined' is out of place",
        "requires: {r: {guard: '(A && B'}} | it lacks a ')'",
        "requires: {r: {guard: 'A) && (B'}} | ')' is out of place",
        "requires: {r: {guard: 'A = 1'}} | '=' is out of place",
        "requires: {r: {guard: 'A &&'}} | it ends too soon",
        "requires: {r: {guard: 'A >= 12.4'}} | '12.4' is out of place",
        "requires: {r: {guard: 'A // why'}} | '//' is out of place",
        "requires: {r: {guard: '__CUDA_ARCH__ >= 800'}} | write 'arch' instead",
        "vars: {<<: text} | '<<' merges only mappings"
      })
  void refusesAtItsLine(String layer, String message) {
    String refusal = refusal(over("", layer));
    assertThat(refusal).contains("layer.yaml:2: ");
    assertThat(refusal).contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "!defined A && (B >= 0x10UL || not C)",
        "__has_include(<cuda/a-b.h>) /* why */",
        "A ? B(1, (2)) : -1",
        "!defined(__CUDA_ARCH__) or __CUDA_ARCH__ >= 800"
      })
  void takesAnyGuardThatThePreprocessorDoes(String guard) {
    assertThat(
            render(with("", "requires: {r: {guard: '" + guard + "'}}")).get("kernels_hdim_64.cu"))
        .contains("(" + guard + ")");
  }

  @Test
  void aLeadingZeroAmongWordsIsRefusedAsAnArgument() {
    assertThat(refusal(over("", "axes: {hdim: [any, 032]}")))
        .contains("catalog.yaml:6: {hdim} gives 032, which C++ would read as octal");
  }

  @Test
  void namesThatWouldClashInCxxAreRefused() {
    assertThat(refusal(over("", "axes: {get: [a]}")))
        .contains("a part of the dispatcher and the axis 'get' would both be kernels_get");
    assertThat(
            refusal(
                Fixtures.catalog(
                    root,
                    Fixtures.SMALL
                        .replace("k_{op}_{type}", "k_op_{op}{_type.none}")
                        .replace("f32: {cxx: float}", "f32: {cxx: float, none: ''}")
                        .replace("cxx: half,", "cxx: half, none: h,"))))
        .contains("the value op=add and the kernel 'add f32' would both be k_op_add");
  }

  @Test
  void whatNothingReadsAndIsLikeNothingGetsAWarning() {
    assertThat(warnings(with("owner: me, tile: 4", "  n: {note: x, file: 'k{hdim}_{tile}.cu'}")))
        .containsExactly("nothing reads the variable 'owner'", "nothing reads the name 'note'");
  }

  @Test
  void aVariableCountsAsReadIfAnyRunWouldReadIt() {
    Fixtures.write(root.resolve("cmake.ftl"), "<#import 'parts/inner.ftl' as inner>");
    Fixtures.write(root.resolve("parts/inner.ftl"), "${vars.headers}");
    String output = "outputs: {o: {when: {_build: cmake}, file: o.txt, template: cmake.ftl}}";
    assertThat(warnings(with("headers: x", output))).isEmpty();
    assertThat(refusal(with("headers: x", ""))).contains("write 'header'");
  }

  @Test
  void roundingCanBeAListOrAnOption() {
    String text = render(with("round_up: hdim", "")).get("kernels_dispatch.cu");
    assertThat(render(with("", "")).get("kernels_dispatch.cu")).isNotEqualTo(text);
    assertThat(render(with("round_up: [hdim]", ""))).containsEntry("kernels_dispatch.cu", text);
    assertThat(render(with("", "").set("round_up=hdim")))
        .containsEntry("kernels_dispatch.cu", text);
    assertThat(refusal(with("", "").set("round_up=hdmi"))).contains("--set round_up: ");
  }

  @Test
  void aMappingsOwnKeysWinOverMergedOnesAndEarlierOverLater() {
    Options options =
        over(
            "",
            """
            axes:
              hdim:
                64: &one {a: one, b: one}
                96: &two {a: two, b: two, c: two}
                128: {a: own, <<: [*one, *two]}
            names: {n: {when: {hdim: 128}, symbol: "{hdim.a}_{hdim.b}_{hdim.c}"}}
            """);
    assertThat(symbols(options)).contains("own_one_two");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "void run<64>(P&) | void run<64>(P&)",
        "void run<64>(P&) | void  run < 64 > (P & params)",
        "void run<64>(const P* p, int) | void ::run<0x40u>(P const* __restrict__, const int n)",
        "void run<true>() | void run<1>(void)",
        "struct S<64> | class S<0100>"
      })
  void twoRowsCannotShareAFunctionWhateverIsSelected(String one, String other) {
    Options options = withLines(one, other);
    for (Options run : List.of(options, options.only("hdim=96"), options.only("hdim=128"))) {
      assertThat(refusal(run)).contains("'64' and '96' instantiate the same function");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "P& | const P&",
        "unsigned | unsigned long",
        "a::B | a::C",
        "V<A, B> | V<A, C>",
        "const A | const B",
        "P* const* | const P**"
      })
  void overloadsAreDifferentFunctions(String one, String other) {
    Options options = withLines("void f<1>(" + one + ")", "void f<1>(" + other + ")");
    assertThat(render(options).get("kernels_extern.h")).contains("f<1>(" + other + ");");
  }

  @Test
  void aClassThatIsLeftOutNeedsItsMembersNamed() {
    String catalog =
        "  c: {line: 'template struct S<{hdim}>'%s}\noutputs: {header: remove, table: remove}";
    assertThat(render(with("", catalog.formatted("")))).containsKey("kernels_hdim_96.cu");
    assertThat(refusal(with("", catalog.formatted("")).only("hdim=64")))
        .contains("'96' is left out, and only a function can have a stub");
    String members = ", declaration: 'template void S<{hdim}>::run()'";
    assertThat(render(with("", catalog.formatted(members)).only("hdim=64")).get("kernels_stubs.cu"))
        .contains("template <>\nvoid S<96>::run() {");
  }

  @Test
  void anExcludedRowGetsNoStubIfItsFunctionIsAnothersOrMayNotExist() {
    for (String line : List.of("template void run<64>(P&)", "template void other<96>(P&)", "")) {
      Options options =
          with(
              "",
              "  n: {when: {hdim: 96}, line: '%s'}\nexclude: {e: {when: {hdim: 96}}}"
                  .formatted(line));
      assertThat(render(options).get("kernels_extern.h")).doesNotContain("template <>");
    }
  }
}
