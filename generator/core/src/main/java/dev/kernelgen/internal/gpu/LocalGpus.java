package dev.kernelgen.internal.gpu;

import dev.kernelgen.internal.process.Subprocess;
import java.io.IOException;
import java.util.List;

/** Finds the GPUs of the machine that kernelgen runs on. */
public final class LocalGpus {
  private LocalGpus() {}

  /** The architectures of its GPUs, from nvidia-smi; none where there is no driver. */
  public static List<Arch> gpus() {
    try {
      return Subprocess.lines(
              new ProcessBuilder("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"))
          .stream()
          .map(String::strip)
          .filter(line -> line.matches("\\d+\\.\\d"))
          .map(Arch::parse)
          .distinct()
          .sorted()
          .toList();
    } catch (IOException notInstalled) {
      return List.of();
    }
  }
}
