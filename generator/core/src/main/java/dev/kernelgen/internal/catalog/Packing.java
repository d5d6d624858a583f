package dev.kernelgen.internal.catalog;

/** What a unit costs to compile besides its kernels, and how large one may grow. */
public record Packing(
    double unitSeconds,
    double maxSeconds,
    double unitMegabytes,
    double megabytesPerSecond,
    double maxMegabytes) {
  /** The most seconds of kernels that keep a unit within both caps. */
  public double capacity() {
    double byMemory =
        megabytesPerSecond == 0 ? maxSeconds : (maxMegabytes - unitMegabytes) / megabytesPerSecond;
    return Math.max(1, Math.min(maxSeconds - unitSeconds, byMemory));
  }
}
