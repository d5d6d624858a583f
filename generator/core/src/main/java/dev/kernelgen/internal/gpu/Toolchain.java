package dev.kernelgen.internal.gpu;

import dev.kernelgen.KernelgenException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the build compiles with.
 *
 * @param images empty where the user didn't say
 * @param cudaGiven false where {@code cuda} is only assumed
 */
public record Toolchain(List<Image> images, Cuda cuda, boolean cudaGiven) {
  public static Toolchain of(@Nullable String arch, @Nullable String cuda) {
    List<Image> images =
        arch == null ? List.of() : ArchList.parse(arch).stream().distinct().toList();
    Cuda toolkit = cuda == null ? Cuda.ASSUMED : Cuda.parse(cuda);
    for (Image image : images) {
      Optional<String> why = image.code().unknownTo(toolkit);
      if (why.isPresent()) {
        throw new KernelgenException(
            "CUDA "
                + toolkit
                + " can't compile for "
                + image.code()
                + ": "
                + why.get()
                + "; change --arch or --cuda");
      }
    }
    return new Toolchain(images, toolkit, cuda != null);
  }

  public List<Integer> gpus() {
    return ArchList.gpusOf(images);
  }
}
