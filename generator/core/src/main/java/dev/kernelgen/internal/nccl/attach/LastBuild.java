package dev.kernelgen.internal.nccl.attach;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.process.Subprocess;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The build that last generated its sources through an attachment, as refresh.sh recorded it. */
public record LastBuild(Attachment attachment, BuildDirectory directory) {
  /**
   * Says whether an attachment's last build used its options, and gives those that it chose itself.
   */
  public static Arguments inspect(
      Attachment attachment, Consumer<String> notes, Diagnostics diagnostics) {
    for (Path build : attachment.stockCmakeBuilds()) {
      notes.accept("the CMake build in " + build + " does not use them");
      diagnostics.warn(
          build, "this was configured without the attachment", "run cmake on it again");
    }
    Optional<BuildDirectory> latest =
        BuildDirectory.listed(attachment).stream()
            .max(
                Comparator.comparingLong(
                    build -> build.file(StateFile.OWNER).toFile().lastModified()));
    if (latest.isEmpty()) {
      notes.accept("no build has used them yet");
      return Arguments.NONE;
    }
    LastBuild last = new LastBuild(attachment, latest.get());
    Path objects = latest.get().objects();
    Optional<String> difference = last.difference();
    if (difference.isEmpty()) {
      notes.accept("the last build, in " + objects + ", used them");
    } else {
      notes.accept("the last build did not use them: " + difference.get());
      diagnostics.warn(
          objects,
          "this build is not what the audit describes",
          "build again, or audit the library itself");
    }
    return last.arguments();
  }

  private Arguments arguments() {
    Path filter = Path.of(directory.file(StateFile.LAST) + "KERNELGEN_LAST_ONLY_FUNCS");
    Arguments chosen =
        Arguments.NONE
            .with(Option.BUILD, line(StateFile.BUILD, 0).stream().toList())
            .with(Option.ONLY_FUNCS, StateFile.lines(filter).stream().limit(1).toList());
    return toolchain().isEmpty()
        ? chosen
        : chosen
            .with(Option.CUDA, line(StateFile.TOOLCHAIN, 0).stream().toList())
            .with(Option.ARCH, line(StateFile.TOOLCHAIN, 1).stream().toList());
  }

  /** Why it is not what the attachment's options would give today; empty where it is. */
  private Optional<String> difference() {
    if (!Files.exists(directory.file(StateFile.STAMP))) {
      return Optional.of("it did not finish generating its sources");
    }
    List<String> changed = new ArrayList<>(changedFiles(attachment.root(), StateFile.WATCHED));
    changed.addAll(changedFiles(directory.objects(), StateFile.WRITTEN));
    if (changed.stream().anyMatch(file -> file.endsWith("/options.properties"))) {
      return Optional.of("the options have changed since");
    } else if (!changed.isEmpty()) {
      return Optional.of(Words.some(changed, 1) + " changed since");
    }
    List<Image> wanted =
        StateFile.lines(attachment.file(StateFile.GENCODE)).stream()
            .flatMap(flags -> ArchList.parse(flags).stream())
            .toList();
    return toolchain()
        .map(Toolchain::images)
        .filter(built -> !wanted.isEmpty() && !Set.copyOf(built).equals(Set.copyOf(wanted)))
        .map(
            built ->
                "it compiled for " + Words.some(built.stream().map(Image::toString).toList(), 9));
  }

  private Optional<Toolchain> toolchain() {
    try {
      return line(StateFile.TOOLCHAIN, 1)
          .map(arch -> Toolchain.of(arch, line(StateFile.TOOLCHAIN, 0).orElse(null)));
    } catch (KernelgenException unreadable) {
      return Optional.empty();
    }
  }

  /**
   * The build's own test for a new generation: the stamp has cksum's line for each watched file.
   */
  private List<String> changedFiles(Path base, StateFile list) {
    List<String> watched = lines(list);
    List<String> command = new ArrayList<>(List.of("cksum", "--"));
    command.addAll(watched);
    try {
      List<String> unchanged =
          Subprocess.lines(new ProcessBuilder(command).directory(base.toFile())).stream()
              .filter(Set.copyOf(lines(StateFile.STAMP))::contains)
              .map(line -> line.replaceFirst("\\d+ \\d+ ", ""))
              .toList();
      return watched.stream()
          .filter(file -> !unchanged.contains(file))
          .map(file -> base.resolve(file).normalize().toString())
          .toList();
    } catch (IOException e) {
      throw Io.failure("run", "cksum", e);
    }
  }

  private Optional<String> line(StateFile file, int index) {
    return lines(file).stream().skip(index).findFirst().filter(line -> !line.isBlank());
  }

  private List<String> lines(StateFile file) {
    return StateFile.lines(directory.file(file));
  }
}
