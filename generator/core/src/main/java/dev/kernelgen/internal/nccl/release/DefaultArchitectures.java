package dev.kernelgen.internal.nccl.release;

import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.gpu.Cuda;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.util.List;
import java.util.Optional;

/**
 * What NCCL compiles for when it is told nothing, from its common.mk and CMakeLists.txt. CMake's
 * list for CUDA 13 also names 50 to 70, which that toolkit refuses; the table leaves them out.
 */
public final class DefaultArchitectures {
  private DefaultArchitectures() {}

  /** The last row that applies, as {@code --arch} would spell it. */
  public static Optional<String> of(String release, Settings.Build build, Cuda cuda) {
    List<String> releases = List.copyOf(Fingerprints.releases());
    return Io.resource("templates/nccl-architectures.tsv")
        .lines()
        .skip(1)
        .map(line -> Words.split(line, "\t"))
        .filter(
            row ->
                releases.indexOf(row.get(0)) <= releases.indexOf(release)
                    && row.get(1).equals(Words.spelling(build))
                    && cuda.atLeast(Cuda.parse(row.get(2))))
        .map(row -> row.get(3))
        .reduce((earlier, later) -> later);
  }
}
