package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Channel;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.PlanException;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.OperandRoles.Role;
import java.util.BitSet;
import java.util.List;

/** Refuses a plan that is malformed, or that uses something which the verifier doesn't model. */
final class PlanValidator {
  private static final int MAX_CHUNKS = 1 << 20;
  private static final int VECTOR_BYTES = 16;

  private final Plan.Settings settings;
  private final Schedule schedule;
  private final Conditions conditions;

  /** By rank, the scratch chunks used for plain data, and those that packets lie over. */
  private final BitSet[] plain;

  private final BitSet[] underPackets;

  private PlanValidator(Plan plan, Conditions conditions) {
    this.conditions = conditions;
    settings = plan.settings();
    schedule = plan.schedule();
    plain = new BitSet[schedule.ranks().size()];
    underPackets = new BitSet[plain.length];
    for (int rank = 0; rank < plain.length; rank++) {
      plain[rank] = new BitSet();
      underPackets[rank] = new BitSet();
    }
  }

  static void require(Plan plan, Conditions conditions) {
    PlanValidator checks = new PlanValidator(plan, conditions);
    checks.sizes();
    checks.settings();
    OperationWalker.over(plan.schedule(), checks::operation);
  }

  private void sizes() {
    int ranks = schedule.ranks().size();
    int input = schedule.inputChunks();
    if (ranks < 1 || ranks > Plan.MAX_RANKS) {
      throw new PlanException(
          "the plan has " + ranks + " ranks; it may have 1 to " + Plan.MAX_RANKS);
    }
    if (schedule.operations() > Plan.MAX_OPERATIONS) {
      throw new PlanException("the plan has more than " + Plan.MAX_OPERATIONS + " operations");
    }
    Collective collective = schedule.collective();
    long output =
        collective == Collective.OTHER
            ? schedule.outputChunks()
            : collective.outputChunks(input, ranks);
    if (input < 1 || Math.max(input, output) > MAX_CHUNKS) {
      throw new PlanException("the input and the output may have 1 to " + MAX_CHUNKS + " chunks");
    }
    if (collective == Collective.OTHER && schedule.inPlace() && input != output) {
      throw PlanException.inField(
          "inplace",
          "in place, an unknown collective is modelled only if its input and output are equally large");
    }
    boolean scattered =
        collective == Collective.REDUCE_SCATTER || collective == Collective.ALL_TO_ALL;
    if (scattered && input % ranks != 0) {
      throw new PlanException(
          collective + " cannot divide " + input + " input chunks among " + ranks + " ranks");
    }
    for (int id = 0; id < ranks; id++) {
      Schedule.Rank rank = schedule.ranks().get(id);
      if (rank.scratchChunks() > MAX_CHUNKS) {
        throw new PlanException("rank " + id + " has more than " + MAX_CHUNKS + " scratch chunks");
      }
      if (rank.semaphores().stream().anyMatch(initial -> initial < 0)) {
        throw new PlanException("rank " + id + ": a semaphore that starts below 0 is not modelled");
      }
    }
  }

  private void settings() {
    if (settings.alignment() < 1 || settings.alignment() % VECTOR_BYTES != 0) {
      throw PlanException.inField(
          "buffer_alignment",
          "buffer_alignment "
              + settings.alignment()
              + " is not modelled: the executor handles what is left after whole 16-byte vectors differently; use a multiple of 16");
    }
    if (Long.compareUnsigned(settings.minMessageSize(), settings.maxMessageSize()) > 0) {
      throw PlanException.inField(
          "min_message_size",
          "min_message_size is above max_message_size, so the plan can never run");
    }
  }

  private void operation(Place place, Op op) {
    if (op instanceof Op.Move move) {
      move(place, move);
    } else if (op instanceof Op.OnChannels on) {
      for (Channel channel : on.channels()) {
        if (channel.type() == ChannelType.SWITCH) {
          throw new PlanException(place, "a switch channel has no signals");
        }
        peer(place, channel.peer());
        if (on.kind() == OpKind.FLUSH && channel.type() != ChannelType.PORT) {
          throw new PlanException(place, "only a port channel can be flushed");
        }
        if (channel.type() != on.channels().get(0).type()) {
          throw new PlanException(place, "one operation cannot use both types of channel");
        }
      }
    } else if (op instanceof Op.OnSemaphores on) {
      int declared = schedule.ranks().get(place.rank()).semaphores().size();
      for (int id : on.ids()) {
        if (id < 0 || id >= declared) {
          throw new PlanException(
              place, "semaphore " + id + " is out of range: the rank has " + declared);
        }
      }
    } else if (op instanceof Op.Barrier barrier && (barrier.id() < 0 || barrier.blocks() < 1)) {
      throw new PlanException(place, "a barrier needs an id of 0 or more, and at least 1 block");
    } else if (op instanceof Op.Pipeline pipeline) {
      if (place.inner() >= 0) {
        throw new PlanException(place, "the loader does not read a pipeline inside a pipeline");
      }
      if (pipeline.unitBytes() < 1
          || pipeline.unitBytes() % VECTOR_BYTES != 0
          || pipeline.chunks() < 1
          || pipeline.chunks() > MAX_CHUNKS) {
        throw new PlanException(
            place,
            "a pipeline is modelled only with a unit_size that is a positive multiple of 16, and 1 to "
                + MAX_CHUNKS
                + " chunks");
      }
    }
  }

  private void move(Place place, Op.Move move) {
    OperandRoles signature = OperandRoles.of(move);
    int sources = move.from().size();
    int targets = move.to().size();
    if (!signature.from().accepts(sources)
        || !signature.to().accepts(targets)
        || (signature.paired() && sources != targets)) {
      throw new PlanException(
          place,
          move.kind() + " does not take " + sources + " sources and " + targets + " targets");
    }
    if (move.share().index() < 0
        || move.share().index() >= move.share().of()
        || move.share().of() > ExecutorLimits.MAX_BLOCKS) {
      throw new PlanException(
          place, "tb_id must be below tbg_size, and that at most " + ExecutorLimits.MAX_BLOCKS);
    }
    if (move.via() == ChannelType.PORT) {
      port(place, move);
    }
    if (move.kind().usesSwitch() != (move.via() == ChannelType.SWITCH)) {
      throw new PlanException(
          place, "glres, gstore and gstorepkt need a switch channel, and only they can use one");
    }
    if (signature.from().role(0).member()) {
      group(place, move.from());
    }
    if (signature.to().role(0).member()) {
      group(place, move.to());
    }
    for (int i = 0; i < sources; i++) {
      operand(place, move, move.from().get(i), signature.from().role(i));
      sameSize(place, move.from().get(i), move.to().get(signature.paired() ? i : 0));
    }
    for (int i = 0; i < targets; i++) {
      operand(place, move, move.to().get(i), signature.to().role(i));
      sameSize(place, move.from().get(signature.paired() ? i : 0), move.to().get(i));
    }
  }

  private void port(Place place, Op.Move move) {
    switch (move.kind()) {
      case PUT, PUT_WITH_SIGNAL, PUT_WITH_SIGNAL_AND_FLUSH, PUT_PACKETS, READ_PUT_PACKETS -> {}
      default ->
          throw new PlanException(place, "a port channel can only put; use a memory channel");
    }
    if (move.channels().size() != move.to().size()) {
      throw new PlanException(place, "a put on ports needs one channel for each target");
    }
    for (int i = 0; i < move.to().size(); i++) {
      Channel channel = move.channels().get(i);
      if (channel.type() != ChannelType.PORT || channel.peer() != move.to().get(i).rank()) {
        throw new PlanException(place, channel + " does not lead to " + move.to().get(i));
      }
    }
  }

  private static void group(Place place, List<Chunks> ranges) {
    List<Integer> members = ranges.stream().map(Chunks::rank).distinct().toList();
    if (!members.contains(place.rank()) || !ranges.equals(ranges.get(0).on(members))) {
      throw new PlanException(
          place,
          "a switch channel reaches the same range on each rank of a group, this rank included");
    }
  }

  private static void sameSize(Place place, Chunks from, Chunks to) {
    if (from.count() != to.count()) {
      throw new PlanException(place, from + " and " + to + " differ in size");
    }
  }

  private void operand(Place place, Op.Move move, Chunks chunks, Role role) {
    boolean remote = chunks.rank() != place.rank();
    boolean scratch = chunks.buffer() == Buffer.SCRATCH;
    if ((!role.member() && remote != role.remote())
        || (role.packets() && !scratch)
        || (remote && move.via() == null)) {
      throw new PlanException(
          place, "names " + chunks + " where the executor expects " + role.description);
    }
    if (remote) {
      peer(place, chunks.rank());
    }
    int size = schedule.chunks(chunks.rank(), chunks.buffer());
    if (chunks.count() < 1) {
      throw new PlanException(
          place, "a range needs at least 1 chunk; the loader divides by its size");
    }
    if (chunks.index() < 0 || (long) chunks.index() + chunks.count() > size) {
      throw new PlanException(place, "out of range: " + chunks + ", of " + size);
    }
    if (scratch) {
      scratch(place, move, chunks, role, size);
    }
  }

  private void scratch(Place place, Op.Move move, Chunks chunks, Role role, int size) {
    int scale = role.packets() ? 2 : 1;
    int from = scale * chunks.index();
    int to = from + scale * chunks.count();
    if (role.packets() && !settings.packets() && to > size) {
      throw new PlanException(
          place, "out of range: packets in " + chunks + " take twice the room; set protocol to LL");
    }
    BitSet used = (role.packets() ? underPackets : plain)[chunks.rank()];
    BitSet otherwise = (role.packets() ? plain : underPackets)[chunks.rank()];
    used.set(from, to);
    if (!otherwise.isEmpty() && !otherwise.get(from, to).isEmpty()) {
      throw new PlanException(
          place,
          chunks
              + " shares memory between packets and plain data, which is not modelled (packet chunk n lies over chunks 2n and 2n+1)");
    }
    if (settings.doubleScratch()
        && !role.followsLaunch(move)
        && !role.member()
        && conditions.launchesToVerify() == 1) {
      throw new PlanException(
          place,
          "with use_double_scratch_buffer, this access to "
              + chunks
              + " goes to the wrong half on every second launch, which one launch does not show; verify it with --launches 3");
    }
    boolean laidOut = settings.doubleScratch() || settings.reuseResources();
    if (laidOut && size != schedule.ranks().get(place.rank()).scratchChunks()) {
      // A rank finds its way about a peer's scratch by the size of its own.
      throw new PlanException(
          place,
          "use_double_scratch_buffer and reuse_resources are modelled only where peers have equal scratch_chunks");
    }
  }

  private void peer(Place place, int peer) {
    List<Schedule.Rank> ranks = schedule.ranks();
    if (peer < 0 || peer >= ranks.size() || peer == place.rank()) {
      throw new PlanException(
          place, "rank " + peer + " is not one of the other " + (ranks.size() - 1) + " ranks");
    }
  }
}
