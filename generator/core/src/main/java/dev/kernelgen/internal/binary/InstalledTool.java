package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.process.Subprocess;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One installed copy of a program that the audit runs. */
record InstalledTool(Path program) {
  /** Far more than the largest library takes. */
  static final Duration TIME_LIMIT = Duration.ofHours(2);

  /** NVIDIA's tools drop old architectures, so one toolkit's copy may read what another's can't. */
  static final String OTHER_TOOLKIT =
      "put the cuobjdump and nvdisasm of a toolkit that has that architecture on the PATH as well;"
          + " CUDA 12.9's read the GPUs before sm_75";

  /** Every copy of one of NVIDIA's tools, in the order in which they are tried. */
  static List<InstalledTool> required(String name) {
    List<InstalledTool> copies = all(name);
    if (copies.isEmpty()) {
      throw Fail.because(
          "auditing a file needs NVIDIA's "
              + name
              + ", which is not on the PATH or in a CUDA toolkit",
          "install it with 'conda install -c conda-forge cuda-cuobjdump cuda-nvdisasm',"
              + " or set CUDA_HOME to a toolkit that has it");
    }
    return copies;
  }

  static List<InstalledTool> all(String name) {
    List<Path> path =
        Words.split(variable("PATH"), File.pathSeparator).stream().map(Path::of).toList();
    Stream<Path> named =
        Stream.of(variable("CUDA_HOME"), variable("CUDA_PATH"))
            .filter(home -> !home.isEmpty())
            .map(home -> Path.of(home, "bin"));
    Stream<Path> besideNvcc =
        installed(path.stream(), "nvcc").map(nvcc -> real(nvcc).resolveSibling(""));
    Stream<Path> directories =
        Stream.of(named, path.stream(), besideNvcc, Stream.of(Path.of("/usr/local/cuda/bin")))
            .flatMap(some -> some);
    return installed(directories, name)
        .map(Path::toAbsolutePath)
        .distinct()
        .map(InstalledTool::new)
        .toList();
  }

  /** A run in a temporary directory, which also takes the program's own temporary files. */
  ProcessBuilder command(Path directory, List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, program.toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().put("TMPDIR", directory.toString());
    return builder;
  }

  Subprocess.Exit run(Path directory, List<String> arguments, Subprocess.Lines lines)
      throws IOException {
    File errors = Files.createTempFile(directory, "errors", "").toFile();
    return Subprocess.run(command(directory, arguments).redirectError(errors), TIME_LIMIT, lines);
  }

  private static Stream<Path> installed(Stream<Path> directories, String name) {
    return directories.map(directory -> directory.resolve(name)).filter(Files::isExecutable);
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      return file;
    }
  }

  private static String variable(String name) {
    return Objects.requireNonNullElse(System.getenv(name), "");
  }
}
