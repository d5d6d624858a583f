package dev.kernelgen.internal.catalog;

/** What a unit costs to compile besides its kernels, and how large one may grow. */
public record Packing(
    double unitSeconds,
    double maxSeconds,
    double unitMegabytes,
    double megabytesPerKernel,
    double megabytesPerSecond,
    double maxMegabytes) {
  /** How many units' worth some kernels are, by the tighter of the two caps. */
  public double load(int kernels, double seconds) {
    double megabytes = kernels * megabytesPerKernel + seconds * megabytesPerSecond;
    return Math.max(
        seconds / Math.max(1, maxSeconds - unitSeconds),
        megabytes / Math.max(1, maxMegabytes - unitMegabytes));
  }
}
