package dev.kernelgen.schedule.mscclpp;

import dev.kernelgen.schedule.Collective;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a plan's collective. An unknown one has no result to check, so a name that may be meant for
 * a known one is refused.
 */
final class CollectiveName {
  /** The collectives with a size for each rank, such as alltoallv, really are others. */
  private static final Pattern UNEVEN = Pattern.compile(".*(allgather|reducescatter|alltoall)[vw]");

  private static final int MOST_SLIPS = 2;

  private CollectiveName() {}

  static Collective read(PlanObject top) {
    String name = top.text("collective");
    Collective collective = Collective.named(name);
    String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    if (collective != Collective.OTHER || UNEVEN.matcher(plain).matches()) {
      return collective;
    } else if (plain.isEmpty()) {
      throw top.error(
          "collective",
          "the collective has no name, so the result can't be checked; name it, as in \"allreduce\"");
    }
    Optional<String> meant =
        Stream.of(Collective.values())
            .filter(known -> known != Collective.OTHER)
            .map(Collective::toString)
            .filter(known -> plain.contains(known) || slips(plain, known) <= MOST_SLIPS)
            .findFirst();
    if (meant.isPresent()) {
      throw top.error(
          "collective",
          "the result of "
              + PlanObject.quoted(name)
              + " can't be checked; write "
              + PlanObject.quoted(meant.get())
              + ", or give a collective of your own a name that is unlike it");
    }
    return collective;
  }

  /** How many letters of the longer word the other lacks, in whatever order they stand. */
  private static int slips(String typed, String known) {
    StringBuilder missing = new StringBuilder(known);
    for (int i = 0; i < typed.length(); i++) {
      int at = missing.indexOf(typed.substring(i, i + 1));
      if (at >= 0) {
        missing.deleteCharAt(at);
      }
    }
    return missing.length() + Math.max(0, typed.length() - known.length());
  }
}
