package dev.kernelgen.internal.audit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.text.Json;
import dev.kernelgen.internal.text.Table;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes an audit for people or for programs. */
public final class AuditReport {
  /** The shapes of a report. */
  public enum Format {
    TABLE,
    JSON
  }

  private static final int JSON_VERSION = 1;

  private AuditReport() {}

  public static String of(Audit audit, Format format) {
    return format == Format.JSON
        ? Json.document(JSON_VERSION, json -> json(audit, json))
        : table(audit);
  }

  public static String summary(Audit audit) {
    return audit.selection().inventory().catalog().origin()
        + ": "
        + Words.count(audit.rows().size(), "kernel")
        + " on "
        + gpus(audit.gpus())
        + ": "
        + (audit.faults().isEmpty() ? "no faults" : Words.count(audit.faults().size(), "fault"));
  }

  /** A fault, naming at most some of its kernels. */
  public static String describe(Audit.Fault fault, int mostSymbols) {
    Audit.Diagnosis diagnosis = fault.diagnosis();
    return verdict(diagnosis.verdict())
        + " on "
        + gpus(fault.gpus())
        + ": "
        + Words.some(fault.symbols(), mostSymbols)
        + "\n  cause: "
        + diagnosis.cause()
        + "\n  fix: "
        + diagnosis.fix();
  }

  private static String table(Audit audit) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(Stream.of("KERNEL"), audit.gpus().stream().map(gpu -> "sm_" + gpu)).toList());
    for (Audit.Row row : audit.rows()) {
      rows.add(
          Stream.concat(
                  Stream.of(row.kernel().symbol()), row.cells().stream().map(AuditReport::cell))
              .toList());
    }
    StringBuilder text = new StringBuilder(Table.of(rows)).append('\n');
    audit.notes().forEach(note -> text.append("note: ").append(note).append('\n'));
    audit
        .faults()
        .forEach(fault -> text.append("\nfault: ").append(describe(fault, 12)).append('\n'));
    return text.toString();
  }

  private static String cell(Audit.Cell cell) {
    return cell.picked() || cell.status() == Status.DROPPED
        ? verdict(cell.status())
        : "never picked";
  }

  private static String verdict(Status status) {
    return Words.spelling(status).replace('-', ' ');
  }

  private static String gpus(List<Integer> gpus) {
    return gpus.stream().map(gpu -> "sm_" + gpu).collect(joining(", "));
  }

  private static void json(Audit audit, JsonGenerator json) throws IOException {
    Inventory inventory = audit.selection().inventory();
    Toolchain toolchain = audit.selection().reach().toolchain();
    json.writeStringField("catalog", inventory.catalog().origin().name());
    json.writeStringField("release", inventory.catalog().origin().release());
    json.writeStringField("build", Words.spelling(inventory.settings().build()));
    json.writeStringField("cuda", toolchain.cuda().toString());
    Json.strings(json, "images", toolchain.images());
    Json.strings(json, "gpus", audit.gpus());
    json.writeArrayFieldStart("faults");
    for (Audit.Fault fault : audit.faults()) {
      json.writeStartObject();
      json.writeStringField("verdict", verdict(fault.diagnosis().verdict()));
      Json.strings(json, "gpus", fault.gpus());
      Json.strings(json, "kernels", fault.symbols());
      json.writeStringField("cause", fault.diagnosis().cause());
      json.writeStringField("fix", fault.diagnosis().fix());
      json.writeEndObject();
    }
    json.writeEndArray();
    Json.strings(json, "notes", audit.notes());
    json.writeArrayFieldStart("kernels");
    for (Audit.Row row : audit.rows()) {
      json(row, json);
    }
    json.writeEndArray();
  }

  private static void json(Audit.Row row, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("symbol", row.kernel().symbol());
    json.writeObjectFieldStart("gpus");
    for (Audit.Cell cell : row.cells()) {
      json.writeObjectFieldStart(Integer.toString(cell.gpu()));
      json.writeStringField("status", verdict(cell.status()));
      json.writeBooleanField("picked", cell.picked());
      json.writeStringField("image", cell.image().map(Image::toString).orElse(null));
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeEndObject();
  }
}
