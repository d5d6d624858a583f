package dev.kernelgen;

import dev.kernelgen.internal.audit.Accepted;
import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.Lacking;
import dev.kernelgen.internal.audit.Report;
import dev.kernelgen.internal.binary.BuiltFiles;
import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.Machine;
import dev.kernelgen.internal.nccl.View;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One run of {@code audit}: it finds out what the paths are, and gives all kinds one report. */
final class Audits {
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
  private final Lacking lacking;
  private final List<String> notes = new ArrayList<>();
  private final Diagnostics diagnostics = new Diagnostics();

  Audits(Arguments given) {
    this.given = given;
    this.lacking = Lacking.parse(given.all(Option.WITHOUT));
  }

  Result run(List<Path> paths, Report.Format format) {
    Optional<Path> toWrite = given.one(Option.WRITE_ACCEPT).map(Path::of);
    Accepted accepted =
        given
            .one(Option.ACCEPT)
            .filter(any -> toWrite.isEmpty())
            .map(file -> Accepted.read(Path.of(file)))
            .orElse(Accepted.NONE);
    List<Audit> audits = audit(paths);
    if (toWrite.isPresent()) {
      Accepted.update(toWrite.get(), audits, given.has(Option.WITHOUT));
      diagnostics.note("wrote " + toWrite.get() + "; pass it as --accept from now on");
      accepted = Accepted.read(toWrite.get());
    }
    return Report.of(audits, notes, accepted, diagnostics).result(format, diagnostics);
  }

  private List<Audit> audit(List<Path> paths) {
    Optional<Path> checkout = paths.stream().filter(View::isCheckout).findFirst();
    if (paths.isEmpty()) {
      return View.of(given).audit(lacking, notes, diagnostics);
    } else if (checkout.isEmpty()) {
      return BuiltFiles.audit(paths, gpusForFiles(), lacking, diagnostics);
    } else if (paths.size() > 1 || given.has(Option.NCCL)) {
      throw Fail.at(
          checkout.get(),
          "a checkout is audited by itself",
          "leave out the other paths, and --nccl");
    }
    return View.ofCheckout(checkout.get(), given).audit(lacking, notes, diagnostics);
  }

  private List<Integer> gpusForFiles() {
    for (Option option : given.given().keySet()) {
      if (!FOR_FILES.contains(option)) {
        throw Fail.at(
            "--" + Words.spelling(option),
            "a built file says for itself how it was built",
            "leave this option out; --gpu names the GPUs to audit it for");
      }
    }
    if (given.has(Option.GPU)) {
      return ArchList.gpus(given.all(Option.GPU).get(0));
    }
    List<Integer> gpus = Machine.gpus().stream().map(Arch::gpu).toList();
    notes.add(
        (gpus.isEmpty()
                ? "these are the GPUs that it was built for"
                : "these are this machine's GPUs")
            + "; --gpu names others");
    return gpus;
  }
}
