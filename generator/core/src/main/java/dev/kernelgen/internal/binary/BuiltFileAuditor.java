package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Progress;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Audits built files, one at a time, so that memory and disk hold the code of only one. */
public final class BuiltFileAuditor {
  private final List<Integer> gpus;
  private final KnownLibrary library;
  private final ScratchDirectory scratch;
  private final FunctionChecker checker;
  private final Progress progress;
  private final Diagnostics diagnostics;
  private final List<Audit> audits = new ArrayList<>();

  private BuiltFileAuditor(
      List<Integer> gpus,
      KnownLibrary library,
      ScratchDirectory scratch,
      Progress progress,
      Diagnostics diagnostics) {
    this.gpus = gpus;
    this.library = library;
    this.scratch = scratch;
    this.checker = new FunctionChecker(new Disassembler(scratch));
    this.progress = progress;
    this.diagnostics = diagnostics;
  }

  /** With no GPUs given, each file is audited for those that it was built for. */
  public static List<Audit> audit(
      List<Path> paths, List<Integer> gpus, KnownLibrary library, Diagnostics diagnostics) {
    try (ScratchDirectory scratch = new ScratchDirectory();
        Progress progress = new Progress()) {
      BuiltFileAuditor files = new BuiltFileAuditor(gpus, library, scratch, progress, diagnostics);
      BuiltFileFinder inputs = new BuiltFileFinder(scratch, files::read);
      List<String> without =
          paths.stream().filter(path -> !inputs.visit(path)).map(Path::toString).toList();
      if (files.audits.isEmpty()) {
        throw Fail.at(
            Words.some(without, 3),
            "no CUDA code was found, neither machine code nor PTX",
            "name a checkout, or a Linux library, executable, object, cubin, fatbin or wheel"
                + " that nvcc built");
      } else if (!without.isEmpty()) {
        diagnostics.warn(Words.some(without, 3), "no CUDA code was found", "");
      }
      return List.copyOf(files.audits);
    } catch (IOException e) {
      throw Io.failure("make", "a temporary folder", e);
    }
  }

  private boolean read(BuiltFile input) throws IOException {
    if (!input.mayHaveCuda()) {
      return false;
    }
    Function<FileAudit, Audit> audit = library.recognize(input).orElse(FileAudit::ofUnknown);
    String job = "reading " + input.label().replaceFirst(".*/", "");
    DeviceCode binary =
        DeviceCode.read(
            input,
            new Cuobjdump(
                scratch,
                diagnostics,
                input,
                images -> progress.show(job + ": " + Words.count(images, "image"))),
            gpus);
    if (binary.pieces().isEmpty()) {
      return false;
    }
    progress.show(job + ": disassembling");
    audits.add(audit.apply(new FileAudit(binary, names(binary), checker, readableGpus(binary))));
    return true;
  }

  private Map<String, String> names(DeviceCode binary) throws IOException {
    Map<String, String> names = Demangler.names(binary.copies().keySet(), scratch);
    if (names.isEmpty() && !binary.copies().isEmpty()) {
      diagnostics.warn("the names stay mangled, as there is no c++filt", "install binutils");
    }
    return names;
  }

  /** A GPU that the user asked about must get an answer; one that is only a default may be left. */
  private List<Integer> readableGpus(DeviceCode binary) throws IOException {
    List<Integer> wanted = gpus.isEmpty() ? binary.gpus() : gpus;
    Set<Integer> unreadable = checker.prepare(binary.copies().values(), wanted);
    List<Integer> readable = wanted.stream().filter(gpu -> !unreadable.contains(gpu)).toList();
    if (!unreadable.isEmpty()) {
      String cause =
          "nvdisasm can't read its code for "
              + Words.some(unreadable.stream().sorted().map(gpu -> "sm_" + gpu).toList(), 9);
      if (!gpus.isEmpty() || readable.isEmpty()) {
        throw Fail.at(binary.label(), cause, InstalledTool.OTHER_TOOLKIT);
      }
      diagnostics.warn(
          binary.label(), cause + ", which the audit leaves out", InstalledTool.OTHER_TOOLKIT);
    }
    return readable;
  }
}
