/**
 * Learns what a catalog's kernels cost to compile, by compiling a few of them.
 *
 * <p>A <i>probe</i> is a unit that is made only to be timed. {@code Sampler} chooses the probes,
 * {@code CompileCommand} and {@code UsageMeter} compile them, {@code CostFitter} turns their times
 * into a model, and {@code CostsFile} writes it as a catalog that others extend.
 */
package dev.kernelgen.internal.measure;
