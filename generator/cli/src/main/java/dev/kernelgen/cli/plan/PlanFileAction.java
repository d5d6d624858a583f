package dev.kernelgen.cli.plan;

import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.mscclpp.PlanFile;
import dev.kernelgen.schedule.mscclpp.PlanReader;
import dev.kernelgen.schedule.verify.Finding;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import picocli.CommandLine.Parameters;

/** A command that takes one plan file. */
abstract class PlanFileAction extends PlanAction {
  @Parameters(
      paramLabel = "FILE",
      description = "An MSCCL++ v0.10.0 plan, or - for standard input.")
  String file;

  abstract boolean run(PlanFile plan);

  @Override
  boolean run() throws IOException {
    if (new File(file).length() > PlanReader.MAX_BYTES) {
      throw new PlanException("a plan may have at most " + PlanReader.MAX_BYTES + " bytes");
    }
    PlanFile plan;
    try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
      plan = PlanReader.read(in);
    }
    try {
      return run(plan);
    } catch (PlanException e) {
      throw e.place()
          .map(place -> new PlanException(plan.locate(place) + ": " + e.getMessage()))
          .orElse(e);
    }
  }

  @Override
  String subject() {
    return file.equals("-") ? "standard input" : file;
  }

  String where(PlanFile plan, Finding finding) {
    return subject()
        + (finding.places().isEmpty() ? "" : ": " + plan.locate(finding.places().get(0)));
  }
}
