package dev.kernelgen.internal.select;

import dev.kernelgen.internal.kernel.Row;
import java.util.function.Predicate;

/**
 * A row filter that a library's own generator has, such as NCCL's {@code ONLY_FUNCS}, which
 * kernelgen copies to match its output. Unlike a selection it leaves no stub, so a call to a
 * dropped row does nothing, unless the host is steered or the build is attached.
 *
 * @param name what the library's users call it
 */
public record Filter(String name, Predicate<Row> keeps) {
  public static final Filter NONE = new Filter("", row -> true);
}
