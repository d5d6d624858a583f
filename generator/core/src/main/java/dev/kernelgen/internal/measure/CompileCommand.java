package dev.kernelgen.internal.measure;

import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.NvccFlags;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The project's compile command, taken apart so that it can build any file for any architecture.
 *
 * @param words the program and its flags, without those for architectures, input and output
 * @param architectures the flags that named architectures, if there were any
 */
public record CompileCommand(List<String> words, Optional<String> architectures) {
  /** A cache would answer in no time, or compile in a server whose use can't be seen. */
  private static final Pattern CACHE = Pattern.compile("(.*/)?s?ccache");

  /** What a line from a build's log says of its own source, object and dependency file. */
  private static final Pattern OF_ONE_FILE =
      Pattern.compile(
          "-c|-MM?D|-MP|--generate-(nonsystem-)?dependencies-with-compile|[^-].*\\.cu"
              + "|(-o|-M[FT]|--output-file|--dependency-output)=.*");

  private static final Pattern BEFORE_ONE_FILE =
      Pattern.compile("-o|-M[FT]|--output-file|--dependency-output");

  private static final List<String> VARIABLES =
      List.of(
          "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH");

  /** Reads a command such as {@code nvcc -O3 -Iinclude}. If it names no program, that is nvcc. */
  public static CompileCommand of(List<String> command) {
    List<String> words = new ArrayList<>();
    List<String> architectures = new ArrayList<>();
    for (Iterator<String> rest = command.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (NvccFlags.choosesArchitectures(word)) {
        boolean valueFollows = !word.contains("=") && rest.hasNext();
        architectures.add(valueFollows ? word + "=" + rest.next() : word);
      } else if (BEFORE_ONE_FILE.matcher(word).matches() && rest.hasNext()) {
        rest.next();
      } else if (!OF_ONE_FILE.matcher(word).matches()
          && !(words.isEmpty() && CACHE.matcher(word).matches())) {
        words.add(word);
      }
    }
    if (words.isEmpty() || words.get(0).startsWith("-")) {
      words.add(0, "nvcc");
    }
    return new CompileCommand(
        List.copyOf(words), Optional.of(String.join(" ", architectures)).filter(a -> !a.isEmpty()));
  }

  CompileCommand with(List<String> flags) {
    List<String> longer = new ArrayList<>(words);
    longer.addAll(flags);
    return new CompileCommand(List.copyOf(longer), architectures);
  }

  /** What changes a compile without showing in its words: the program found, and its variables. */
  List<String> surroundings() {
    Stream<String> program =
        Words.split(System.getenv().getOrDefault("PATH", ""), ":").stream()
            .map(directory -> Path.of(directory).resolve(words.get(0)))
            .filter(Files::isExecutable)
            .limit(1)
            .map(file -> Io.realPath(file).toString());
    return Stream.concat(program, VARIABLES.stream().map(name -> name + "=" + System.getenv(name)))
        .toList();
  }

  /** The command that makes an object, and a Make rule that names the headers read. */
  List<String> command(Path source, List<Image> images, Path object, Path rule) {
    List<String> command = new ArrayList<>(words);
    images.forEach(image -> command.add(image.nvccFlag()));
    command.addAll(List.of("-MD", "-MF", rule.toString()));
    command.addAll(List.of("-c", source.toString(), "-o", object.toString()));
    return List.copyOf(command);
  }
}
