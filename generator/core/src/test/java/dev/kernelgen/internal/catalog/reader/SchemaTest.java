package dev.kernelgen.internal.catalog.reader;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Sets;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.kernelgen.Fixtures;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the JSON Schema and the reference page in step with the reader. */
class SchemaTest {
  private static final String TEXT = Io.resource("templates/catalog.schema.json");
  private static final JsonSchema SCHEMA =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(TEXT);

  private static List<String> keys(JsonNode schema) {
    List<String> keys = new ArrayList<>();
    schema.get("properties").fieldNames().forEachRemaining(keys::add);
    return keys;
  }

  @Test
  void hasTheReadersKeys() throws IOException {
    JsonNode root = new ObjectMapper().readTree(TEXT);
    assertThat(keys(root)).containsExactlyElementsIn(CatalogReader.SECTIONS);
    assertThat(keys(root.at("/properties/packing")))
        .containsExactlyElementsIn(CostsReader.PACKING_KEYS);
    RulesReader.KEYS.forEach(
        (section, keys) ->
            assertThat(keys(root.at("/properties/" + section + "/additionalProperties/anyOf/1")))
                .containsExactlyElementsIn(
                    Stream.concat(Stream.of("when", "unless"), keys.stream()).toList()));
  }

  @Test
  void acceptsEveryCatalogThatWeShip() throws IOException {
    try (Stream<Path> files =
        Stream.concat(
            Files.walk(Fixtures.ROOT.resolve("templates")),
            Files.walk(Fixtures.ROOT.resolve("src/starter")))) {
      List<Path> catalogs =
          files
              .filter(file -> file.toString().endsWith(".yaml") && !file.endsWith("catalogs.yaml"))
              .toList();
      assertThat(catalogs.size()).isGreaterThan(15);
      for (Path catalog : catalogs) {
        assertWithMessage("%s", catalog)
            .that(SCHEMA.validate(Files.readString(catalog), InputFormat.YAML))
            .isEmpty();
      }
    }
  }

  /** Each case is a catalog that both accept, and one change that makes it wrong. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      value = {
        "version: 1 => version: 99",
        "vars: {a: b} => colour: red",
        "vars: {a: b} => vars: [a, b]",
        "requires: {r: {cuda: \"12.0\"}} => requires: {r: {cudda: \"12.0\"}}",
        "axes: {algo: [Other]} => axes: {algo: Other}",
        "kernels: {copies: {coll: AllGather, algo: LL}} => kernels: {copies: 3}",
        "packing: {max-seconds: 90} => packing: {max-minutes: 90}",
        "costs: {c: {seconds: 2}} => costs: {c: {seconds: [2]}}",
      })
  void rejectsWhatTheReaderDoes(String right, String wrong, @TempDir Path directory) {
    String base = "extends: symmetric\n";
    assertThat(SCHEMA.validate(base + right, InputFormat.YAML)).isEmpty();
    assertThat(Fixtures.symbols(Fixtures.catalog(directory, base + right))).isNotEmpty();

    assertThat(SCHEMA.validate(base + wrong, InputFormat.YAML)).isNotEmpty();
    assertThat(Fixtures.refusal(Fixtures.catalog(directory, base + wrong)))
        .contains("catalog.yaml:2: ");
  }

  /** A key counts only where a reader would look it up: in its own heading or table row. */
  @Test
  void theReferencePageNamesEveryKey() {
    String page = Io.read(Fixtures.ROOT.resolve("docs/catalogs.md"));
    Map<String, List<String>> rules = table(page, "Section | Fields");
    RulesReader.KEYS.forEach(
        (section, keys) ->
            assertWithMessage(section).that(rules.get(section)).containsExactlyElementsIn(keys));
    assertThat(table(page, "`packing` field").keySet())
        .containsExactlyElementsIn(CostsReader.PACKING_KEYS);
    assertThat(Sets.union(rules.keySet(), table(page, "Section | Holds").keySet()))
        .containsExactlyElementsIn(CatalogReader.SECTIONS);
  }

  /** For each key in a table's first column, the keys in its second. */
  private static Map<String, List<String>> table(String page, String heading) {
    Map<String, List<String>> table = new HashMap<>();
    page.lines()
        .dropWhile(line -> !line.startsWith("| " + heading))
        .takeWhile(line -> line.startsWith("|"))
        .skip(2)
        .map(line -> line.split("\\|", -1))
        .forEach(cells -> code(cells[1]).forEach(key -> table.put(key, code(cells[2]))));
    return table;
  }

  private static List<String> code(String cell) {
    return Pattern.compile("`([^`]+)`").matcher(cell).results().map(key -> key.group(1)).toList();
  }
}
