package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.OpKind;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.RemoteBuffer;
import dev.kernelgen.schedule.verify.Action.Address;
import dev.kernelgen.schedule.verify.Action.Space;
import dev.kernelgen.schedule.verify.Finding.Kind;
import dev.kernelgen.schedule.verify.OperandRoles.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the bytes that a move really touches. Where MSCCL++ v0.10.0 does something other than what
 * the plan says, this follows MSCCL++, and warns.
 */
final class ByteRanges {
  /** The part of each range that one iteration of a pipeline covers. */
  record Window(long offset, long bytes) {
    static final Window ALL = new Window(0, Long.MAX_VALUE);
  }

  record Transfer(List<Address> from, List<Address> to, long bytes) {}

  private final Plan plan;
  private final BufferLayout layout;
  private final long chunkBytes;
  private final Findings findings;

  ByteRanges(Plan plan, long chunkBytes, Findings findings) {
    this.plan = plan;
    this.layout = new BufferLayout(plan.schedule());
    this.chunkBytes = chunkBytes;
    this.findings = findings;
  }

  List<Transfer> of(Op.Move move, Place place, Window window) {
    OperandRoles signature = OperandRoles.of(move);
    // Packet operations take no notice of a pipeline: each iteration does the whole range.
    Window seen = move.kind().usesPackets() ? Window.ALL : window;
    if (!signature.paired()) {
      return List.of(transfer(move, signature, move.from(), move.to(), place, seen));
    }
    List<Transfer> transfers = new ArrayList<>();
    for (int i = 0; i < move.from().size(); i++) {
      Chunks from = move.from().get(i);
      Chunks to = move.to().get(i);
      Buffer first = move.from().get(0).buffer();
      if (move.kind() == OpKind.GET && from.index() != to.index()) {
        findings.warn(
            "get",
            () ->
                place
                    + ": the executor swaps the source and target index of a get, so a version that mends this will move other chunks; give both the same index, or use a put",
            place);
        int index = from.index();
        from = new Chunks(from.rank(), from.buffer(), to.index(), from.count());
        to = new Chunks(to.rank(), to.buffer(), index, to.count());
      } else if (move.kind() != OpKind.GET
          && move.via() == ChannelType.MEMORY
          && from.buffer() != first) {
        findings.warn(
            "fused put",
            () ->
                place
                    + ": the executor takes every source from the first one's buffer, so it sends other chunks than the plan names; give each buffer an operation of its own",
            place);
        from = new Chunks(from.rank(), first, from.index(), from.count());
      }
      transfers.add(transfer(move, signature, List.of(from), List.of(to), place, seen));
    }
    return transfers;
  }

  private Transfer transfer(
      Op.Move move,
      OperandRoles signature,
      List<Chunks> from,
      List<Chunks> to,
      Place place,
      Window window) {
    long whole = from.get(0).count() * chunkBytes;
    long start = shareStart(whole, move.share().index(), move.share().of());
    long size = shareStart(whole, move.share().index() + 1, move.share().of()) - start;
    if (window.offset() > size) {
      findings.fault(
          Kind.OVERRUN,
          () ->
              place
                  + ": its pipeline runs on past its part of "
                  + from.get(0)
                  + ", and the executor does not stop there",
          place);
    }
    long bytes = Math.max(0, Math.min(size - window.offset(), window.bytes()));
    Address[] sources = new Address[from.size()];
    for (int i = 0; i < sources.length; i++) {
      long offset = start + folded(window, place, from.get(i), sourceFolds(move, i, place));
      sources[i] = address(move, from.get(i), signature.from().role(i), place, offset);
    }
    Address[] targets = new Address[to.size()];
    for (int i = 0; i < targets.length; i++) {
      long offset = start + folded(window, place, to.get(i), true);
      targets[i] = address(move, to.get(i), signature.to().role(i), place, offset);
    }
    return new Transfer(List.of(sources), List.of(targets), bytes);
  }

  /** A group's blocks get whole alignment units, the first ones one more. */
  private long shareStart(long bytes, int index, int of) {
    long units = bytes / plan.settings().alignment();
    return (index * (units / of) + Math.min(index, units % of)) * plan.settings().alignment();
  }

  private Address address(Op.Move move, Chunks chunks, Role role, Place place, long within) {
    Space space = role.packets() ? Space.PACKETS : layout.space(chunks.buffer());
    // The executor adds this rank's own in-place offset, even to a peer's buffer, and adds none to
    // the source of a port.
    boolean portSource = move.via() == ChannelType.PORT && !role.remote();
    int base = portSource ? 0 : layout.base(chunks.buffer(), place.rank());
    long first = (long) base + chunks.index();
    if (base != layout.base(chunks.buffer(), chunks.rank())) {
      findings.warn(
          "in place",
          () ->
              place
                  + ": in place, the executor takes "
                  + chunks
                  + " to begin at "
                  + space.label
                  + " chunk "
                  + first
                  + ", which is not where it lies; name the "
                  + space.label
                  + " instead",
          place);
    }
    if (first + chunks.count() > layout.chunks(space, chunks.rank())) {
      findings.fault(
          Kind.OVERRUN, () -> place + " reaches " + chunks + ", past the buffer's end", place);
    }
    long stride = space == Space.SCRATCH ? Math.min(chunkBytes, slotBytes(place)) : chunkBytes;
    boolean alternates =
        plan.settings().doubleScratch()
            && chunks.buffer() == Buffer.SCRATCH
            && role.followsLaunch(move);
    return new Address(chunks.rank(), space, first * stride + within, alternates);
  }

  /** In a reused scratch buffer, a window goes round and round one fixed slot. */
  private long folded(Window window, Place place, Chunks chunks, boolean folds) {
    return folds && chunks.buffer() == Buffer.SCRATCH
        ? window.offset() % slotBytes(place)
        : window.offset();
  }

  private long slotBytes(Place place) {
    return MessageSizes.scratchSlotBytes(
        plan.settings(), plan.schedule().ranks().get(place.rank()));
  }

  /**
   * For a local sum's later sources, the executor asks whether the target at that position is
   * scratch. That target is remote or absent, so it in fact tests for a buffer id of 2.
   */
  private boolean sourceFolds(Op.Move move, int position, Place place) {
    if (position == 0 || (move.kind() != OpKind.REDUCE && move.kind() != OpKind.REDUCE_SEND)) {
      return true;
    }
    if (position >= move.to().size()) {
      return false;
    }
    Chunks target = move.to().get(position);
    return plan
        .schedule()
        .ranks()
        .get(place.rank())
        .blocks()
        .get(place.block())
        .remoteBuffers()
        .stream()
        .filter(buffer -> buffer.via() == ChannelType.MEMORY)
        .skip(2)
        .limit(1)
        .anyMatch(new RemoteBuffer(ChannelType.MEMORY, target.rank(), target.buffer())::equals);
  }
}
