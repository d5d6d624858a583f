package dev.kernelgen.internal.catalog;

import java.util.Map;
import java.util.Set;

/**
 * The spellings of a catalog's values, each as {@code axis.spelling}.
 *
 * @param sources where each is first written
 * @param matched those that a product or a matcher reads
 */
public record Spellings(Map<String, SourceLine> sources, Set<String> matched) {}
