package dev.kernelgen.internal.audit;

import dev.kernelgen.internal.catalog.Origin;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.kernel.GpuCoverage;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Works out from a catalog what each GPU gets of each kernel that the host can ask for. */
public record Auditor(Outcomes outcomes, MissingFeatures missingFeatures) {
  public Audit audit(List<Integer> gpus) {
    if (toolchain().images().isEmpty()) {
      throw Fail.because(
          "audit needs to know what is compiled", "pass --arch, such as --arch 90,100");
    }
    List<Row> kernels = kernels();
    List<Audit.Entry> rows =
        kernels.stream()
            .map(
                kernel ->
                    new Audit.Entry(
                        kernel.symbol(), "", gpus.stream().map(gpu -> cell(kernel, gpu)).toList()))
            .toList();
    return new Audit(subject(), gpus, rows, notes(kernels, gpus), assumed(gpus));
  }

  /** The rows to judge. An alias is covered by its primary, unless a filter drops only one. */
  public List<Row> kernels() {
    Inventory inventory = outcomes.inventory();
    return inventory.rows().stream()
        .filter(Row::launchable)
        .filter(
            row ->
                inventory.isPrimary(row)
                    || outcomes.outcome(row).reason()
                        != outcomes.outcome(inventory.primary(row)).reason())
        .toList();
  }

  public Audit.Cell cell(Row kernel, int gpu) {
    Optional<Image> image =
        outcomes.outcome(kernel).hasCode()
            ? Image.loadedOn(gpu, outcomes.coverage().images(kernel))
            : Optional.empty();
    Status status = status(kernel, image);
    boolean picked = isPicked(kernel, gpu);
    Optional<Audit.Diagnosis> fault = Optional.empty();
    if (picked && !status.isIntended()) {
      fault = Optional.of(new Diagnoser(outcomes).diagnose(kernel, gpu, status, image));
    } else if (status == Status.NO_IMAGE && outcomes.outcome(kernel).hasCode()) {
      fault = failedProbe(kernel);
    }
    return new Audit.Cell(gpu, status, picked, image, fault);
  }

  /** What goes wrong where this kernel has no image, even if the host never launches it. */
  public Optional<Audit.Diagnosis> failedProbe(Row kernel) {
    return hostRules(kernel).stream()
        .flatMap(rule -> rule.fact().probe().stream())
        .map(probe -> new Audit.Diagnosis(Status.NO_IMAGE, probe.why(), probe.fix()))
        .findFirst();
  }

  /** What the audit takes for granted of the machines that would launch its kernels. */
  public List<String> assumed(List<Integer> gpus) {
    return kernels().stream()
        .filter(
            kernel ->
                outcomes.outcome(kernel).reason() != Outcome.Reason.UNSELECTED
                    || outcomes.outcome(kernel).hasCode())
        .filter(kernel -> gpus.stream().anyMatch(gpu -> isPicked(kernel, gpu)))
        .flatMap(kernel -> hostRules(kernel).stream())
        .map(rule -> rule.fact().needs())
        .filter(needs -> !needs.isEmpty())
        .distinct()
        .toList();
  }

  public boolean isPicked(Row kernel, int gpu) {
    return outcomes.coverage().pickedOn(kernel, gpu)
        && hostRules(kernel).stream().noneMatch(missingFeatures::rulesOut);
  }

  private List<Rule<Rules.Pick>> hostRules(Row kernel) {
    return outcomes.inventory().matching(Rules::host, kernel);
  }

  private Toolchain toolchain() {
    return outcomes.coverage().toolchain();
  }

  private Audit.Subject subject() {
    Origin origin = outcomes.inventory().catalog().origin();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("catalog", origin.name());
    facts.put("release", origin.release());
    facts.put("build", Words.spelling(outcomes.inventory().settings().build()));
    facts.put("cuda", toolchain().cuda().toString());
    return new Audit.Subject(origin.toString(), facts, toolchain().images(), Audit.Sizes.NONE);
  }

  private Status status(Row kernel, Optional<Image> image) {
    Outcome outcome = outcomes.outcome(kernel);
    if (outcome.effect() == Outcome.Effect.REDIRECTED) {
      return Status.FALLBACK;
    } else if (outcome.effect() == Outcome.Effect.SHARED) {
      Status body = statusOfCode(kernel, image);
      return body == Status.OK ? Status.FALLBACK : body;
    }
    return switch (outcome.reason()) {
      case FILTERED -> Status.EMPTY;
      case UNSELECTED -> Status.DROPPED;
      case UNUSABLE -> Status.NO_IMAGE;
      case ABSENT, EXCLUDED -> Status.ABSENT;
      case SELECTED, GENERAL -> statusOfCode(kernel, image);
    };
  }

  private Status statusOfCode(Row kernel, Optional<Image> image) {
    if (!toolchain().cuda().atLeast(kernel.guard().cuda())) {
      return Status.ABSENT;
    }
    return image
        .map(loaded -> kernel.guard().keepsBody(loaded.compiledAs()) ? Status.OK : Status.EMPTY)
        .orElse(Status.NO_IMAGE);
  }

  private List<String> notes(List<Row> kernels, List<Integer> gpus) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    Set<String> guards = new LinkedHashSet<>();
    for (Row kernel : kernels) {
      remarks(kernel, gpus).forEach(remark -> counts.merge(remark, 1, Integer::sum));
      if (outcomes.outcome(kernel).hasCode()) {
        guards.addAll(kernel.guard().expressions());
      }
    }
    List<String> notes = new ArrayList<>();
    if (!toolchain().cudaGiven()) {
      notes.add("CUDA " + toolchain().cuda() + " is assumed; pass --cuda for another toolkit");
    }
    guards.forEach(
        guard -> notes.add("the audit can't know whether " + guard + " holds, and assumes so"));
    counts.forEach((note, count) -> notes.add(note.replace("%s", Words.count(count, "kernel"))));
    return List.copyOf(notes);
  }

  /** The notes that count this kernel, each with {@code %s} where the count goes. */
  private Set<String> remarks(Row kernel, List<Integer> gpus) {
    GpuCoverage coverage = outcomes.coverage();
    Outcome outcome = outcomes.outcome(kernel);
    Set<String> remarks = new LinkedHashSet<>();
    if (outcome.effect() == Outcome.Effect.SHARED) {
      remarks.add("shared functions do the work of %s");
    } else if (outcome.reason() == Outcome.Reason.UNSELECTED && kernel.exclusion().isEmpty()) {
      remarks.add("the selection drops %s; a call to one " + outcome.effect().inWords());
    } else if (outcome.reason() == Outcome.Reason.UNUSABLE) {
      coverage
          .laterGpuThroughPtx(kernel)
          .ifPresent(
              gpu ->
                  remarks.add(
                      "the build leaves out %s that its PTX could serve on sm_"
                          + gpu
                          + "; to keep them, add "
                          + gpu
                          + " to --arch"));
    } else if (outcome.runs()) {
      gpus.stream()
          .filter(gpu -> !isPicked(kernel, gpu))
          .forEach(gpu -> remarks.add("on sm_" + gpu + " the host never picks %s"));
      coverage.images(kernel).stream()
          .filter(image -> gpus.stream().noneMatch(image::serves))
          .forEach(image -> remarks.add("no listed GPU can load the " + image + " code of %s"));
    }
    return remarks;
  }
}
