package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No command destroys a file that is the user's, or overlooks one. */
class UserFilesTest {
  @TempDir Path directory;

  private Options small() {
    return Fixtures.catalog(directory, Fixtures.SMALL);
  }

  private Path out() {
    return directory.resolve("out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "my notes\n",
        "main.cu\n",
        "CATALOG\nCATALOG\n",
        "ci/deploy.yml\n",
        "DIR/deploy.yml\n",
        "CATALOG\nthesis.tex\n",
        "CATALOG\nDIR/main.cu\n",
        "see: other.yaml\n",
        "op=add\n",
        "kernelgen generate out --catalog CATALOG\n",
        "cat other.yaml\n",
        "*.yaml\n",
        "\n\n"
      })
  void inputsNeverReplacesAFileOfTheUsers(String text) throws IOException {
    Fixtures.write(directory.resolve("main.cu"), "int main() {}");
    Fixtures.write(directory.resolve("deploy.yml"), "jobs: {}");
    String content =
        text.replace("CATALOG", directory.resolve("catalog.yaml").toString())
            .replace("DIR", directory.toString());
    Path file = Fixtures.write(directory.resolve("mine"), content);

    assertThat(Fixtures.refusal(() -> Kernelgen.generate(small().inputs(file), out())))
        .contains("is not a list that kernelgen wrote");
    assertThat(Files.readString(file)).isEqualTo(content);
    assertThat(Files.exists(out())).isFalse();
  }

  @Test
  void inputsNeverReplacesAnInputOrAnOutput() throws IOException {
    Options options = small();
    Path link =
        Files.createSymbolicLink(directory.resolve("link"), directory.resolve("catalog.yaml"));
    Map.of(
            directory.resolve("catalog.yaml"),
            "this run's inputs",
            link,
            "this run's inputs",
            out().resolve("rules.mk"),
            "this run's outputs",
            out(),
            "is a directory",
            directory.resolve("none/list"),
            "there is no directory")
        .forEach(
            (file, cause) ->
                assertThat(Fixtures.refusal(() -> Kernelgen.generate(options.inputs(file), out())))
                    .contains(cause));
    assertThat(Files.readString(link)).isEqualTo(Fixtures.SMALL);
    assertThat(Files.exists(out())).isFalse();
  }

  @Test
  void inputsReplacesItsOwnListWhateverChanged() throws IOException {
    Path list = directory.resolve("list");
    Path only = Fixtures.write(directory.resolve("only"), "op=add");
    Kernelgen.generate(small().onlyFile(only).inputs(list), out());
    Kernelgen.generate(small(), out());
    Path other = Files.move(directory.resolve("catalog.yaml"), directory.resolve("other.yaml"));

    Kernelgen.generate(Options.defaults().catalog(other.toString()).inputs(list), out());

    assertThat(Files.readAllLines(list)).containsExactly(other.toString());
  }

  @Test
  void anEarlierOutputThatIsNowAnInputStays() throws IOException {
    Path template = Fixtures.write(directory.resolve("first.ftl"), "text");
    Kernelgen.generate(
        Fixtures.catalog(
            directory, Fixtures.SMALL + "outputs: {a: {copy: " + template.getFileName() + "}}"),
        out());
    Options next =
        Fixtures.catalog(
            directory, Fixtures.SMALL + "outputs: {a: {file: a.h, template: out/first.ftl}}");

    assertThat(Fixtures.refusal(() -> Kernelgen.generate(next, out())))
        .containsMatch("can't delete .*first.ftl: it is one of this run's inputs");
    assertThat(Files.readString(out().resolve("first.ftl"))).isEqualTo("text");
  }

  @Test
  void checkNamesWhatTheCatalogDoesNotMake() {
    Kernelgen.generate(small(), out());
    Kernelgen.generate(small(), out().resolve("another-catalog"));
    assertThat(Kernelgen.check(small().strict(true), out()).finding()).isFalse();
    Fixtures.write(out().resolve("extra.cu"), "");
    Fixtures.write(out().resolve("below/more.cu"), "");

    Result lenient = Kernelgen.check(small(), out());

    assertThat(lenient.finding()).isFalse();
    assertThat(lenient.diagnostics().get(0).severity()).isEqualTo(Diagnostic.Severity.WARNING);
    assertThat(lenient.diagnostics().get(0).cause()).endsWith("below/more.cu, extra.cu");
    assertThat(Kernelgen.check(small().strict(true), out()).finding()).isTrue();
  }
}
