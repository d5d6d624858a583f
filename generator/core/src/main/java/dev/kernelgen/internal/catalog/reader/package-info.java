/**
 * The first step: reads a YAML file, and those it extends, into a {@link
 * dev.kernelgen.internal.catalog.Catalog}. {@code CatalogReader} is the way in.
 */
package dev.kernelgen.internal.catalog.reader;
