package dev.kernelgen.schedule.table;

import dev.kernelgen.schedule.BlockBuilder;
import dev.kernelgen.schedule.ChannelType;
import dev.kernelgen.schedule.Chunks;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.ScheduleBuilder;
import dev.kernelgen.schedule.ScheduleBuilder.Link;
import dev.kernelgen.schedule.table.Step.Chunk;
import dev.kernelgen.schedule.table.Step.Space;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a step table back as a schedule, so that the verifier sees exactly what will run. */
final class Raising {
  private final StepTable table;
  private final ScheduleBuilder builder;
  private final Map<Direction, Link> links = new HashMap<>();

  private record Direction(int from, int to) {}

  private Raising(StepTable table, boolean inPlace) {
    this.table = table;
    this.builder =
        new ScheduleBuilder(
            table.collective(), table.ranks(), table.chunks(Space.CALLER_INPUT), inPlace);
  }

  static Schedule raise(StepTable table, boolean inPlace) {
    Raising raising = new Raising(table, inPlace);
    for (int rank = 0; rank < table.ranks(); rank++) {
      for (Step step : table.stepsOf(rank)) {
        raising.append(rank, step).sync();
      }
    }
    return raising.builder.build();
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

  /** The whole window is the schedule's scratch. */
  private Chunks chunks(int rank, Chunk chunk) {
    int staging = table.chunks(Space.STAGING);
    return switch (chunk.space()) {
      case CALLER_INPUT -> Chunks.input(rank, chunk.index());
      case CALLER_OUTPUT -> Chunks.output(rank, chunk.index());
      case STAGING -> Chunks.scratch(rank, chunk.index());
      case OUTPUT -> Chunks.scratch(rank, staging + chunk.index());
      case SCRATCH -> Chunks.scratch(rank, staging + table.chunks(Space.OUTPUT) + chunk.index());
    };
  }
}
