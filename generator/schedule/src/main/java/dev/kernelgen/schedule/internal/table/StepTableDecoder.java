package dev.kernelgen.schedule.internal.table;

import dev.kernelgen.schedule.BlockBuilder;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import dev.kernelgen.schedule.internal.table.Step.Chunk;
import dev.kernelgen.schedule.internal.table.Step.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a step table back as a schedule, so that the verifier sees exactly what will run. */
final class StepTableDecoder {
  private final StepTable table;
  private final boolean inPlace;
  private final ScheduleBuilder builder;
  private final Map<Direction, Link> links = new HashMap<>();

  private record Direction(int from, int to) {}

  private StepTableDecoder(StepTable table, boolean inPlace) {
    this.table = table;
    this.inPlace = inPlace;
    this.builder =
        new ScheduleBuilder(
            table.collective(), table.ranks(), table.chunks(Space.CALLER_INPUT), inPlace);
  }

  /**
   * The schedule that a table amounts to.
   *
   * @param direct whether the caller's buffers are symmetric, so that the run-time leaves out the
   *     copies to and from its window
   */
  static Schedule raise(StepTable table, boolean inPlace, boolean direct) {
    StepTableDecoder raising = new StepTableDecoder(table, inPlace);
    for (int rank = 0; rank < table.ranks(); rank++) {
      for (Step step : direct ? withoutCopies(table.stepsOf(rank)) : table.stepsOf(rank)) {
        raising.append(rank, step).sync();
      }
    }
    return raising.builder.build();
  }

  /** What {@code bind} in ring_binding.cc makes of the steps, for symmetric buffers. */
  private static List<Step> withoutCopies(List<Step> steps) {
    Map<Chunk, Chunk> staged = new HashMap<>();
    List<Step> kept = new ArrayList<>();
    for (Step step : steps) {
      boolean copies = step.action() == Step.Action.COPY;
      if (copies && step.chunks().get(0).space() == Space.STAGING) {
        staged.put(step.chunks().get(0), step.chunks().get(1));
        continue;
      }
      List<Chunk> chunks =
          step.chunks().stream()
              .map(chunk -> staged.getOrDefault(chunk, chunk))
              .map(c -> c.space() == Space.OUTPUT ? new Chunk(Space.CALLER_OUTPUT, c.index()) : c)
              .toList();
      if (!copies || !chunks.get(0).equals(chunks.get(1))) {
        kept.add(new Step(step.action(), chunks, step.peer(), step.ordinal()));
      }
    }
    return kept;
  }

  private BlockBuilder append(int rank, Step step) {
    BlockBuilder block = builder.block(rank, 0);
    int peer = (rank + step.peer()) % table.ranks();
    List<Chunks> local = step.chunks().stream().map(chunk -> chunks(rank, chunk)).toList();
    return switch (step.action()) {
      case COPY -> block.copy(local.get(1), local.get(0));
      case REDUCE -> block.reduce(local.get(1), local.get(2), local.get(0));
      case PUT ->
          block.putWithSignalAndFlush(
              link(rank, peer), local.get(1), chunks(peer, step.chunks().get(0)));
      case WAIT -> block.await(link(peer, rank));
    };
  }

  private Link link(int from, int to) {
    return links.computeIfAbsent(
        new Direction(from, to), unused -> builder.connect(ChannelType.PORT, from, to));
  }

  /**
   * The whole window is the schedule's scratch. An input that lies in a larger output goes by the
   * output's name, since MSCCL++'s ports, which the verifier follows, would misplace it.
   */
  private Chunks chunks(int rank, Chunk chunk) {
    int staging = table.chunks(Space.STAGING);
    return switch (chunk.space()) {
      case CALLER_INPUT ->
          inPlace && table.collective() == Collective.ALL_GATHER
              ? Chunks.output(rank, rank * table.chunks(Space.CALLER_INPUT) + chunk.index())
              : Chunks.input(rank, chunk.index());
      case CALLER_OUTPUT -> Chunks.output(rank, chunk.index());
      case STAGING -> Chunks.scratch(rank, chunk.index());
      case OUTPUT -> Chunks.scratch(rank, staging + chunk.index());
      case SCRATCH -> Chunks.scratch(rank, staging + table.chunks(Space.OUTPUT) + chunk.index());
    };
  }
}
