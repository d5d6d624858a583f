package dev.kernelgen.internal.plan;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.Result;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Json;
import dev.kernelgen.schedule.verify.Conditions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The {@code plan verify} command: verifies plan files, and reports on each. */
public record VerifyCommand(Conditions conditions, Format format) {
  private static final int JSON_VERSION = 1;

  /** How the verdicts are printed. */
  public enum Format {
    TEXT,
    JSON
  }

  /** A file with no verdict does not stop the others. Only one plan is in memory at a time. */
  public Result run(List<Path> files) {
    if (files.isEmpty()) {
      throw Fail.because("there is no plan to verify", "name at least one file");
    }
    Diagnostics diagnostics = new Diagnostics();
    List<Diagnostic> refusals = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    List<Json.Body> entries = new ArrayList<>();
    boolean wrong = false;
    for (Path file : files) {
      try {
        PlanInput input = PlanInput.read(file);
        PlanSummary summary = PlanSummary.of(input, input.report(conditions), conditions);
        summary.diagnostics().forEach(diagnostics::add);
        text.append(summary.text());
        entries.add(summary::writeJson);
        wrong |= !summary.verified();
      } catch (KernelgenException e) {
        refusals.addAll(e.diagnostics());
        entries.add(
            json -> {
              json.writeStringField("file", PlanInput.nameOf(file));
              json.writeStringField("verdict", "none");
              json.writeStringField("reason", e.getMessage());
            });
      }
    }
    Result result =
        diagnostics.result(format == Format.JSON ? document(entries) : text.toString(), wrong);
    if (!refusals.isEmpty()) {
      throw KernelgenException.after(result, refusals);
    }
    return result;
  }

  private String document(List<Json.Body> entries) {
    return Json.document(
        JSON_VERSION,
        json -> {
          json.writeNumberField("launches", conditions.launchesToVerify());
          json.writeArrayFieldStart("plans");
          for (Json.Body entry : entries) {
            json.writeStartObject();
            entry.write(json);
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }
}
