package dev.kernelgen.internal.plan;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.Result;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Progress;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.internal.Trace;
import dev.kernelgen.schedule.mscclpp.PlanFile;
import dev.kernelgen.schedule.mscclpp.PlanReader;
import dev.kernelgen.schedule.verify.Conditions;
import dev.kernelgen.schedule.verify.Finding;
import dev.kernelgen.schedule.verify.Report;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan and where it came from, so that whatever is said about it can name the file and the line.
 *
 * @param file null for a built-in plan, which has no lines
 */
public record PlanInput(String name, Plan plan, @Nullable PlanFile file) {
  /** Reads a user's plan. The path {@code -} stands for standard input. */
  public static PlanInput read(Path path) {
    boolean piped = path.toString().equals("-");
    String name = nameOf(path);
    try (InputStream in = piped ? System.in : Files.newInputStream(path)) {
      if (!piped && Files.size(path) > PlanReader.MAX_BYTES) {
        throw Fail.at(name, "a plan may have at most " + PlanReader.MAX_BYTES + " bytes", "");
      }
      PlanFile file = PlanReader.read(in);
      return new PlanInput(name, file.plan(), file);
    } catch (IOException e) {
      throw Io.failure("read", name, e);
    } catch (PlanException e) {
      throw Fail.at(name, String.valueOf(e.getMessage()), "");
    }
  }

  static String nameOf(Path path) {
    return path.toString().equals("-") ? "standard input" : path.toString();
  }

  /** Does some work on the plan, and gives a refusal its file and line. */
  public <T> T attempt(Function<Plan, T> work) {
    try {
      return work.apply(plan);
    } catch (PlanException e) {
      String place = e.field().map(this::locateField).orElseGet(() -> locate(e.place()));
      throw Fail.at(place, String.valueOf(e.getMessage()), "");
    }
  }

  /** Verifies the plan, and shows the progress on a terminal. */
  Report report(Conditions conditions) {
    try (Progress progress = new Progress()) {
      Trace trace =
          new Trace() {
            @Override
            public void ran(Place place, List<Place> causes) {}

            @Override
            public void progressed(long done, long total) {
              progress.show("verifying " + name.substring(name.lastIndexOf('/') + 1), done, total);
            }
          };
      return attempt(whole -> Verifier.report(whole, conditions, trace));
    }
  }

  String collective() {
    return file == null ? plan.schedule().collective().toString() : file.collective();
  }

  String locateField(String field) {
    return file == null ? name : file.locateField(field).map(at -> name + ": " + at).orElse(name);
  }

  /** The result of a command whose output is not the verdict, which goes to its diagnostics. */
  public Result result(String output, Verdict verdict) {
    List<Diagnostic> findings = new ArrayList<>(warnings(verdict));
    findings.addAll(faults(verdict));
    return new Result(output, findings, !verdict.verified());
  }

  public List<Diagnostic> faults(Verdict verdict) {
    List<Diagnostic> faults = new ArrayList<>();
    verdict.faults().forEach(fault -> faults.add(Fail.error(locate(fault), fault.toString(), "")));
    if (verdict.faultsLeftOut() > 0) {
      faults.add(Fail.error(name, "and " + verdict.faultsLeftOut() + " more faults", ""));
    }
    return faults;
  }

  public List<Diagnostic> warnings(Verdict verdict) {
    return verdict.warnings().stream()
        .map(warning -> Diagnostics.warning(locate(warning), warning.message(), ""))
        .toList();
  }

  String locate(Finding finding) {
    return locate(finding.places().stream().findFirst());
  }

  private String locate(Optional<Place> place) {
    return file == null || place.isEmpty() ? name : name + ": " + file.locate(place.get());
  }
}
