package dev.kernelgen.schedule.internal.builtin;

import static dev.kernelgen.schedule.Chunks.input;
import static dev.kernelgen.schedule.Chunks.output;
import static dev.kernelgen.schedule.Chunks.scratch;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import dev.kernelgen.schedule.internal.builtin.Schedules.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The AllReduces in which a rank talks to all its peers at once. A rank's <em>neighbours</em> are
 * the other ranks of its node. Its <em>partners</em> are the ranks at its position in the other
 * nodes.
 */
final class AllPairs {
  /**
   * The largest NVLink domain. Many more would overfill the block that adds up what has arrived.
   */
  private static final int MAX_GROUP = 72;

  /** The executor's ten sources of a sum, less the sum so far. */
  private static final int ADDENDS = 9;

  /** One rank, in one instance. */
  private record Seat(int rank, int instance) {}

  private final Shape shape;
  private final int perNode;
  private final int nodes;
  private final ScheduleBuilder builder;

  private AllPairs(Shape shape, int perNode) {
    if (perNode < 1 || shape.ranks() % perNode != 0) {
      throw new IllegalArgumentException(
          shape.ranks() + " ranks do not divide into nodes of " + perNode + " ranks");
    }
    this.shape = shape;
    this.perNode = perNode;
    this.nodes = shape.ranks() / perNode;
    if (Math.max(perNode, nodes) > MAX_GROUP) {
      throw new IllegalArgumentException(
          "at most "
              + MAX_GROUP
              + " ranks can exchange data pair by pair, not "
              + Math.max(perNode, nodes)
              + "; use a ring, or two-level-allreduce with up to "
              + MAX_GROUP
              + " nodes of "
              + MAX_GROUP
              + " ranks");
    }
    this.builder = shape.builder(Collective.ALL_REDUCE, shape.ranks());
  }

  static Schedule allReduce(Shape shape, int ranksPerNode) {
    AllPairs pairs = new AllPairs(shape, ranksPerNode);
    return pairs.build(pairs::byPuts);
  }

  static Schedule allReduceOnSwitch(Shape shape) {
    AllPairs pairs = new AllPairs(shape, shape.ranks());
    return pairs.build(pairs::bySwitch);
  }

  private Schedule build(BiConsumer<Seat, BlockTeam> body) {
    for (int instance = 0; instance < shape.instances(); instance++) {
      Link[][] links = new Link[shape.ranks()][shape.ranks()];
      for (int rank = 0; rank < shape.ranks(); rank++) {
        List<Integer> peers = new ArrayList<>(neighbours(rank));
        peers.addAll(partners(rank));
        Link[] own = links[rank];
        for (int peer : peers) {
          ChannelType type = peer / perNode == rank / perNode ? shape.channel() : ChannelType.PORT;
          own[peer] = peer < rank ? links[peer][rank] : builder.connect(type, rank, peer);
        }
        body.accept(
            new Seat(rank, instance),
            new BlockTeam(builder, rank, instance, shape.instances(), peers, peer -> own[peer]));
      }
    }
    return builder.build();
  }

  /**
   * Each rank sums one slice over its node, then one chunk of that slice over all nodes, and the
   * totals go back the way that they came. No handshake is needed. A rank writes a peer's output
   * only with a sum that the peer has added to, and it ends only when every sum is complete, so no
   * scratch is still in use when the next launch begins.
   */
  private void byPuts(Seat seat, BlockTeam team) {
    int rank = seat.rank();
    int first = seat.instance() * shape.ranks();
    int slice = first + rank % perNode * nodes;
    int chunk = slice + rank / perNode;
    // In scratch, each neighbour has room for a slice, and after those each partner for a chunk.
    int inbox = seat.instance() * (shape.ranks() - 1);
    int farInbox = inbox + (perNode - 1) * nodes;
    List<Integer> neighbours = neighbours(rank);
    List<Integer> partners = partners(rank);
    Buffer partial = neighbours.isEmpty() ? Buffer.INPUT : Buffer.OUTPUT;
    if (!neighbours.isEmpty()) {
      team.exchange(
          neighbours,
          peer -> input(rank, first + peer % perNode * nodes).spanning(nodes),
          peer -> scratch(peer, inbox + neighbours(peer).indexOf(rank) * nodes).spanning(nodes));
      sum(team, input(rank, slice).spanning(nodes), inbox, neighbours.size());
    }
    if (!partners.isEmpty()) {
      team.exchange(
          partners,
          peer -> new Chunks(rank, partial, slice + peer / perNode, 1),
          peer -> scratch(peer, farInbox + partners(peer).indexOf(rank)));
      sum(team, new Chunks(rank, partial, chunk, 1), farInbox, partners.size());
      team.exchange(partners, peer -> output(rank, chunk), peer -> output(peer, chunk));
    }
    if (!neighbours.isEmpty()) {
      if (!partners.isEmpty()) {
        team.meet();
      }
      team.exchange(
          neighbours,
          peer -> output(rank, slice).spanning(nodes),
          peer -> output(peer, slice).spanning(nodes));
    }
  }

  /** The first handshake shows that every input is ready, and the second that every total is. */
  private void bySwitch(Seat seat, BlockTeam team) {
    int rank = seat.rank();
    int chunk = seat.instance() * shape.ranks() + rank;
    List<Integer> everyone = IntStream.range(0, shape.ranks()).boxed().toList();
    // In place, one switch channel serves both ends.
    Chunks total = shape.inPlace() ? input(rank, chunk) : output(rank, chunk);
    team.shakeHands();
    team.meet();
    team.leader().reduceOverGroup(everyone, input(rank, chunk), total);
    team.meet();
    team.shakeHands();
  }

  /** Adds the ranges that have arrived in scratch to the rank's own, and stores it as output. */
  private static void sum(BlockTeam team, Chunks own, int inbox, int arrived) {
    Chunks total = output(own.rank(), own.index()).spanning(own.count());
    team.meet();
    for (int done = 0; done < arrived; done += ADDENDS) {
      List<Chunks> sources = new ArrayList<>(List.of(done == 0 ? own : total));
      for (int slot = done; slot < Math.min(arrived, done + ADDENDS); slot++) {
        sources.add(scratch(own.rank(), inbox + slot * own.count()).spanning(own.count()));
      }
      team.leader().move(OpKind.REDUCE, null, sources, List.of(total));
    }
    team.meet();
  }

  /** Each rank starts with the one after itself, so that no rank is everyone's first. */
  private List<Integer> neighbours(int rank) {
    int first = rank / perNode * perNode;
    return IntStream.range(1, perNode).mapToObj(i -> first + (rank + i) % perNode).toList();
  }

  private List<Integer> partners(int rank) {
    return IntStream.range(1, nodes).mapToObj(i -> (rank + i * perNode) % shape.ranks()).toList();
  }
}
