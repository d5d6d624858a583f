package dev.kernelgen.internal.nccl.log;

import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/** Says which collective's kernels run a call, given the name under which NCCL logs the call. */
final class LoggedCollectives {
  /** In the order of {@code ncclDataType_t}. */
  static final List<String> TYPES =
      List.of(
          "i8", "u8", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "bf16", "f8e4m3", "f8e5m2");

  /** In the order of {@code ncclRedOp_t}; every higher number is a user's PreMulSum. */
  static final List<String> REDUCTIONS = List.of("sum", "prod", "max", "min", "avg", "premulsum");

  /** The device code's names that differ from those, and the reductions that each one serves. */
  private static final Map<String, List<String>> DEVICE_REDUCTIONS =
      Map.of("minmax", List.of("min", "max"), "sumpostdiv", List.of("avg"));

  /**
   * A collective, as a selector names it.
   *
   * @param name empty for a call that runs no kernel
   * @param reduces whether its kernels differ by reduction and type
   * @param ownReductions those that a fork added, which no number in a log stands for
   */
  record Collective(String name, boolean reduces, SortedSet<String> ownReductions) {}

  private final Map<String, Collective> byLoggedName = new HashMap<>();

  private LoggedCollectives() {}

  /** Stock NCCL's calls, and those that the catalogs add or give kernels of their own. */
  static LoggedCollectives of(List<Inventory> catalogs) {
    LoggedCollectives all = new LoggedCollectives();
    List.of("AllReduce", "Reduce", "ReduceScatter").forEach(name -> all.add(name, name, true));
    List.of("AllGather", "Broadcast").forEach(name -> all.add(name, name, false));
    all.add("AllGatherV", "Broadcast", false);
    List.of("Send", "Recv", "SendRecv", "AlltoAll", "Gather", "Scatter")
        .forEach(name -> all.add(name, "SendRecv", false));
    // A tuning line says "Invalid" for what the host made of other calls, which are logged too.
    List.of("PutSignal", "Signal", "WaitSignal", "Invalid")
        .forEach(name -> all.add(name, "", false));
    for (Inventory catalog : catalogs) {
      catalog.rows().stream().filter(row -> row.exclusion().isEmpty()).forEach(all::addKernel);
      catalog.catalog().rules().answers().stream()
          .map(Rule::fact)
          .flatMap(words -> words.getOrDefault("coll", List.of()).stream())
          .filter(word -> all.find(word).isEmpty())
          .forEach(word -> all.add(word, word, false));
    }
    return all;
  }

  Optional<Collective> find(String loggedName) {
    return Optional.ofNullable(byLoggedName.get(Words.lower(loggedName)));
  }

  /** The {@link #REDUCTIONS} that a selector's word stands for; none if it is a fork's own. */
  static List<String> reductionsOf(String word) {
    String lower = Words.lower(word);
    return REDUCTIONS.contains(lower)
        ? List.of(lower)
        : DEVICE_REDUCTIONS.getOrDefault(lower, List.of());
  }

  private void addKernel(Row kernel) {
    AxisValue coll = kernel.point().values().get("coll");
    if (coll == null) {
      return;
    }
    Collective collective =
        find(coll.name())
            .filter(known -> known.name().equalsIgnoreCase(coll.name()))
            .orElseGet(() -> add(coll.name(), coll.name(), coll.tags().contains("reduction")));
    AxisValue red = kernel.point().values().get("red");
    if (red != null && reductionsOf(red.name()).isEmpty()) {
      collective.ownReductions().add(red.name());
    }
  }

  private Collective add(String loggedName, String name, boolean reduces) {
    Collective collective = new Collective(name, reduces, new TreeSet<>());
    byLoggedName.put(Words.lower(loggedName), collective);
    return collective;
  }
}
