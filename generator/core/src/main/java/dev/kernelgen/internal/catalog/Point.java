package dev.kernelgen.internal.catalog;

import java.util.Map;
import java.util.Set;

/**
 * One value for each of some axes, such as {@code coll=AllReduce type=f32}, and the tags that they
 * earn.
 *
 * @param values by axis; a kernel need not have every axis
 * @param tags those that the catalog puts on the combination
 */
public record Point(Map<String, AxisValue> values, Set<String> tags) {
  /** Has no axis, so only rules that name no kernels apply to it. */
  public static final Point NOWHERE = new Point(Map.of(), Set.of());

  public boolean has(String tag) {
    return tags.contains(tag)
        || values.values().stream().anyMatch(value -> value.tags().contains(tag));
  }
}
