package dev.kernelgen.schedule;

/** A schedule, with the settings that MSCCL++'s executor runs it under. */
public record Plan(Schedule schedule, Settings settings) {
  /** The most ranks in a plan. */
  public static final int MAX_RANKS = 1024;

  /** The most operations in a plan. */
  public static final int MAX_OPERATIONS = 4_000_000;

  /**
   * The fields of a plan beside its schedule. The two message sizes are unsigned.
   *
   * @param packets whether the protocol is LL, which doubles the scratch to make room for flags
   */
  public record Settings(
      String name,
      boolean packets,
      int threadsPerBlock,
      boolean reuseResources,
      boolean doubleScratch,
      int alignment,
      long minMessageSize,
      long maxMessageSize) {
    /** 2^64-1. */
    public static final long ANY_SIZE = -1L;

    /** The Simple protocol, with a scratch buffer of the plan's own. */
    public static Settings simple(
        String name, int threadsPerBlock, long minMessageSize, long maxMessageSize) {
      return new Settings(
          name, false, threadsPerBlock, false, false, 16, minMessageSize, maxMessageSize);
    }
  }
}
