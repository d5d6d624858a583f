package dev.kernelgen.internal.catalog;

import java.util.Map;

/** A dimension of a catalog, with its values in order. */
public record Axis(String name, Map<String, Value> values) {}
