package dev.kernelgen.internal.options;

import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.Map;

/** Turns the variables that NCCL's builds set for its scripts into options. */
public final class Environment {
  private Environment() {}

  /** The arguments, with the options that these variables stand for. */
  public static Arguments applied(Map<String, String> variables, Arguments given) {
    boolean cmake = !given.has(Option.BUILD) && "1".equals(variables.get("NCCL_USE_CMAKE"));
    Arguments arguments = cmake ? given.with(Option.BUILD, "cmake") : given;
    String exact = variables.getOrDefault("NCCL_EXACT_KERNEL_NAMES", "");
    return switch (Words.lower(exact)) {
      case "1", "true", "on", "yes" -> arguments.with(Option.EXACT_KERNEL_NAMES, "true");
      case "", "0", "false", "off", "no" -> arguments;
      default ->
          throw Fail.because("NCCL_EXACT_KERNEL_NAMES is '" + exact + "'", "set it to 1 or 0");
    };
  }
}
