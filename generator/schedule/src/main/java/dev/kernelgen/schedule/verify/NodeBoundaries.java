package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the memory and switch channels that join two nodes. Only a port can do that. */
final class NodeBoundaries {
  private record Crossing(int rank, ChannelType type, int peer) {}

  private final Conditions conditions;
  private final Findings findings;
  private final Set<Crossing> seen = new HashSet<>();

  private NodeBoundaries(Conditions conditions, Findings findings) {
    this.conditions = conditions;
    this.findings = findings;
  }

  static void check(Schedule schedule, Conditions conditions, Findings findings) {
    NodeBoundaries nodes = new NodeBoundaries(conditions, findings);
    OperationWalker.over(schedule, nodes::operation);
    // The executor opens all that a rank lists, whether or not an operation uses it.
    for (int id = 0; id < schedule.ranks().size(); id++) {
      int rank = id;
      schedule
          .ranks()
          .get(rank)
          .channels()
          .forEach(c -> nodes.link(new Crossing(rank, c.type(), c.peer())));
      schedule
          .ranks()
          .get(rank)
          .remoteBuffers()
          .forEach(b -> nodes.link(new Crossing(rank, b.via(), b.rank())));
    }
  }

  private void operation(Place place, Op op) {
    if (op instanceof Op.OnChannels on) {
      for (Channel channel : on.channels()) {
        link(new Crossing(place.rank(), channel.type(), channel.peer()), place);
      }
    } else if (op instanceof Op.Move move && move.via() != null) {
      ChannelType via = move.via();
      Stream.concat(move.from().stream(), move.to().stream())
          .forEach(chunks -> link(new Crossing(place.rank(), via, chunks.rank()), place));
    }
  }

  private void link(Crossing link, Place... user) {
    int here = conditions.nodeOf(link.rank());
    int there = conditions.nodeOf(link.peer());
    if (link.type() != ChannelType.PORT && here != there && seen.add(link)) {
      findings.fault(
          Kind.LIMIT,
          () ->
              (user.length == 0 ? "rank " + link.rank() + " lists a " : user[0] + " uses a ")
                  + link.type()
                  + " channel from node "
                  + here
                  + " to rank "
                  + link.peer()
                  + " on node "
                  + there
                  + "; use a port channel between nodes",
          user);
    }
  }
}
