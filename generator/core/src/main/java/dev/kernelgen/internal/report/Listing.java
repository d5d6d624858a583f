package dev.kernelgen.internal.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.catalog.reader.BuiltIns;
import dev.kernelgen.internal.kernel.Compilation;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.render.GeneratedSource;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.text.Json;
import dev.kernelgen.internal.text.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists the kernels that an arrangement keeps. */
public final class Listing {
  /** The shapes of a list. */
  public enum Format {
    TABLE,
    NAMES,
    FILES,
    JSON,
    SOURCES
  }

  private static final int JSON_VERSION = 1;

  private Listing() {}

  public static String of(Arrangement arrangement, Format format) {
    return switch (format) {
      case TABLE -> table(arrangement);
      case NAMES ->
          lines(
              arrangement.outcomes().built().stream()
                  .flatMap(kernel -> symbols(arrangement.outcomes(), kernel)));
      case FILES -> lines(Renderer.render(arrangement).files().keySet().stream());
      case SOURCES -> Json.document(JSON_VERSION, json -> sources(arrangement, json));
      case JSON -> Json.document(JSON_VERSION, json -> json(arrangement, json));
    };
  }

  /** The built-in catalogs and their releases. */
  public static String builtIns() {
    List<List<String>> rows = new ArrayList<>();
    for (BuiltIns.Entry entry : BuiltIns.all().values()) {
      rows.add(List.of(entry.name(), entry.description()));
      if (!entry.releases().isEmpty()) {
        rows.add(List.of("", "releases: " + String.join(" ", entry.releases().keySet())));
      }
    }
    return Table.of(rows);
  }

  private static Stream<String> symbols(Outcomes outcomes, Row kernel) {
    return outcomes.hasOwnLauncher(kernel)
        ? Stream.of(kernel.symbol(), kernel.name(Row.LAUNCHER))
        : Stream.of(kernel.symbol());
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(joining());
  }

  private static String table(Arrangement arrangement) {
    Map<Integer, String> files = arrangement.files();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("SYMBOL", "FILE", "NEEDS"));
    for (Row kernel : arrangement.outcomes().built()) {
      symbols(arrangement.outcomes(), kernel)
          .forEach(
              symbol ->
                  rows.add(
                      List.of(
                          symbol,
                          requireNonNull(files.get(kernel.index())),
                          kernel.guard().toString())));
    }
    return Table.of(rows);
  }

  /** The files that a build compiles, and how. */
  private static void sources(Arrangement arrangement, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("sources");
    for (GeneratedSource source : Renderer.render(arrangement).sources()) {
      json.writeStartObject();
      json.writeStringField("file", source.file());
      compilation(source.compilation(arrangement.outcomes().coverage()), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void compilation(Compilation compilation, JsonGenerator json) throws IOException {
    Json.strings(json, "gencode", compilation.gencode());
    Json.strings(json, "flags", compilation.flags());
  }

  private static void json(Arrangement arrangement, JsonGenerator json) throws IOException {
    json.writeStringField("catalog", arrangement.catalog().origin().name());
    json.writeStringField("release", arrangement.catalog().origin().release());
    Map<Integer, String> files = arrangement.files();
    json.writeArrayFieldStart("kernels");
    for (Row kernel : arrangement.outcomes().built()) {
      json.writeStartObject();
      json.writeStringField("symbol", kernel.symbol());
      if (arrangement.outcomes().hasOwnLauncher(kernel)) {
        json.writeStringField("launcher", kernel.name(Row.LAUNCHER));
      }
      json.writeStringField("file", files.get(kernel.index()));
      json.writeObjectFieldStart("values");
      for (String axis : arrangement.catalog().axes().keySet()) {
        AxisValue value = kernel.point().values().get(axis);
        if (value != null) {
          json.writeStringField(axis, value.name());
        }
      }
      json.writeEndObject();
      json.writeNumberField("cudart", kernel.guard().cuda().code());
      json.writeNumberField("arch", kernel.guard().sm());
      if (kernel.guard().range().hasEnd()) {
        json.writeNumberField("lastArch", kernel.guard().range().last());
      }
      Json.strings(json, "sms", kernel.guard().sms());
      Json.strings(json, "guards", kernel.guard().expressions());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeBooleanField("measured", arrangement.costs().areMeasured());
    json.writeArrayFieldStart("units");
    for (Unit unit : arrangement.units()) {
      if (!unit.kernels().isEmpty()) {
        json.writeStartObject();
        json.writeStringField("file", unit.file());
        json.writeNumberField("kernels", unit.kernels().size());
        compilation(arrangement.outcomes().coverage().compilation(unit.sample()), json);
        json.writeNumberField("seconds", Math.round(10 * unit.seconds()) / 10.0);
        if (arrangement.costs().knowMemory()) {
          json.writeNumberField(
              "megabytes", Math.round(arrangement.costs().megabytes(unit.kernels())));
        }
        json.writeEndObject();
      }
    }
    json.writeEndArray();
  }
}
