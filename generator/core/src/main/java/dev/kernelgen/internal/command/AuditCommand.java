package dev.kernelgen.internal.command;

import dev.kernelgen.Result;
import dev.kernelgen.internal.audit.AcceptedFaults;
import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.AuditReport;
import dev.kernelgen.internal.audit.Auditor;
import dev.kernelgen.internal.audit.MissingFeatures;
import dev.kernelgen.internal.binary.BuiltFileAuditor;
import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.LocalGpus;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.nccl.audit.NcclAudit;
import dev.kernelgen.internal.nccl.release.Checkout;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.render.Renderer;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One run of {@code audit}: it finds out what the paths are, and gives all kinds one report. */
public final class AuditCommand {
  /** The last two can come from the environment, so they are ignored rather than refused. */
  private static final Set<Option> FOR_FILES =
      Set.of(
          Option.GPU,
          Option.WITHOUT,
          Option.ACCEPT,
          Option.WRITE_ACCEPT,
          Option.BUILD,
          Option.EXACT_KERNEL_NAMES);

  private final Arguments given;
  private final MissingFeatures missingFeatures;
  private final List<String> notes = new ArrayList<>();
  private final Diagnostics diagnostics = new Diagnostics();

  public AuditCommand(Arguments given) {
    this.given = given;
    this.missingFeatures = MissingFeatures.parse(given.all(Option.WITHOUT));
  }

  public Result run(List<Path> paths, AuditReport.Format format) {
    Optional<Path> toWrite = given.one(Option.WRITE_ACCEPT).map(Path::of);
    AcceptedFaults accepted =
        given
            .one(Option.ACCEPT)
            .filter(any -> toWrite.isEmpty())
            .map(file -> AcceptedFaults.read(Path.of(file)))
            .orElse(AcceptedFaults.NONE);
    List<Audit> audits = audit(paths);
    if (toWrite.isPresent()) {
      AcceptedFaults.update(toWrite.get(), audits, given.has(Option.WITHOUT));
      diagnostics.note("wrote " + toWrite.get() + "; pass it as --accept from now on");
      accepted = AcceptedFaults.read(toWrite.get());
    }
    return AuditReport.of(audits, notes, accepted, diagnostics).result(format, diagnostics);
  }

  private List<Audit> audit(List<Path> paths) {
    Optional<Path> checkout =
        paths.isEmpty() ? Optional.empty() : paths.stream().filter(Checkout::isAt).findFirst();
    if (!paths.isEmpty() && checkout.isEmpty()) {
      return BuiltFileAuditor.audit(
          paths, gpusForFiles(), new NcclAudit(missingFeatures), diagnostics);
    } else if (checkout.isPresent() && (paths.size() > 1 || given.has(Option.NCCL))) {
      throw Fail.at(
          checkout.get(),
          "a checkout is audited by itself",
          "leave out the other paths, and --nccl");
    }
    ResolvedRequest resolved = new Resolver(given, diagnostics).forAudit(checkout, notes::add);
    List<Arrangement> parts = resolved.arrange(diagnostics);
    missingFeatures.check(parts.stream().map(Arrangement::catalog).toList());
    List<Audit> audits = new ArrayList<>();
    for (Arrangement part : parts) {
      // It is rendered too, since a catalog that generate would refuse must not pass.
      Renderer.render(part);
      audits.add(new Auditor(part.outcomes(), missingFeatures).audit(resolved.options().gpus()));
    }
    return audits;
  }

  private List<Integer> gpusForFiles() {
    for (Option option : given.given().keySet()) {
      if (!FOR_FILES.contains(option)) {
        throw Fail.at(
            option.flag(),
            "a built file says for itself how it was built",
            "leave this option out; --gpu names the GPUs to audit it for");
      }
    }
    if (given.has(Option.GPU)) {
      return ArchList.gpus(given.all(Option.GPU).get(0));
    }
    List<Integer> gpus = LocalGpus.gpus().stream().map(Arch::gpu).toList();
    notes.add(
        (gpus.isEmpty()
                ? "these are the GPUs that it was built for"
                : "these are this machine's GPUs")
            + "; --gpu names others");
    return gpus;
  }
}
