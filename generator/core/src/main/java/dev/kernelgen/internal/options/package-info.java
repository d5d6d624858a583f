/** A run's options, as text and as typed values. The package {@code command} parses them. */
package dev.kernelgen.internal.options;
