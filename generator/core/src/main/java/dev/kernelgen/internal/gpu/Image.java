package dev.kernelgen.internal.gpu;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One entry of a fat binary.
 *
 * @param compiledAs the virtual architecture, which decides the macros that guards see
 * @param code the architecture of the machine code or PTX
 */
public record Image(Arch compiledAs, Arch code, boolean ptx) {
  /** The driver takes machine code before PTX, and then the closest architecture. */
  private static final Comparator<Image> PREFERENCE =
      Comparator.comparing((Image image) -> !image.ptx)
          .thenComparingInt(image -> image.code.gpu())
          .thenComparing(image -> image.code.scope());

  public static Image machineCode(Arch arch) {
    return new Image(arch, arch, false);
  }

  /** The image that a GPU loads. */
  public static Optional<Image> loadedOn(int gpu, List<Image> images) {
    return images.stream()
        .filter(image -> image.ptx ? image.code.jitsOn(gpu) : image.code.runsOn(gpu))
        .max(PREFERENCE);
  }

  public String nvccFlag() {
    return "-gencode=arch=compute_" + compiledAs + ",code=" + this;
  }

  @Override
  public String toString() {
    return (ptx ? "compute_" : "sm_") + code;
  }
}
