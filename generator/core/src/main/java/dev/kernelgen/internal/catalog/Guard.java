package dev.kernelgen.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.Cuda;
import dev.kernelgen.internal.gpu.SmRange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The toolkit, architectures and macros that a kernel needs. Without them, {@code #if} removes its
 * body.
 *
 * @param range the lowest and the highest architecture
 * @param sms the only architectures; empty for any
 * @param expressions free-form preprocessor conditions
 * @param implicit whether the library's own code applies some of it, so the reference output
 *     doesn't
 */
public record Guard(
    Cuda cuda, SmRange range, List<Arch> sms, List<String> expressions, boolean implicit) {
  public static final Guard NONE = new Guard(Cuda.ANY, SmRange.ANY, List.of(), List.of(), false);

  public boolean isNone() {
    return cuda.code() == 0 && !needsArch() && expressions.isEmpty();
  }

  public boolean needsArch() {
    return !range.equals(SmRange.ANY) || !sms.isEmpty();
  }

  /** The lowest architecture; 0 for any. */
  public int sm() {
    return range.first();
  }

  /** The stricter of the two in each respect. */
  public Guard and(Guard other) {
    List<Arch> common =
        sms.isEmpty() || other.sms.isEmpty()
            ? Stream.concat(sms.stream(), other.sms.stream()).toList()
            : sms.stream().filter(other.sms::contains).toList();
    return new Guard(
        cuda.max(other.cuda),
        range.and(other.range),
        common,
        Stream.concat(expressions.stream(), other.expressions.stream()).distinct().toList(),
        implicit || other.implicit);
  }

  public boolean keepsBody(Arch compiledAs) {
    return range.contains(compiledAs.sm())
        && (sms.isEmpty() || sms.stream().anyMatch(compiledAs::provides));
  }

  /** Whether the guard is meant for a GPU, whatever the build compiles. */
  public boolean allows(int gpu) {
    return range.contains(gpu) && (sms.isEmpty() || sms.stream().anyMatch(sm -> sm.runsOn(gpu)));
  }

  /** The architectures that keep the body, in words. */
  public String architectures() {
    return sms.isEmpty()
        ? range.toString()
        : sms.stream().map(arch -> "sm_" + arch).collect(joining(" or "));
  }

  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    if (cuda.code() > 0) {
      parts.add("CUDA " + cuda);
    }
    if (needsArch()) {
      parts.add(architectures());
    }
    parts.addAll(expressions);
    return parts.isEmpty() ? "none" : String.join(", ", parts);
  }
}
