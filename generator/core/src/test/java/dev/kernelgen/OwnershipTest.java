package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** generate replaces or deletes only what it can show that it wrote. */
class OwnershipTest {
  @TempDir Path directory;

  private Options small() {
    return Fixtures.catalog(directory, Fixtures.SMALL);
  }

  private Path out() {
    return directory.resolve("out");
  }

  private String refusal(Options options) {
    return Fixtures.refusal(() -> Kernelgen.generate(options, out()));
  }

  @Test
  void aMovedDirectoryStillKnowsItsCatalog() throws IOException {
    Kernelgen.generate(small(), out());
    Path moved =
        Files.move(out(), Files.createDirectories(directory.resolve("a/b")).resolve("out"));
    Options other = Fixtures.catalog(directory.resolve("second"), Fixtures.SMALL).set("prefix=j");

    assertThat(Fixtures.refusal(() -> Kernelgen.generate(other, moved)))
        .contains("holds the files of");

    Kernelgen.generate(small().only("op=add"), moved);
    assertThat(Kernelgen.check(small().only("op=add").strict(true), moved).finding()).isFalse();
  }

  @Test
  void aCatalogMayBeMovedAndEditedAtOnce() throws IOException {
    Kernelgen.generate(small(), out());
    Files.delete(directory.resolve("catalog.yaml"));
    Path file =
        Fixtures.write(
            directory.resolve("sub/new.yaml"), Fixtures.SMALL.replace("float", "double"));

    Kernelgen.generate(Options.defaults().catalog(file.toString()), out());

    assertThat(Files.readString(out().resolve("k.cu"))).contains("double");
  }

  @Test
  void withoutItsRecordADirectoryKeepsWhatMayBeAnEdit() throws IOException {
    Kernelgen.generate(small(), out());
    Path record = out().resolve(".kernelgen-record");
    Files.delete(record);
    Kernelgen.generate(small(), out());
    Files.delete(record);
    Path edited = Fixtures.write(out().resolve("k.cu"), "edited");

    assertThat(refusal(small())).containsMatch("k.cu: .kernelgen-record is gone.*--force");
    assertThat(refusal(small().set("prefix=j"))).contains("is gone");
    assertThat(Files.readString(edited)).isEqualTo("edited");

    Kernelgen.generate(small().force(true), out());
    assertThat(Kernelgen.check(small().strict(true), out()).finding()).isFalse();
  }

  @Test
  void theGlueMayChangeItsCatalogButTakesNoOthersDirectory() throws IOException {
    Path list = Files.createDirectory(directory.resolve("out.kernelgen")).resolve("inputs");
    Options second = Fixtures.catalog(directory.resolve("second"), Fixtures.SMALL).set("prefix=j");
    Kernelgen.generate(small(), out());
    assertThat(refusal(second.inputs(list))).contains("holds the files of");

    Kernelgen.generate(small().inputs(list), out());
    Kernelgen.generate(second.inputs(list), out());

    assertThat(Kernelgen.check(second.strict(true), out()).finding()).isFalse();
    Fixtures.write(out().resolve("j.cu"), "edited");
    assertThat(refusal(small().inputs(list))).contains("j.cu: it was edited");
  }

  @Test
  void aUsersFileStaysUntilItIsForced() throws IOException {
    Path mine = Fixtures.write(out().resolve("k.cu"), "mine");

    assertThat(refusal(small())).containsMatch("k.cu: kernelgen didn't write it.*--force");
    assertThat(out().toFile().list()).asList().containsExactly("k.cu");
    assertThat(Files.readString(mine)).isEqualTo("mine");
    assertThat(Kernelgen.check(small(), out()).messages().toString()).contains("generate --force");

    Kernelgen.generate(small().force(true), out());
    assertThat(Kernelgen.check(small(), out()).finding()).isFalse();
  }

  @Test
  void aFileThatHasOurBytesIsOurs() {
    Fixtures.render(small()).forEach((name, text) -> Fixtures.write(out().resolve(name), text));
    Kernelgen.generate(small(), out());

    Kernelgen.generate(small().set("prefix=j"), out());

    assertThat(Files.exists(out().resolve("k.cu"))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"prefix=k", "header=other.cuh", "prefix=j"})
  void anEditedFileIsNeitherReplacedNorDeleted(String change) throws IOException {
    Kernelgen.generate(small(), out());
    Path file = out().resolve("k.cu");
    String edited = Files.readString(file).replace("float", "FLOAT");
    Files.writeString(file, edited);

    assertThat(refusal(small().set(change))).contains("k.cu: it was edited");
    assertThat(Files.readString(file)).isEqualTo(edited);

    Kernelgen.generate(small().set(change).force(true), out());
    assertThat(Kernelgen.check(small().set(change).strict(true), out()).finding()).isFalse();
  }

  @Test
  void aDirectoryThatGitCheckedOutWithCrlfIsStillOurs() throws IOException {
    Kernelgen.generate(small(), out());
    for (String name : out().toFile().list()) {
      Path file = out().resolve(name);
      Files.writeString(file, Files.readString(file).replace("\n", "\r\n"));
    }

    Kernelgen.generate(small().only("op=add"), out());

    assertThat(Kernelgen.check(small().only("op=add"), out()).finding()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLinkIsTheUsersAndIsNeverWrittenThrough(boolean dangling) throws IOException {
    Kernelgen.generate(small(), out());
    Path link = out().resolve("k.cu");
    String text = Files.readString(link);
    Path target = Files.move(link, directory.resolve("kept.cu"));
    Files.createSymbolicLink(link, dangling ? directory.resolve("none") : target);

    assertThat(refusal(small().only("op=add"))).contains("k.cu: it is a link");

    Kernelgen.generate(small().only("op=add").force(true), out());
    assertThat(Files.isSymbolicLink(link)).isFalse();
    assertThat(Files.readString(target)).isEqualTo(text);
    assertThat(Files.exists(directory.resolve("none"))).isFalse();
  }

  @Test
  void aSecondCatalogIsRefusedUntilItIsForced() {
    Options second = Fixtures.catalog(directory.resolve("second"), Fixtures.SMALL).set("prefix=j");
    Kernelgen.generate(small(), out());

    assertThat(refusal(second)).containsMatch("holds the files of '.*catalog.yaml'.*--force");
    assertThat(refusal(Options.defaults())).contains("holds the files of");
    assertThat(Kernelgen.check(small().strict(true), out()).finding()).isFalse();

    Kernelgen.generate(second.force(true), out());
    assertThat(Kernelgen.check(second.strict(true), out()).finding()).isFalse();
    assertThat(refusal(small())).contains("second");
  }

  @Test
  void aBuiltInCatalogGivesWayOnlyToItselfAndToAnExtension() {
    Kernelgen.generate(Options.defaults(), out());
    assertThat(refusal(Options.defaults().catalog("device"))).contains("files of 'symmetric'");
    assertThat(refusal(small())).contains("files of 'symmetric'");

    Options fork = Fixtures.catalog(directory, "version: 2\nextends: symmetric\n");
    for (Options same : List.of(fork.only("type=f32"), Options.defaults().nccl("2.30.7"))) {
      Kernelgen.generate(same, out());
      assertThat(Kernelgen.check(same.strict(true), out()).finding()).isFalse();
    }
  }

  @Test
  void aProjectThatMovesKeepsItsOwner() throws IOException {
    Path first = directory.resolve("first");
    Kernelgen.generate(
        Fixtures.catalog(first, Fixtures.SMALL).inputs(first.resolve("list")),
        first.resolve("out"));
    Path moved = Files.move(first, directory.resolve("moved"));
    Options options = Fixtures.catalog(moved, Fixtures.SMALL).only("op=add");
    Options other = Fixtures.catalog(first, Fixtures.SMALL).set("prefix=j");

    assertThat(Fixtures.refusal(() -> Kernelgen.generate(other, moved.resolve("out"))))
        .contains("holds the files of");
    Kernelgen.generate(options.inputs(moved.resolve("list")), moved.resolve("out"));

    assertThat(Files.readAllLines(moved.resolve("list")))
        .containsExactly(moved.resolve("catalog.yaml").toString());
  }

  @Test
  void aRunThatStopsHalfWayLeavesEveryFileOurs() throws IOException {
    Kernelgen.generate(small(), out());
    // The list is written after the files and before the last manifest, and this device is full.
    assertThat(refusal(small().only("op=add").inputs(Path.of("/dev/full"))))
        .contains("can't write");

    Kernelgen.generate(small().only("op=mul"), out());

    assertThat(Kernelgen.check(small().only("op=mul").strict(true), out()).finding()).isFalse();
  }

  @Test
  void aListIsKnownByTheRecordAndNotByItsLook() throws IOException {
    Path list = directory.resolve("list");
    Path other = Fixtures.write(directory.resolve("other.yaml"), Fixtures.SMALL);
    Kernelgen.generate(small().inputs(list), out());
    String mine = Files.readString(list) + other + "\n";

    for (Path file : List.of(directory.resolve("mine"), list)) {
      Fixtures.write(file, mine);
      assertThat(refusal(small().inputs(file))).contains("is not a list that kernelgen wrote");
      assertThat(Files.readString(file)).isEqualTo(mine);
    }
    Kernelgen.generate(small().inputs(list).force(true), out());
    assertThat(Files.readAllLines(list)).hasSize(1);
  }

  @Test
  void anEarlierReleasesDirectoryVouchesForNoListButItsGlues() throws IOException {
    Kernelgen.generate(small(), out());
    Files.delete(out().resolve(".kernelgen-record"));
    Path manifest = out().resolve(".kernelgen-manifest");
    Files.writeString(manifest, Files.readString(manifest).replace(".kernelgen-record\n", ""));
    Path mine = Fixtures.write(directory.resolve("mine"), "catalog.yaml\n");
    Path glues = Fixtures.write(directory.resolve("out.kernelgen/inputs"), "catalog.yaml\n");

    assertThat(refusal(small().inputs(mine))).contains("is not a list that kernelgen wrote");
    Kernelgen.generate(small().set("prefix=j").inputs(glues), out());

    assertThat(Kernelgen.check(small().set("prefix=j").strict(true), out()).finding()).isFalse();
  }

  @Test
  void forceNeverReplacesAnInput() {
    Options options = small().force(true);
    assertThat(refusal(options.inputs(directory.resolve("catalog.yaml"))))
        .contains("one of this run's inputs");
  }
}
