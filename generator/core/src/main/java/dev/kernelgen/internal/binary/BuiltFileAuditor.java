package dev.kernelgen.internal.binary;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.gpu.Driver;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Progress;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Audits built files, one at a time, so that memory and disk hold the code of only one. */
public final class BuiltFileAuditor {
  /**
   * What the user asks of the files.
   *
   * @param gpus if empty, each file is audited for those that it was built for
   * @param images those that the build was meant to make; empty where the user didn't say
   */
  public record Question(List<Integer> gpus, Optional<Driver> driver, List<Image> images) {}

  private final Question question;
  private final KnownLibrary library;
  private final ScratchDirectory scratch;
  private final FunctionChecker checker;
  private final Progress progress;
  private final Diagnostics diagnostics;
  private final List<Audit> audits = new ArrayList<>();
  private final List<Diagnostic> unread = new ArrayList<>();

  /** The files with code for one architecture, by the directory or archive that was named. */
  private final Map<String, List<DeviceCode>> loose = new LinkedHashMap<>();

  private String named = "";

  private BuiltFileAuditor(
      Question question,
      KnownLibrary library,
      ScratchDirectory scratch,
      Progress progress,
      Diagnostics diagnostics) {
    this.question = question;
    this.library = library;
    this.scratch = scratch;
    this.checker = new FunctionChecker(new Disassembler(scratch));
    this.progress = progress;
    this.diagnostics = diagnostics;
  }

  /** Audits what it can read, which is at least one file, and gives an error for each other. */
  public static List<Audit> audit(
      List<Path> paths,
      Question question,
      KnownLibrary library,
      Diagnostics diagnostics,
      Consumer<Diagnostic> unread) {
    try (ScratchDirectory scratch = new ScratchDirectory();
        Progress progress = new Progress()) {
      BuiltFileAuditor files =
          new BuiltFileAuditor(question, library, scratch, progress, diagnostics);
      files.auditAll(paths);
      files.unread.stream().distinct().forEach(unread);
      return List.copyOf(files.audits);
    }
  }

  private void auditAll(List<Path> paths) {
    BuiltFileFinder finder = new BuiltFileFinder(scratch, this::read, unread::add);
    List<String> without = new ArrayList<>();
    for (Path path : paths) {
      named = path.toString();
      if (!finder.visit(path)) {
        without.add(named);
      }
    }
    loose.forEach(
        (place, files) -> {
          String label =
              files.size() == 1
                  ? files.get(0).label()
                  : files.size() + " files" + (place.isEmpty() ? "" : " in " + place);
          finder.attempt(
              label, () -> judge(DeviceCode.join(label, files), FileAudit::ofUnknown, Map.of()));
        });
    if (audits.isEmpty() && !unread.isEmpty()) {
      throw KernelgenException.of(unread.stream().distinct().toList());
    } else if (audits.isEmpty()) {
      throw Fail.at(
          Words.some(without, 3),
          "no CUDA code was found, neither machine code nor PTX",
          "name a checkout, or a Linux library, executable, object, cubin, fatbin or package"
              + " that nvcc built");
    } else if (!without.isEmpty()) {
      diagnostics.warn(Words.some(without, 3), "no CUDA code was found", "");
    }
  }

  private boolean read(BuiltFile input) throws IOException {
    try (FileChannel channel = FileChannel.open(input.file())) {
      FileSlice whole = FileSlice.of(channel);
      List<FatBinary> stored = input.fatBinaries(whole);
      if (stored.stream().allMatch(fat -> fat.images().isEmpty())) {
        return false;
      }
      boolean hostless = input.isDeviceCodeOnly(whole);
      Function<FileAudit, Audit> audit =
          hostless ? FileAudit::ofUnknown : library.recognize(input).orElse(FileAudit::ofUnknown);
      String job = "reading " + input.label().replaceFirst(".*/", "");
      Cuobjdump cuobjdump =
          new Cuobjdump(scratch, count -> progress.show(job + ": " + Words.count(count, "image")));
      DeviceCode binary = DeviceCode.read(input.label(), stored, cuobjdump, question.gpus());
      reportLostSources(binary, cuobjdump.failures());
      if (hostless && binary.gpus().size() == 1 && cuobjdump.failures().isEmpty()) {
        String place = input.label().equals(named) ? "" : named;
        loose.computeIfAbsent(place, key -> new ArrayList<>()).add(binary);
      } else if (!binary.pieces().isEmpty()) {
        progress.show(job + ": disassembling");
        judge(binary, audit, cuobjdump.failures());
      }
      return true;
    }
  }

  /** Where no image of a fat binary was read, the audit doesn't even know its kernels. */
  private void reportLostSources(
      DeviceCode binary, Map<StoredImage, UnreadableException> failures) {
    for (FatBinary fat : binary.stored()) {
      if (!fat.spare() && !fat.images().isEmpty() && failures.keySet().containsAll(fat.code())) {
        StoredImage image = (fat.code().isEmpty() ? fat.images() : fat.code()).get(0);
        UnreadableException why = failures.get(image);
        if (why != null) {
          unread.add(error(binary, image, why));
        } else if (image.kind() == StoredImage.Kind.LTO_IR) {
          unread.add(Fail.error(binary.label(), "it holds " + FileKind.LTO_IR, FileKind.LINK_IT));
        } else {
          unread.add(Fail.error(binary.label(), "it holds code of an unknown kind", ""));
        }
      }
    }
  }

  private static Diagnostic error(DeviceCode binary, StoredImage image, UnreadableException why) {
    return Fail.error(
        binary.label(),
        "its " + image.name() + " code can't be read: " + why.getMessage(),
        why.fix());
  }

  /** A GPU whose code can't be read gets no verdict, since any verdict could be false. */
  private void judge(
      DeviceCode binary,
      Function<FileAudit, Audit> audit,
      Map<StoredImage, UnreadableException> failures)
      throws IOException {
    List<Integer> gpus =
        new ArrayList<>(question.gpus().isEmpty() ? binary.gpus() : question.gpus());
    List<Diagnostic> gaps = new ArrayList<>();
    failures.forEach(
        (image, why) -> {
          Diagnostic error = error(binary, image, why);
          diagnostics.warn(error.place(), error.cause(), error.fix());
        });
    for (int gpu : List.copyOf(gpus)) {
      if (!failures.isEmpty() && binary.loadedOn(gpu).anyMatch(failures::containsKey)) {
        gpus.remove(Integer.valueOf(gpu));
        gaps.add(
            Fail.error(binary.label(), "the code that sm_" + gpu + " loads can't be read", ""));
      }
    }
    Set<Integer> unknown = checker.prepare(binary.copies().values(), gpus);
    if (gpus.removeAll(unknown)) {
      gaps.add(
          Fail.error(
              binary.label(),
              "nvdisasm can't read its code for "
                  + Words.some(unknown.stream().sorted().map(gpu -> "sm_" + gpu).toList(), 9),
              InstalledTool.OTHER_TOOLKIT));
    }
    // A GPU that the user asked about must get an answer; one that is only a default may be left.
    if (question.gpus().isEmpty() && !gpus.isEmpty()) {
      gaps.forEach(
          gap -> diagnostics.warn(gap.place(), gap.cause() + ", which is left out", gap.fix()));
    } else {
      unread.addAll(gaps);
    }
    if (!gpus.isEmpty()) {
      audits.add(audit.apply(new FileAudit(binary, names(binary), checker, gpus, question)));
    }
  }

  private Map<String, Demangler.Name> names(DeviceCode binary) throws IOException {
    Map<String, Demangler.Name> names = Demangler.names(binary.copies().keySet(), scratch);
    if (names.isEmpty() && !binary.copies().isEmpty()) {
      diagnostics.warn("the names stay mangled, as there is no c++filt", "install binutils");
    }
    return names;
  }
}
