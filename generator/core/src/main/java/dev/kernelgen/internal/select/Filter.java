package dev.kernelgen.internal.select;

import dev.kernelgen.internal.kernel.Row;
import java.util.function.Predicate;

/**
 * A library's own way to drop rows, which kernelgen must copy to match its output. Unlike a
 * selection it leaves no stub, so a call to a dropped row does nothing, unless the host is steered
 * or the build is attached.
 *
 * @param name what the library's users call it
 */
public record Filter(String name, Predicate<Row> keeps) {
  public static final Filter NONE = new Filter("", row -> true);
}
