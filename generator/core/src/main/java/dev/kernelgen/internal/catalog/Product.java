package dev.kernelgen.internal.catalog;

import java.util.List;
import java.util.Map;

/**
 * Nested loops over axes; the first is the outermost.
 *
 * @param each products that run in turn inside the innermost loop
 */
public record Product(Map<String, List<Value>> loops, List<Product> each, Source source) {
  /** How many combinations this gives. A double, so that it can't overflow. */
  public double size() {
    double size = each.isEmpty() ? 1 : each.stream().mapToDouble(Product::size).sum();
    for (List<Value> values : loops.values()) {
      size *= values.size();
    }
    return size;
  }
}
