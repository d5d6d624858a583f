package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Action.Address;
import dev.kernelgen.schedule.verify.Action.Space;
import dev.kernelgen.schedule.verify.Counts.Load;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/** Counts the bytes that a plan sends into and out of each rank or node, to find the busiest. */
final class Traffic {
  private final int ranksPerSite;
  private final long[] sent;
  private final long[] received;
  private boolean switched;

  private Traffic(int ranks, int ranksPerSite) {
    this.ranksPerSite = ranksPerSite;
    this.sent = new long[(ranks - 1) / ranksPerSite + 1];
    this.received = new long[sent.length];
  }

  static Load busiest(Program program, long messageBytes, int ranksPerSite) {
    Traffic traffic = new Traffic(program.layout().ranks(), ranksPerSite);
    for (Program.Block block : program.blocks()) {
      for (Action action : block.actions()) {
        if (action instanceof Action.Move move) {
          traffic.move(block.rank(), move);
        } else if (action instanceof Action.Queue queue) {
          traffic.carry(block.rank(), queue.to().rank(), wireBytes(queue.to(), queue.bytes()));
        }
      }
    }
    long most = Math.max(max(traffic.sent), max(traffic.received));
    return new Load((double) most / messageBytes, traffic.lowerBound(program.layout().schedule()));
  }

  private void move(int rank, Action.Move move) {
    OpKind kind = move.place().kind();
    if (!kind.usesSwitch()) {
      move.from().forEach(from -> carry(from.rank(), rank, wireBytes(from, move.bytes())));
      move.to().forEach(to -> carry(rank, to.rank(), wireBytes(to, move.bytes())));
    } else if (ranksPerSite == 1) {
      switched = true;
      long bytes = wireBytes(move.to().get(0), move.bytes());
      if (kind == OpKind.GROUP_REDUCE_STORE) {
        throughSwitch(move.from(), sent, rank, received, bytes);
      }
      throughSwitch(move.to(), received, rank, sent, bytes);
    }
  }

  /**
   * The switch sums or copies, so each member's link carries a range once, and so does the
   * caller's.
   */
  private static void throughSwitch(
      List<Address> members, long[] ofMembers, int caller, long[] ofCaller, long bytes) {
    members.forEach(member -> ofMembers[member.rank()] += bytes);
    ofCaller[caller] += bytes;
  }

  private void carry(int from, int to, long bytes) {
    if (from / ranksPerSite != to / ranksPerSite) {
      sent[from / ranksPerSite] += bytes;
      received[to / ranksPerSite] += bytes;
    }
  }

  /** Half of a packet is its flag. */
  private static long wireBytes(Address address, long bytes) {
    return address.space() == Space.PACKETS ? 2 * bytes : bytes;
  }

  private OptionalDouble lowerBound(Schedule schedule) {
    double sites = sent.length;
    double elsewhere = 1 - (double) ranksPerSite / schedule.ranks().size();
    double pairwise = 2 * (sites - 1) / sites;
    return switch (schedule.collective()) {
      // Even if a switch does the sums, each rank must receive every one.
      case ALL_REDUCE -> OptionalDouble.of(switched ? Math.min(1, pairwise) : pairwise);
      case ALL_GATHER, REDUCE_SCATTER -> OptionalDouble.of(elsewhere);
      case ALL_TO_ALL -> OptionalDouble.of(ranksPerSite * elsewhere);
      case OTHER -> OptionalDouble.empty();
    };
  }

  private static long max(long[] bytes) {
    return Arrays.stream(bytes).max().orElse(0);
  }
}
