package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Catalogs as people really write them, right and wrong. */
class BadCatalogTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "requirs: {} => catalog.yaml:12: unknown key 'requirs'; nearest: requires",
        "requires: {r: {when: {type: f61}, arch: 80}} => catalog.yaml:12: unknown type 'f61'; valid: ",
        "requires: {r: {when: {typ: f16}, arch: 80}} => unknown axis 'typ'; valid: type, op",
        "requires: {r: {when: {type: +smal}, arch: 80}} => valid: +small",
        "requires: {r: {when: {tag: none}, arch: 80}} => unknown tag 'none'",
        "requires: {r: {when: {tag: []}, arch: 80}} => 'tag' lists nothing",
        "requires: {r: {when: {os: mac}, arch: 80}} => unknown os 'mac'",
        "requires: {r: {when: {type: f16}, unless: {type: +small}, arch: 80}} => :12: the rule 'r' matches no kernel",
        "requires: {r: {when: , arch: 80}} => :12: this condition is empty",
        "requires: {r: {arch: 900}} => '900' is not an SM architecture",
        "requires: {r: {cuda: 12070}} => '12070' is not a CUDA version",
        "requires: {r: {when: {type: f16}}} => this needs 'cuda' or 'arch'",
        "requires: {r: {sms: 100a}, s: {sms: 120a}} => share none",
        "requires: {r: {when: {type: !small }, arch: 80}} => as a type tag",
        "requires: {r: remove} => there is no 'r' to remove",
        "vars: {} => :12: 'vars' is given twice",
        "costs: {c: {seconds: 1e3}} => is not a number",
        "aliases: {a: {to: {type: f64}}} => to 'add f64', which is no kernel",
        "aliases: {a: {when: {op: add}, to: {op: mul}}, b: {when: {op: mul}, to: {op: add}}} => leads further",
        "`  more: {symbol: \"k_{op}\"}` => :9: two kernels have the symbol k_add",
        "`  more: {symbol: \"k-{op}{type}\"}` => :12: 'k-addf32' can't be a C++ symbol",
        "`  more: {symbol: {op}}` => quote text that starts with {",
        "`  more: {call: \"{type.cx}\"}` => has no spelling 'cx'",
        "`  more: {call: \"{_tpye}\"}` => {_tpye} is no axis, name or variable",
        "`  more: {a: \"{b}\", b: \"{a}\"}` => is made from itself",
        "`  more: {type: f16, file: a.cu}` => put it under 'when'",
        "`  more: {file: ../up.cu}` => :12: '../up.cu' can't be a file name",
        "`  more: {file: /tmp/root.cu}` => can't be a file name",
        "`  more: {file: \"$(shell id).cu\"}` => can't be a file name",
        "`  more: {file: RULES.mk}` => two files are named",
        "outputs: {header: {file: .kernelgen-manifest}} => can't be a file name",
        "outputs: {more: {file: a.h, template: none.ftl}} => none.ftl: no such file",
        "`\tx: y` => catalog.yaml:12: not valid YAML",
        "costs:\u00a0{c: {seconds: 1}} => no-break spaces",
        "--- {a: b} => a second YAML document",
      })
  void namesTheLineAndTheCause(String line, String message) {
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, Fixtures.SMALL + line + "\n")))
        .contains(message);
  }

  @Test
  void reportsAllErrorsAtOnce() {
    String errors =
        Fixtures.refusal(
            Fixtures.catalog(
                directory,
                Fixtures.SMALL
                    + """
          more: {file: ../up.cu}
        colour: red
        requires:
          a: {when: {type: f64}, arch: 80}
          b: {when: {op: add}, unless: {op: all}, arch: 80}
        """));
    assertThat(
            errors.lines().map(line -> line.replaceAll(".*catalog.yaml:(\\d+):.*", "$1")).toList())
        .containsExactly("12", "13", "15", "16")
        .inOrder();
  }

  @Test
  void scalarsStayAsTyped() {
    SortedMap<String, String> files =
        Fixtures.render(
            Fixtures.catalog(
                directory,
                Fixtures.SMALL.replace("[add, mul]", "[no, null, 010, 1e3]")
                    + "requires: {r: {cuda: 12.10}}"));
    assertThat(files.get("k_dispatch.h"))
        .contains("k_op_no,\n  k_op_null,\n  k_op_010,\n  k_op_1e3,");
    assertThat(files.get("k.cu")).contains("CUDART_VERSION >= 12100");
  }

  @Test
  void readsWhatWindowsSaves() {
    assertThat(
            Fixtures.render(
                Fixtures.catalog(directory, "\uFEFF" + Fixtures.SMALL.replace("\n", " \r\n\r\n"))))
        .isEqualTo(Fixtures.render(Fixtures.catalog(directory, Fixtures.SMALL)));
  }

  @Test
  void refusesACycleAndALaterVersion() {
    Fixtures.write(directory.resolve("other.yaml"), "extends: ./catalog.yaml");
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, "extends: other.yaml")))
        .contains("other.yaml:1: a cycle of catalogs");
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, "version: 3")))
        .contains("catalog.yaml:1: this kernelgen reads catalogs of version 1 and 2");
  }

  @Test
  void keepsItsLimits() {
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, "a: " + "[".repeat(100_000))))
        .contains("nested deeper than the limit");
    StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 28; i++) {
      laughs.append("a" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n");
    }
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, laughs.toString())))
        .contains("what aliases repeat");
    String values = IntStream.range(0, 100).mapToObj(i -> "v" + i).collect(joining(", ", "[", "]"));
    assertThat(
            Fixtures.refusal(
                Fixtures.catalog(
                    directory,
                    "extends: generic\naxes: {a: &v "
                        + values
                        + ", b: *v, c: *v}\nkernels: {k: {a: all, b: all, c: all}}")))
        .contains("past the limit of 250000 kernels");
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, " ".repeat(17 << 20))))
        .contains("limit of 16 MiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "${unit.nothing} => bad.ftl:2: template error: The following has evaluated to null or missing: ==> unit.nothing",
        "<#if> => bad.ftl:2: template error",
        "${'freemarker.template.utility.Execute'?new()('true')} => not allowed",
        "${'freemarker.template.utility.ObjectConstructor'?new()('java.io.File', 'x')} => not allowed",
        "${unit?api.getClass()} => template error",
        "${unit.class.name} => template error",
        "${.locale_object.class.name} => template error",
        "<#include '../secret.txt'> => template error",
        "<#include 'DIR/secret.txt'> => template error",
        "<#macro m><@m/></#macro><@m/> => without end",
      })
  void templatesFailWithTheirLineAndReachNothing(String template, String message) {
    Fixtures.write(directory.resolve("secret.txt"), "secret");
    Fixtures.write(
        directory.resolve("own/bad.ftl"),
        "first line\n" + template.replace("DIR", directory.toString()));
    assertThat(
            Fixtures.refusal(
                Fixtures.catalog(directory, Fixtures.SMALL + "templates: {unit: own/bad.ftl}")))
        .contains(message);
  }

  @Test
  void anEmptyCallPassesNeitherGenerateNorAudit() {
    Options options = Fixtures.catalog(directory, Fixtures.SMALL + "  more: {call: }").arch("90");
    assertThat(Fixtures.refusal(options)).contains("'add f32' has no call");
    assertThat(Fixtures.refusal(() -> Kernelgen.audit(options, "table"))).contains("has no call");
  }

  @Test
  void refusesAMisspelledName() {
    Options options =
        Fixtures.catalog(
            directory, Fixtures.SMALL + "  more: {when: {type: f16}, cal: other(out)}");
    assertThat(Fixtures.refusal(options))
        .contains("catalog.yaml:12: nothing reads the name 'cal'; write 'call'");
  }

  @Test
  void neverReplacesItsOwnInput() {
    Options options =
        Fixtures.catalog(directory, Fixtures.SMALL + "outputs: {header: {file: catalog.yaml}}");
    assertThat(Fixtures.refusal(() -> Kernelgen.generate(options, directory)))
        .contains("is one of this run's inputs");
  }

  @Test
  void messagesStayTextInCxx() {
    Options options =
        Fixtures.catalog(
                directory,
                Fixtures.SMALL
                    + "exclude: {e: {when: {op: mul}, launchable: yes, why: \"a \\\"quote\\\"\\nand \\\\\"}}")
            .layout("packed");
    assertThat(Fixtures.render(options).get("k_dispatch.cu"))
        .contains("a \\\"quote\\\"\\nand \\\\;");
  }
}
