package dev.kernelgen.internal.catalog;

/**
 * The packed layout's settings: the fixed cost of compiling a file, and how large one may grow.
 *
 * @param maxSeconds infinite where the catalog leaves this cap to its measured costs
 * @param maxMegabytes likewise
 * @param otherSeconds the library's other sources, which want the same jobs
 * @param timed whether these figures and the {@code costs} rules come from timing real compiles
 */
public record Packing(
    double unitSeconds,
    double maxSeconds,
    double unitMegabytes,
    double megabytesPerKernel,
    double megabytesPerSecond,
    double maxMegabytes,
    double otherSeconds,
    boolean timed) {
  public static final double USUAL_MAX_SECONDS = 120;
  public static final double USUAL_MAX_MEGABYTES = 1000;

  /** The peak memory of a unit whose kernels cost some seconds. */
  public double megabytes(int kernels, double seconds) {
    return unitMegabytes + growth(kernels, seconds);
  }

  /** How many units' worth some kernels are, by the tighter of the two caps. */
  public double load(int kernels, double seconds) {
    return Math.max(
        seconds / Math.max(1, maxSeconds - unitSeconds),
        growth(kernels, seconds) / Math.max(1, maxMegabytes - unitMegabytes));
  }

  public Packing withMaxMegabytes(double megabytes) {
    return new Packing(
        unitSeconds,
        maxSeconds,
        unitMegabytes,
        megabytesPerKernel,
        megabytesPerSecond,
        megabytes,
        otherSeconds,
        timed);
  }

  private double growth(int kernels, double seconds) {
    return kernels * megabytesPerKernel + seconds * megabytesPerSecond;
  }
}
