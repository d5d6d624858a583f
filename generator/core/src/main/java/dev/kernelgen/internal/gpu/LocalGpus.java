package dev.kernelgen.internal.gpu;

import dev.kernelgen.internal.process.Subprocess;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Finds the GPUs of the machine that kernelgen runs on. */
public final class LocalGpus {
  private LocalGpus() {}

  /** The architectures of its GPUs, from nvidia-smi; none where there is no driver. */
  public static List<Arch> gpus() {
    return query("compute_cap", "\\d+\\.\\d").stream()
        .map(Arch::parse)
        .distinct()
        .sorted()
        .toList();
  }

  public static Optional<Driver> driver() {
    return query("driver_version", "[4-9]\\d\\d(\\.\\d+){1,2}").stream()
        .findFirst()
        .map(Driver::parse);
  }

  private static List<String> query(String field, String answer) {
    try {
      return Subprocess.lines(
              new ProcessBuilder("nvidia-smi", "--query-gpu=" + field, "--format=csv,noheader"))
          .stream()
          .map(String::strip)
          .filter(line -> line.matches(answer))
          .toList();
    } catch (IOException notInstalled) {
      return List.of();
    }
  }
}
