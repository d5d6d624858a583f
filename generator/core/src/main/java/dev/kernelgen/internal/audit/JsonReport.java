package dev.kernelgen.internal.audit;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.kernelgen.Diagnostic;
import dev.kernelgen.internal.gpu.Driver;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Writes a report for programs. It has one shape, however many catalogs or files it covers. */
final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  static String of(AuditReport report) {
    return Json.document(VERSION, json -> write(report, json));
  }

  private static void write(AuditReport report, JsonGenerator json) throws IOException {
    List<Audit.Subject> subjects = report.audits().stream().map(Audit::subject).toList();
    for (Map.Entry<String, String> fact : subjects.get(0).facts().entrySet()) {
      if (subjects.stream().allMatch(subject -> subject.facts().entrySet().contains(fact))) {
        json.writeStringField(fact.getKey(), fact.getValue());
      }
    }
    Json.strings(
        json,
        "images",
        subjects.stream().flatMap(one -> one.images().stream()).distinct().toList());
    Json.strings(json, "gpus", report.gpus());
    faults(json, "faults", report.faults());
    faults(json, "accepted", report.accepted());
    Json.strings(json, "notes", report.allNotes());
    if (subjects.get(0).isBuilt()) {
      builtFiles(report, json);
    }
    json.writeArrayFieldStart("kernels");
    for (Audit audit : report.audits()) {
      for (Audit.Entry row : audit.rows()) {
        row(json, audit.subject(), row);
      }
    }
    json.writeEndArray();
  }

  private static void builtFiles(AuditReport report, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("unread");
    for (Diagnostic error : report.unread()) {
      json.writeStartObject();
      json.writeStringField("file", error.place());
      json.writeStringField("cause", error.cause());
      json.writeStringField("fix", error.fix());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeObjectFieldStart("sizes");
    sizes(json, "architectures", report.sizes(Audit.Sizes::unpacked));
    sizes(json, "stored", report.sizes(Audit.Sizes::stored));
    sizes(json, "families", report.sizes(Audit.Sizes::families));
    json.writeEndObject();
    json.writeArrayFieldStart("files");
    for (Audit audit : report.audits()) {
      Audit.Sizes sizes = audit.subject().sizes();
      json.writeStartObject();
      json.writeStringField("file", audit.subject().name());
      Json.strings(json, "images", audit.subject().images());
      json.writeNumberField("stored", Audit.Size.total(sizes.stored()));
      json.writeNumberField("unpacked", Audit.Size.total(sizes.unpacked()));
      json.writeNumberField("unused", sizes.unused());
      json.writeObjectFieldStart("drivers");
      for (Map.Entry<Integer, Driver> oldest : audit.drivers().entrySet()) {
        json.writeNumberField(oldest.getKey().toString(), oldest.getValue().branch());
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void faults(JsonGenerator json, String field, List<Audit.Fault> faults)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Audit.Fault fault : faults) {
      json.writeStartObject();
      json.writeStringField("verdict", fault.diagnosis().verdict().toString());
      json.writeStringField("in", fault.in().name());
      Json.strings(json, "gpus", fault.gpus());
      Json.strings(json, "kernels", fault.symbols());
      json.writeStringField("cause", fault.diagnosis().cause());
      json.writeStringField("fix", fault.diagnosis().fix());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void sizes(JsonGenerator json, String field, List<Audit.Size> sizes)
      throws IOException {
    json.writeObjectFieldStart(field);
    for (Audit.Size size : sizes) {
      json.writeNumberField(size.name(), size.bytes());
    }
    json.writeEndObject();
  }

  private static void row(JsonGenerator json, Audit.Subject subject, Audit.Entry row)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("symbol", row.symbol());
    if (!row.parameters().isEmpty()) {
      json.writeStringField("parameters", row.parameters());
    }
    if (!row.mangled().isEmpty()) {
      json.writeStringField("mangled", row.mangled());
    }
    json.writeStringField("in", subject.name());
    json.writeObjectFieldStart("gpus");
    for (Audit.Cell cell : row.cells()) {
      json.writeObjectFieldStart(Integer.toString(cell.gpu()));
      json.writeStringField("status", cell.status().toString());
      json.writeBooleanField("picked", cell.picked());
      json.writeStringField("image", cell.image().map(Image::toString).orElse(null));
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeEndObject();
  }
}
