package dev.kernelgen.schedule.internal.table;

import dev.kernelgen.schedule.Collective;
import dev.kernelgen.schedule.internal.table.Step.Chunk;
import dev.kernelgen.schedule.internal.table.Step.Space;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A schedule as one list of steps for each rank. Ranks that do the same, up to rotation, share one.
 *
 * @param extents one for each {@link Space}
 * @param programOfRank indexes into {@code programs}
 */
public record StepTable(
    Collective collective,
    Map<Space, Extent> extents,
    List<List<Step>> programs,
    List<Integer> programOfRank) {
  public StepTable {
    extents = Map.copyOf(extents);
    programs = programs.stream().map(List::copyOf).toList();
    programOfRank = List.copyOf(programOfRank);
  }

  /**
   * The size of a space.
   *
   * @param rotates whether a program's indexes into it count from the rank that runs the program
   */
  public record Extent(int chunks, boolean rotates) {}

  public int ranks() {
    return programOfRank.size();
  }

  /** What a rank runs, with plain chunk indexes. */
  List<Step> stepsOf(int rank) {
    return rotate(programs.get(programOfRank.get(rank)), extents, rank);
  }

  public Extent extent(Space space) {
    return Objects.requireNonNull(extents.get(space));
  }

  int chunks(Space space) {
    return extent(space).chunks();
  }

  static List<Step> rotate(List<Step> steps, Map<Space, Extent> extents, int by) {
    return steps.stream()
        .map(
            step ->
                new Step(
                    step.action(),
                    step.chunks().stream().map(chunk -> rotate(chunk, extents, by)).toList(),
                    step.peer(),
                    step.ordinal()))
        .toList();
  }

  private static Chunk rotate(Chunk chunk, Map<Space, Extent> extents, int by) {
    Extent extent = Objects.requireNonNull(extents.get(chunk.space()));
    return extent.rotates()
        ? new Chunk(chunk.space(), Math.floorMod(chunk.index() + by, extent.chunks()))
        : chunk;
  }
}
