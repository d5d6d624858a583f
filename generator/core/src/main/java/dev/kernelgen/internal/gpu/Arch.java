package dev.kernelgen.internal.gpu;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Words;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An SM architecture as nvcc names it: 90, 100f or 120a. */
public record Arch(int sm, Scope scope) {
  /** Which GPUs may run the code, from the widest to the narrowest. */
  public enum Scope {
    PLAIN(""),
    FAMILY("f"),
    SPECIFIC("a");

    private final String suffix;

    Scope(String suffix) {
      this.suffix = suffix;
    }
  }

  private static final Pattern NAME =
      Pattern.compile("(?:sm_?|compute_)?(1\\d|[3-9])\\.?(\\d)([af]?)");
  private static final int THOR_BEFORE_CUDA_13 = 101;
  private static final int THOR = 110;
  private static final Cuda RENAMED_THOR = new Cuda(13000);
  private static final Cuda FIRST_WITH_FAMILIES = new Cuda(12090);

  public static Arch parse(String text) {
    Matcher name = NAME.matcher(Words.lower(text.strip()));
    if (!name.matches()) {
      throw new KernelgenException(
          "'" + text + "' is not an SM architecture; write it like 90, 100f or 120a");
    }
    Scope scope =
        switch (name.group(3)) {
          case "a" -> Scope.SPECIFIC;
          case "f" -> Scope.FAMILY;
          default -> Scope.PLAIN;
        };
    return new Arch(Integer.parseInt(name.group(1) + name.group(2)), scope);
  }

  /** The GPU of this name. CUDA 13 renamed sm_101 to sm_110; both names give 110. */
  public int gpu() {
    return sm == THOR_BEFORE_CUDA_13 ? THOR : sm;
  }

  /** Whether machine code for this architecture runs on a GPU. */
  public boolean runsOn(int target) {
    return scope == Scope.SPECIFIC ? target == gpu() : target / 10 == gpu() / 10 && target >= gpu();
  }

  /** Whether the driver can compile PTX for this architecture for a GPU. */
  public boolean jitsOn(int target) {
    return scope == Scope.PLAIN ? target >= gpu() : runsOn(target);
  }

  /** Whether code compiled as this architecture sees the macro that stands for {@code needed}. */
  public boolean provides(Arch needed) {
    return sm == needed.sm && scope.compareTo(needed.scope) >= 0;
  }

  /** Why a toolkit can't compile for this architecture, if it can't. */
  public Optional<String> unknownTo(Cuda cuda) {
    if (sm == THOR_BEFORE_CUDA_13 && cuda.atLeast(RENAMED_THOR)) {
      return Optional.of("CUDA 13 renamed it to " + new Arch(THOR, scope));
    } else if (scope == Scope.FAMILY && sm < 100) {
      return Optional.of("family targets begin with 100f");
    } else if (scope == Scope.SPECIFIC && sm < 90) {
      return Optional.of("architecture-specific targets begin with 90a");
    }
    Cuda first = firstToolkit();
    return cuda.atLeast(first) ? Optional.empty() : Optional.of("it needs CUDA " + first);
  }

  private Cuda firstToolkit() {
    if (sm == THOR) {
      return RENAMED_THOR;
    } else if (scope == Scope.FAMILY || sm == 103 || sm == 121) {
      return FIRST_WITH_FAMILIES;
    } else if (sm >= 100) {
      return new Cuda(sm == 120 ? 12080 : 12070);
    }
    return sm >= 89 ? new Cuda(11080) : Cuda.ANY;
  }

  @Override
  public String toString() {
    return sm + scope.suffix;
  }
}
