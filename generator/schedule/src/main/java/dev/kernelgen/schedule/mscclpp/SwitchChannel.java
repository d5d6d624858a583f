package dev.kernelgen.schedule.mscclpp;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Chunks;
import java.util.List;

/** One buffer of each rank of a group, bound to one address in the switch. The ranks are sorted. */
record SwitchChannel(Buffer buffer, List<Integer> ranks) {
  /** The channel through which an operation reaches these ranges, one on each member. */
  static SwitchChannel reaching(List<Chunks> ranges) {
    return new SwitchChannel(
        ranges.get(0).buffer(), ranges.stream().map(Chunks::rank).sorted().toList());
  }

  /**
   * Requires that the executor can open every switch channel. Each rank opens its channels in the
   * order in which it lists them, and each opening waits for all members.
   */
  static void requireAgreement(List<GpuEntry> gpus) {
    int[] opened = new int[gpus.size()];
    for (boolean moved = true; moved; ) {
      moved = false;
      for (int rank = 0; rank < gpus.size(); rank++) {
        while (opened[rank] < gpus.get(rank).switches().size()) {
          SwitchChannel next = gpus.get(rank).switches().get(opened[rank]);
          if (!next.notReady(gpus, opened).isEmpty()) {
            break;
          }
          next.ranks.forEach(member -> opened[member]++);
          moved = true;
        }
      }
    }
    for (int rank = 0; rank < gpus.size(); rank++) {
      if (opened[rank] < gpus.get(rank).switches().size()) {
        SwitchChannel stuck = gpus.get(rank).switches().get(opened[rank]);
        throw gpus.get(rank)
            .position()
            .error(
                "rank "
                    + rank
                    + "'s switch channel "
                    + opened[rank]
                    + " binds the "
                    + stuck.buffer
                    + " of ranks "
                    + stuck.ranks
                    + ", but rank "
                    + stuck.notReady(gpus, opened).get(0)
                    + " does not list it at that point; every member must list the same groups and buffers in the same order");
      }
    }
  }

  private List<Integer> notReady(List<GpuEntry> gpus, int[] opened) {
    return ranks.stream()
        .filter(
            member -> {
              List<SwitchChannel> own = gpus.get(member).switches();
              return opened[member] == own.size() || !own.get(opened[member]).equals(this);
            })
        .toList();
  }
}
