package dev.kernelgen.internal.kernel;

import dev.kernelgen.internal.gpu.Image;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a kernel's file is compiled, where that differs from the rest of the build. Only kernels that
 * agree on this can share a file.
 *
 * @param targets replace the build's architectures, unless there are none
 * @param flags follow the build's flags
 */
public record Compilation(List<Image> targets, List<String> flags) {
  public List<String> gencode() {
    return targets.stream().map(Image::nvccFlag).toList();
  }

  @Override
  public String toString() {
    List<String> own =
        Stream.concat(targets.stream().map(Image::toString), flags.stream()).toList();
    return own.isEmpty() ? "the build's targets and flags" : String.join(" ", own);
  }
}
