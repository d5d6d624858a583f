package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks the end of a launch: the right result in every output, and no access or signal left
 * pending.
 */
record ResultChecker(Program program, Memory memory, Launches launches, Findings findings) {
  void check() {
    BufferLayout layout = program.layout();
    long cells = program.grid().firstCell(layout.schedule().outputChunks());
    for (int rank = 0; rank < layout.ranks(); rank++) {
      long base = program.grid().firstCell(layout.base(Buffer.OUTPUT, rank));
      for (long index = 0; index < cells; index++) {
        output(memory.cell(rank, layout.space(Buffer.OUTPUT), 0, base + index), index);
      }
    }
    // Later launches would only repeat the warnings of the first.
    if (launches.current() == 0) {
      memory.touched().forEach(this::leftovers);
      program.counters().forEach(this::balance);
    }
  }

  /** Where nothing is known of the caller, a plan that can spoil the caller's memory is wrong. */
  static void promoteLostData(Findings findings) {
    findings.promote("clobbered", Kind.WRONG_RESULT);
    List.of("late write", "late read", "unflushed")
        .forEach(topic -> findings.promote(topic, Kind.RACE));
  }

  /** Null if the collective is unknown. */
  private @Nullable CellContents expected(int rank, long outputCell) {
    Schedule schedule = program.layout().schedule();
    int ranks = schedule.ranks().size();
    long outputCells = program.grid().firstCell(schedule.outputChunks());
    long share = Math.max(1, outputCells / ranks);
    int source = (int) (outputCell / share);
    return switch (schedule.collective()) {
      case ALL_REDUCE -> CellContents.Sum.over(outputCell, 0, ranks);
      case REDUCE_SCATTER -> CellContents.Sum.over(rank * outputCells + outputCell, 0, ranks);
      case ALL_GATHER -> CellContents.Sum.over(outputCell % share, source, source + 1);
      case ALL_TO_ALL ->
          CellContents.Sum.over(rank * share + outputCell % share, source, source + 1);
      case OTHER -> null;
    };
  }

  private void output(Cell cell, long index) {
    CellGrid grid = program.grid();
    CellContents expected = expected(cell.rank, index);
    CellContents actual = cell.value;
    CellMove writer = cell.writer;
    if (writer == null) {
      if (expected != null && !expected.equals(actual)) {
        findings.fault(
            Kind.WRONG_RESULT,
            () ->
                output(cell.rank, index)
                    + " is never written; it should hold "
                    + expected.describe(grid));
      }
    } else if (!launches.end(cell.rank).released().has(writer.event)) {
      String how =
          launches.end(cell.rank).executed().has(writer.event)
              ? ": only a relaxed signal or a packet follows it; send a plain signal after it"
              : "";
      findings.fault(
          Kind.RACE,
          () ->
              writer.place
                  + " writes "
                  + output(cell.rank, index)
                  + ", but rank "
                  + cell.rank
                  + " can end before the data arrives"
                  + how,
          writer.place);
    } else if (expected != null && actual != null && !expected.equals(actual)) {
      findings.fault(
          Kind.WRONG_RESULT,
          () ->
              writer.place
                  + " leaves "
                  + output(cell.rank, index)
                  + " holding "
                  + actual.describe(grid)
                  + "; it should hold "
                  + expected.describe(grid),
          writer.place);
    }
  }

  private String output(int rank, long index) {
    return "rank " + rank + "'s output " + program.grid().describe(index);
  }

  private void leftovers(Cell cell) {

    CellMove writer = cell.writer;
    if (writer != null && cell.input && !program.layout().schedule().inPlace()) {
      warn(
          "clobbered",
          writer.place,
          "overwrites",
          cell,
          ", although the plan is not in place, so the caller loses its input; write to scratch instead");
    } else if (writer != null && !cell.output && !memory.precedesEnd(writer, cell.rank)) {
      warn(
          "late write",
          writer.place,
          "may write",
          cell,
          " after that rank has ended, and spoil what uses the memory next; signal after the write, and have that rank wait for it");
    }
    if (!cell.input && !cell.output) {
      return;
    }
    for (CellMove reader : cell.readersSinceWrite) {
      if (memory.precedesEnd(reader, cell.rank)) {
        continue;
      }
      if (reader.queued) {
        warn(
            "unflushed",
            reader.place,
            "is unflushed at exit: it may still read",
            cell,
            ", and send what the caller has stored there since; make the last put on the port a pwsf (a flush without dst_buff does nothing)");
      } else {
        warn(
            "late read",
            reader.place,
            "may read",
            cell,
            " after that rank has ended and reused it; signal after the read, and have that rank wait for it");
      }
    }
  }

  private void warn(String topic, Place place, String verb, Cell cell, String rest) {
    findings.warn(
        topic, () -> place + " " + verb + " " + cell.describe(program.grid()) + rest, place);
  }

  private void balance(CounterUse counter) {
    Place post = counter.lastPost;
    if (counter.surplus > 0 && post != null) {
      findings.warn(
          "surplus",
          () ->
              post
                  + " leaves rank "
                  + counter.key.rank()
                  + "'s "
                  + counter.key
                  + " raised by "
                  + counter.surplus
                  + ", so a second launch would not wait; give every signal its wait, and every release its acquire",
          post);
    } else if (counter.surplus < 0) {
      findings.warn(
          "deficit",
          () ->
              "rank "
                  + counter.key.rank()
                  + "'s "
                  + counter.key
                  + " ends below its initial value, so a later launch will hang; give every acquire its release");
    }
  }
}
