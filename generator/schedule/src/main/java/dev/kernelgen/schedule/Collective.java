package dev.kernelgen.schedule;

import java.util.Locale;
import java.util.stream.Stream;

/** What a schedule must compute. {@link #toString} is the name in an MSCCL++ plan. */
public enum Collective {
  ALL_REDUCE,
  ALL_GATHER,
  REDUCE_SCATTER,
  ALL_TO_ALL,
  /** Any other, such as {@code sendrecv}. All but its result can be verified. */
  OTHER;

  /** The collective of a plan's name for it, whatever its letter case and separators. */
  public static Collective named(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceAll("[\\s_.-]", "");
    return Stream.of(values())
        .filter(known -> known.toString().equals(plain))
        .findFirst()
        .orElse(OTHER);
  }

  /** How many output chunks go with this many input chunks. */
  public long outputChunks(int inputChunks, int ranks) {
    return switch (this) {
      case ALL_REDUCE, ALL_TO_ALL, OTHER -> inputChunks;
      case ALL_GATHER -> (long) inputChunks * ranks;
      case REDUCE_SCATTER -> inputChunks / ranks;
    };
  }

  @Override
  public String toString() {
    return name().replace("_", "").toLowerCase(Locale.ROOT);
  }
}
