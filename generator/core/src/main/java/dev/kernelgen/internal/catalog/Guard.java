package dev.kernelgen.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.Cuda;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a kernel needs in order to have a body.
 *
 * @param sm the lowest architecture; 0 for any
 * @param sms the only architectures; empty for any
 * @param expressions free-form preprocessor conditions
 */
public record Guard(Cuda cuda, int sm, List<Arch> sms, List<String> expressions) {
  public static final Guard NONE = new Guard(Cuda.ANY, 0, List.of(), List.of());

  public boolean isNone() {
    return cuda.code() == 0 && sm == 0 && sms.isEmpty() && expressions.isEmpty();
  }

  /** The stricter of the two in each respect. */
  public Guard and(Guard other) {
    List<Arch> common =
        sms.isEmpty() || other.sms.isEmpty()
            ? Stream.concat(sms.stream(), other.sms.stream()).toList()
            : sms.stream().filter(other.sms::contains).toList();
    return new Guard(
        cuda.max(other.cuda),
        Math.max(sm, other.sm),
        common,
        Stream.concat(expressions.stream(), other.expressions.stream()).distinct().toList());
  }

  public boolean keepsBody(Arch compiledAs) {
    return compiledAs.sm() >= sm && (sms.isEmpty() || sms.stream().anyMatch(compiledAs::provides));
  }

  /** The architectures that keep the body, in words. */
  public String architectures() {
    return sms.isEmpty()
        ? "sm_" + sm + " or later"
        : sms.stream().map(arch -> "sm_" + arch).collect(joining(" or "));
  }

  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    if (cuda.code() > 0) {
      parts.add("CUDA " + cuda);
    }
    if (sm > 0 || !sms.isEmpty()) {
      parts.add(architectures());
    }
    parts.addAll(expressions);
    return parts.isEmpty() ? "none" : String.join(", ", parts);
  }
}
