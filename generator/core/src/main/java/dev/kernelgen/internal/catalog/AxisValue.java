package dev.kernelgen.internal.catalog;

import java.util.Map;
import java.util.Set;

/** One value of an axis, with its spellings. */
public record AxisValue(String name, Set<String> tags, Map<String, String> spellings) {}
