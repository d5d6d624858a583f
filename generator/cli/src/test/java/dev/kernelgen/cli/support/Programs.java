package dev.kernelgen.cli.support;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the jar and other real programs for tests. */
public final class Programs {
  public static final Path ROOT = Path.of(System.getProperty("kernelgen.root"));
  public static final Path JAR = ROOT.resolve("generator/cli/target/kernelgen.jar");
  public static final Path LAUNCHER = ROOT.resolve("src/bin/kernelgen");
  public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private Programs() {}

  /** Skips the test where a program is missing; with CI=true that is a failure. */
  public static void require(String... programs) {
    for (String program : programs) {
      boolean found =
          Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
              .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
      if (!found) {
        missing(program + " is not on the PATH");
      }
    }
  }

  public static void missing(String reason) {
    if ("true".equals(System.getenv("CI"))) {
      fail(reason);
    }
    abort(reason);
  }

  /** Runs the packaged jar through the launcher script. Only {@code *IT} classes have it. */
  public static Run kernelgen(Path directory, Object... args) {
    return run(directory, Stream.concat(Stream.of("sh", LAUNCHER), Stream.of(args)).toArray());
  }

  public static Run run(Path directory, Object... command) {
    return run(directory, Map.of(), command);
  }

  public static Run run(Path directory, Map<String, String> environment, Object... command) {
    try {
      Path out = Files.createTempFile("kernelgen", ".out");
      Path err = Files.createTempFile("kernelgen", ".err");
      try {
        ProcessBuilder builder =
            new ProcessBuilder(Arrays.stream(command).map(String::valueOf).toList())
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        if (!process.waitFor(10, TimeUnit.MINUTES)) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
          fail("timed out: " + builder.command());
        }
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
