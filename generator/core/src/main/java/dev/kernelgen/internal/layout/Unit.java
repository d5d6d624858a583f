package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.Row;
import java.util.List;

/**
 * One generated source file of kernels, and so one run of the compiler.
 *
 * @param kernels empty in a file that exists only for the build's dependency scan
 * @param sample a kernel that stands for all in it, for names such as the header
 * @param targets the images chosen for it; empty where the build's own flags apply
 * @param seconds estimated CPU time to compile it
 */
public record Unit(
    String file, List<Row> kernels, Row sample, List<Image> targets, double seconds) {}
