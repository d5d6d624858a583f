package dev.kernelgen.internal.nccl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.Toolchain;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Option;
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

/** The build that last generated its sources through an attachment, as refresh.sh recorded it. */
record LastBuild(Attachment attachment, BuildDirectory directory) {
  static Optional<LastBuild> of(Attachment attachment) {
    return BuildDirectory.listed(attachment).stream()
        .max(Comparator.comparingLong(build -> build.file(StateFile.OWNER).toFile().lastModified()))
        .map(build -> new LastBuild(attachment, build));
  }

  /** Fills in what a build decides for itself, where these options leave it open. */
  Arguments complete(Arguments options) {
    Arguments completed = withDefault(options, Option.BUILD, line(StateFile.BUILD, 0));
    Path filter = Path.of(directory.file(StateFile.LAST) + "KERNELGEN_LAST_ONLY_FUNCS");
    completed =
        withDefault(completed, Option.ONLY_FUNCS, StateFile.lines(filter).stream().findFirst());
    return toolchain().isEmpty()
        ? completed
        : withDefault(
            withDefault(completed, Option.CUDA, line(StateFile.TOOLCHAIN, 0)),
            Option.ARCH,
            line(StateFile.TOOLCHAIN, 1));
  }

  /** Why it is not what the attachment's options would give today; empty where it is. */
  Optional<String> difference(Arguments stored) {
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
    List<Image> wanted = Toolchain.of(stored.one(Option.ARCH).orElse(null), null).images();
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
      Process cksum =
          new ProcessBuilder(command)
              .directory(base.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      cksum.getOutputStream().close();
      List<String> unchanged =
          new String(cksum.getInputStream().readAllBytes(), UTF_8)
              .lines()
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

  private static Arguments withDefault(Arguments options, Option option, Optional<String> value) {
    return options.has(option) ? options : options.with(option, value.stream().toList());
  }

  private List<String> lines(StateFile file) {
    return StateFile.lines(directory.file(file));
  }
}
