package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What measure does to its costs file and its work directory, with a stand-in for the compiler. */
class MeasureFilesTest {
  private static final String TWO = "op=add";

  /** Fails on the unit of two kernels, which comes after the single ones, while a file exists. */
  private static final String COMPILER = "case \"$*\" in *x2.cu*) [ ! -e \"$1\" ];; esac";

  @TempDir Path directory;
  private final List<String> progress = new ArrayList<>();

  private Path costs() {
    return directory.resolve("costs.yaml");
  }

  private Options small() {
    return Fixtures.catalog(directory, Fixtures.SMALL).only(TWO);
  }

  private Result measure(Options options, Path file) {
    progress.clear();
    Path script = Fixtures.write(directory.resolve("compiler.sh"), COMPILER);
    List<String> command = List.of("sh", script.toString(), directory + "/broken");
    return Kernelgen.measure(options, file, command, 0, progress::add);
  }

  @Test
  void aCatalogWithPastedCostsIsRefused() throws IOException {
    measure(small(), costs());
    String pasted = Fixtures.SMALL + Files.readString(costs()).replace("version: 1\n", "");
    Path catalog = Fixtures.write(directory.resolve("pasted.yaml"), pasted);
    Path link = Files.createSymbolicLink(directory.resolve("link.yaml"), catalog);
    Options own = Options.defaults().catalog(catalog.toString());

    assertThat(Fixtures.refusal(() -> measure(own, catalog))).contains("is a catalog");
    assertThat(Fixtures.refusal(() -> measure(own, link))).contains("is a catalog");
    assertThat(Fixtures.refusal(() -> measure(small(), catalog))).contains("is a catalog");
    assertThat(Files.readString(catalog)).isEqualTo(pasted);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void measuringAgainReplacesOnlyThatArchitecture(String lineEnd) throws IOException {
    String before =
        """
        # Written by 'kernelgen measure'.
        version: 1
        measured:
           architectures:
              # On the big machine.
              80: {unit-seconds: 5.12345, kernel-seconds: 10, unit-megabytes: 300, megabytes-per-second: 10}
        """;
    String replaced =
        """
              'sm_90':
                 unit-seconds: 777 # seems high
                 kernel-seconds: 1
                 unit-megabytes: 1
                 megabytes-per-second: 1
        """;
    String after =
        """
           together: {host-seconds: 3}

        # Ours.
        packing: {max-seconds: 50}
        """;
    Path real = directory.resolve("real.yaml");
    Fixtures.write(real, (before + replaced + after).replace("\n", lineEnd));
    Files.createSymbolicLink(costs(), real);
    Options using =
        Fixtures.catalog(directory, Fixtures.SMALL.replace("generic", "[generic, costs.yaml]"))
            .only(TWO);

    measure(using.arch("90"), costs());
    Result last = measure(using.arch("100"), costs());

    String text = Files.readString(real);
    assertThat(text)
        .startsWith((before + "      # seems high\n      90:\n").replace("\n", lineEnd));
    assertThat(text).endsWith(after.replace("\n", lineEnd));
    assertThat(text).doesNotContain("777");
    assertThat(Fixtures.arrange(using).catalog().measured().orElseThrow().architectures().keySet())
        .containsExactly("80", "90", "100");
    assertThat(Files.isSymbolicLink(costs())).isTrue();
    assertThat(last.messages().toString()).doesNotContain("extends");
  }

  @Test
  void aFileThatCantBeUpdatedIsRefusedBeforeAnyCompile() {
    Fixtures.write(costs(), "# Written by 'kernelgen measure'\nmeasured: {architectures: {}}\n");

    assertThat(Fixtures.refusal(() -> measure(small(), costs()))).contains("costs.yaml:2: ");
    assertThat(progress).isEmpty();
  }

  @Test
  void strangersFilesInTheWorkDirectoryStay() throws IOException {
    Path work = directory.resolve("costs.yaml.measuring");
    Fixtures.write(work.resolve("notes/today.txt"), "mine");
    Path clash = Fixtures.write(work.resolve("k_dispatch.h"), "mine");
    assertThat(Fixtures.refusal(() -> measure(small(), costs()))).contains("didn't write it");
    Files.move(clash, work.resolve("mine.o"));

    measure(small(), costs());

    assertThat(work.toFile().list()).asList().containsExactly("notes", "mine.o");
    assertThat(Files.readString(work.resolve("notes/today.txt"))).isEqualTo("mine");
  }

  @ParameterizedTest
  @CsvSource({"k.cuh, false", "detail/deep.h, false", "unread.h, true"})
  void aResumedRunStartsAgainIfAHeaderChanged(String edited, boolean resumes) throws IOException {
    Fixtures.write(directory.resolve("k.cuh"), "#include \"detail/deep.h\"\n");
    Fixtures.write(directory.resolve("detail/deep.h"), "#include \"../k.cuh\"\n");
    Path broken = Fixtures.write(directory.resolve("broken"), "");
    assertThat(Fixtures.refusal(() -> measure(small(), costs()))).contains("can't compile");
    Files.delete(broken);
    Fixtures.write(directory.resolve(edited), "// edited\n");

    measure(small(), costs());

    assertThat(progress.stream().filter(line -> line.contains("(from the earlier run)")).count())
        .isEqualTo(resumes ? 2 : 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {" [instantiate, base.yaml] # two", "\n- instantiate\n- base.yaml"})
  void itsAdviceKeepsTheCatalogsOwnBases(String bases) {
    Path project = directory.resolve("project");
    Fixtures.write(project.resolve("base.yaml"), "vars: {header: k.cuh}\n");
    String rest =
        """
        axes: {n: [1, 2]}
        kernels: {every: {n: all}}
        names: {default: {line: "template void run<{n}>(int*);"}}
        """;
    Options options = Fixtures.catalog(project, "version: 2\nextends:" + bases + "\n" + rest);
    String advised = "extends: [instantiate, base.yaml, ../costs.yaml]";

    assertThat(measure(options, costs()).messages().toString()).contains(advised);

    Options following = Fixtures.catalog(project, "version: 2\n" + advised + "\n" + rest);
    assertThat(Fixtures.arrange(following).catalog().measured()).isPresent();
  }
}
