package dev.kernelgen.internal.nccl;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Words;
import java.util.Objects;

/** The variables through which NCCL's builds speak to its scripts. */
public final class Environment {
  private Environment() {}

  public static boolean usesCmake() {
    return "1".equals(System.getenv("NCCL_USE_CMAKE"));
  }

  public static boolean wantsExactKernelNames() {
    String value = Objects.requireNonNullElse(System.getenv("NCCL_EXACT_KERNEL_NAMES"), "");
    return switch (Words.lower(value)) {
      case "1", "true", "on", "yes" -> true;
      case "", "0", "false", "off", "no" -> false;
      default ->
          throw new KernelgenException(
              "NCCL_EXACT_KERNEL_NAMES is '" + value + "'; set it to 1 or 0");
    };
  }
}
