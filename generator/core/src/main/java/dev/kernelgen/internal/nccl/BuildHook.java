package dev.kernelgen.internal.nccl;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.Option;
import dev.kernelgen.internal.Request;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What an attached checkout's build runs, through refresh.sh, when its inputs have changed. */
public final class BuildHook {
  /** The directory, beside {@code gensrc}, where a build keeps what it knows of the last run. */
  static final String STATE = "kernelgen";

  static final FileTime LONG_AGO = FileTime.from(java.time.Instant.parse("2000-01-01T00:00:00Z"));

  private final Attachment attachment;
  private final Path objects;
  private final Path state;

  private BuildHook(Path checkout, Path objects) {
    this.attachment = new Attachment(checkout);
    this.objects = objects;
    this.state = objects.resolve(STATE);
  }

  /** Takes the checkout, the build system and the device code's object directory. */
  public static void main(String[] args) {
    try {
      new BuildHook(Path.of(args[0]), Path.of(args[2])).run(args[1]);
    } catch (KernelgenException e) {
      say(String.valueOf(e.getMessage()));
      System.exit(2);
    }
  }

  private void run(String build) {
    Request request =
        withToolchain(attachment.read())
            .with(Option.BUILD, build)
            .with(Option.ONLY_FUNCS, variable("KERNELGEN_ONLY_FUNCS"));
    if (Environment.wantsExactKernelNames()) {
      request = request.with(Option.EXACT_KERNEL_NAMES, "true");
    }
    Library library = Library.of(attachment.root(), request);
    library.faults().forEach(library.pipeline()::warn);
    List<Path> watched = new ArrayList<>(attachment.watched());
    watched.addAll(library.inputs());
    List<String> sources = new ArrayList<>();
    for (Library.Part part : library.parts()) {
      Path directory = objects.resolve(part.directory());
      library.pipeline().sync(part.arrangement(), part.rendered(), new OutputDirectory(directory));
      part.rendered().files().keySet().forEach(name -> watched.add(directory.resolve(name)));
      sources.addAll(sources(part));
    }
    // A stock build that meets these directories must not take them for its own, up-to-date ones.
    library.parts().forEach(part -> backdate(objects.resolve(part.directory())));
    Io.replace(state.resolve("sources"), lines(sources.stream()));
    Io.replace(state.resolve("watched"), lines(watched.stream().map(Path::toString)));
    library.pipeline().messages().forEach(BuildHook::say);
  }

  /** The build's own architectures and toolkit are the truth, whatever attach was told. */
  private Request withToolchain(Request request) {
    String arch = variable("KERNELGEN_ARCH");
    String cuda = variable("KERNELGEN_CUDA");
    Io.replace(state.resolve("toolchain"), cuda + "\n" + arch + "\n");
    Request actual =
        request
            .with(Option.ARCH, arch)
            .with(Option.CUDA, cuda.isBlank() ? request.all(Option.CUDA) : List.of(cuda));
    try {
      // Reading it is the check: a list that is empty or unknown is refused.
      actual.toolchain();
      return actual;
    } catch (KernelgenException e) {
      say("warning: no audit, and no code dropped by architecture: " + e.getMessage());
      return request.with(Option.ARCH, List.of());
    }
  }

  /** For CMake: each source's path, then any nvcc flags that name architectures of its own. */
  private static List<String> sources(Library.Part part) {
    Map<String, String> flags = new HashMap<>();
    part.arrangement()
        .units()
        .forEach(
            unit ->
                flags.put(
                    unit.file(),
                    unit.targets().stream()
                        .map(image -> " " + image.nvccFlag())
                        .collect(joining())));
    return Words.split(part.rendered().listing(), "[;\\s]").stream()
        .map(name -> part.directory() + "/" + name + flags.getOrDefault(name, ""))
        .toList();
  }

  private static void backdate(Path path) {
    try {
      Files.setLastModifiedTime(path, LONG_AGO);
    } catch (IOException e) {
      throw Io.failure("write", path, e);
    }
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(joining());
  }

  private static String variable(String name) {
    return Objects.requireNonNullElse(System.getenv(name), "");
  }

  private static void say(String message) {
    System.err.println("kernelgen: " + message);
  }
}
