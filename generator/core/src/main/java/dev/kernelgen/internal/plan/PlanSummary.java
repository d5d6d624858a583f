package dev.kernelgen.internal.plan;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.kernelgen.Diagnostic;
import dev.kernelgen.internal.text.Words;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Counts;
import dev.kernelgen.schedule.verify.Counts.Load;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Report;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@code plan verify} says about one plan, as text or as JSON. It does not keep the plan.
 *
 * @param resultChecked false for a collective whose right result is unknown
 * @param located the faults, then the warnings, each with its file and line, for the JSON
 * @param faults the faults alone, for the text
 * @param diagnostics the notes and warnings, which go to standard error
 */
record PlanSummary(
    String file,
    String collective,
    boolean resultChecked,
    int ranks,
    long operations,
    Conditions conditions,
    Report report,
    List<Located> located,
    List<Diagnostic> faults,
    List<Diagnostic> diagnostics) {
  private static final int DECIMALS = 4;

  record Located(String place, Finding finding) {}

  static PlanSummary of(PlanInput input, Report report, Conditions conditions) {
    Schedule schedule = input.plan().schedule();
    boolean known = schedule.collective() != Collective.OTHER;
    List<Diagnostic> diagnostics = new ArrayList<>(input.warnings(report.verdict()));
    if (!known) {
      diagnostics.add(
          note(
              input.locateField("collective"),
              "the result is not checked, because '"
                  + input.collective()
                  + "' is not allreduce, allgather, reducescatter or alltoall"));
    }
    if (schedule.ranks().stream()
        .flatMap(rank -> rank.remoteBuffers().stream())
        .anyMatch(buffer -> buffer.via() == ChannelType.SWITCH)) {
      diagnostics.add(
          note(
              input.name(),
              "switch channels need NVLS and sm_90 or later; on an older GPU their operations do nothing"));
    }
    List<Located> located = new ArrayList<>();
    for (List<Finding> findings : List.of(report.verdict().faults(), report.verdict().warnings())) {
      findings.forEach(finding -> located.add(new Located(input.locate(finding), finding)));
    }
    return new PlanSummary(
        input.name(),
        input.collective(),
        known,
        schedule.ranks().size(),
        schedule.operations(),
        conditions,
        report,
        located,
        input.faults(report.verdict()),
        diagnostics);
  }

  private static Diagnostic note(String place, String fact) {
    return new Diagnostic(Diagnostic.Severity.NOTE, place, fact, "");
  }

  boolean verified() {
    return report.verdict().verified();
  }

  String text() {
    StringBuilder text = new StringBuilder();
    faults.forEach(fault -> text.append(fault).append('\n'));
    if (report.counts().isPresent()) {
      Counts counts = report.counts().get();
      text.append(
              file
                  + ": verified: "
                  + collective
                  + ", "
                  + Words.count(ranks, "rank")
                  + ", "
                  + Words.count(operations, "operation"))
          .append(conditions.endless() ? "" : ", " + launches())
          .append(resultChecked ? "" : "; the result is not checked")
          .append("\n  longest path: " + Words.count(counts.steps(), "step"))
          .append(
              resultChecked
                  ? " (lower bound: "
                      + fewestSteps()
                      + ", or "
                      + Counts.fewestStepsInPairs(ranks)
                      + " with one peer at a time)\n"
                  : "\n")
          .append(line("rank", counts.rankLink()));
      counts.nodeLink().ifPresent(load -> text.append(line("node", load)));
    }
    return text.toString();
  }

  private String launches() {
    return conditions.launches() + (conditions.launches() == 1 ? " launch" : " launches");
  }

  private int fewestSteps() {
    return Math.min(1, ranks - 1);
  }

  private static String line(String site, Load load) {
    String bound =
        load.lowerBound().isPresent()
            ? " (lower bound: " + decimal(load.lowerBound().getAsDouble()) + ")"
            : "";
    return "  busiest link of a "
        + site
        + ": "
        + decimal(load.bytesPerByte())
        + (load.bytesPerByte() == 1 ? " byte" : " bytes")
        + " for each byte of the message"
        + bound
        + "\n";
  }

  private static String decimal(double value) {
    return BigDecimal.valueOf(value)
        .setScale(DECIMALS, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }

  void writeJson(JsonGenerator json) throws IOException {
    json.writeStringField("file", file);
    json.writeStringField("verdict", verified() ? "verified" : "wrong");
    json.writeStringField("collective", collective);
    json.writeBooleanField("resultChecked", resultChecked);
    json.writeNumberField("ranks", ranks);
    json.writeNumberField("operations", operations);
    writeFindings(json, "faults", false);
    json.writeNumberField("faultsLeftOut", report.verdict().faultsLeftOut());
    writeFindings(json, "warnings", true);
    if (report.counts().isPresent()) {
      Counts counts = report.counts().get();
      json.writeObjectFieldStart("longestPath");
      json.writeNumberField("steps", counts.steps());
      if (resultChecked) {
        json.writeNumberField("lowerBound", fewestSteps());
        json.writeNumberField("lowerBoundInPairs", Counts.fewestStepsInPairs(ranks));
      }
      json.writeEndObject();
      writeLoad(json, "rankLink", counts.rankLink());
      if (counts.nodeLink().isPresent()) {
        writeLoad(json, "nodeLink", counts.nodeLink().get());
      }
    }
  }

  private void writeFindings(JsonGenerator json, String field, boolean warnings)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Located entry : located) {
      Finding finding = entry.finding();
      if ((finding.kind() == Finding.Kind.WARNING) == warnings) {
        json.writeStartObject();
        json.writeStringField("kind", Words.spelling(finding.kind()));
        json.writeStringField("place", entry.place());
        json.writeStringField("message", finding.message());
        json.writeArrayFieldStart("operations");
        for (Place place : finding.places()) {
          json.writeStartObject();
          json.writeNumberField("rank", place.rank());
          json.writeNumberField("block", place.block());
          json.writeStringField("position", place.position());
          json.writeStringField("name", place.kind().toString());
          json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
      }
    }
    json.writeEndArray();
  }

  private static void writeLoad(JsonGenerator json, String field, Load load) throws IOException {
    json.writeObjectFieldStart(field);
    json.writeFieldName("bytesPerByte");
    json.writeNumber(decimal(load.bytesPerByte()));
    if (load.lowerBound().isPresent()) {
      json.writeFieldName("lowerBound");
      json.writeNumber(decimal(load.lowerBound().getAsDouble()));
    }
    json.writeEndObject();
  }
}
