package dev.kernelgen.internal.measure;

import java.util.Map;

/**
 * The CPU time and peak memory of one compile.
 *
 * @param seconds the CPU time of all its processes
 * @param megabytes the most memory that its processes held at one time
 * @param megabytesByProgram the peak of each program that the compiler ran
 */
record CompileUsage(double seconds, double megabytes, Map<String, Double> megabytesByProgram) {}
