package dev.kernelgen.internal.gpu;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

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

  public static Image ptx(Arch arch) {
    return new Image(arch, arch, true);
  }

  /** The image that a GPU loads. */
  public static Optional<Image> loadedOn(int gpu, Collection<Image> images) {
    return images.stream().filter(image -> image.serves(gpu)).max(PREFERENCE);
  }

  /** Whether a GPU can load this image, if it has no better one. */
  public boolean serves(int gpu) {
    return ptx ? code.jitsOn(gpu) : code.runsOn(gpu);
  }

  /** The architecture of this image that a toolkit lacks, and why. */
  Optional<String> unknownTo(Cuda cuda) {
    return Stream.of(code, compiledAs)
        .flatMap(arch -> arch.unknownTo(cuda).map(why -> arch + ": " + why).stream())
        .findFirst();
  }

  /** nvcc makes family code from a family's virtual architecture, whatever the code is called. */
  boolean isFamilyCode() {
    return !ptx
        && code.scope() != Arch.Scope.SPECIFIC
        && (code.scope() == Arch.Scope.FAMILY || compiledAs.scope() == Arch.Scope.FAMILY);
  }

  /** The image as a built file shows it, which doesn't say what it was compiled as. */
  public Image asBuilt() {
    Arch arch = isFamilyCode() ? new Arch(code.sm(), Arch.Scope.FAMILY) : code;
    return new Image(arch, arch, ptx);
  }

  public static String list(Collection<Image> images) {
    return String.join(", ", images.stream().map(Image::toString).toList());
  }

  public String nvccFlag() {
    return "-gencode=arch=compute_" + compiledAs + ",code=" + this;
  }

  @Override
  public String toString() {
    return (ptx ? "compute_" : "sm_") + code;
  }
}
