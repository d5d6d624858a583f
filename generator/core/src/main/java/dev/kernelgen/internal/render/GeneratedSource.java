package dev.kernelgen.internal.render;

import dev.kernelgen.internal.kernel.Compilation;
import dev.kernelgen.internal.kernel.GpuCoverage;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.text.Fail;
import java.util.List;

/**
 * A generated file that the build compiles: a unit, or an output with {@code compile}.
 *
 * @param kernels those whose targets and flags it takes; empty for a file of the whole catalog
 */
public record GeneratedSource(String file, List<Row> kernels) {
  /** Fails if the catalog puts kernels together that it wants compiled in different ways. */
  public Compilation compilation(GpuCoverage coverage) {
    if (kernels.isEmpty()) {
      return coverage.commonCompilation();
    }
    Row first = kernels.get(0);
    Compilation compilation = coverage.compilation(first);
    for (Row other : kernels) {
      if (!coverage.compilation(other).equals(compilation)) {
        throw Fail.at(
            other.source(),
            file
                + " would hold '"
                + first.label()
                + "', which takes "
                + compilation
                + ", and '"
                + other.label()
                + "', which takes "
                + coverage.compilation(other),
            "give them different files under 'names', or use --layout packed");
      }
    }
    return compilation;
  }
}
