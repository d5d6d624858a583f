package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.List;

/** Judges what a run leaves behind, given the past of each rank at the end of its kernel. */
record Results(Program program, Memory memory, List<Past> ends, Findings findings, Budget budget) {
  void check() {
    Layout layout = program.layout();
    long parts = program.grid().parts();
    for (int rank = 0; rank < layout.ranks(); rank++) {
      long base = layout.base(Buffer.OUTPUT, rank) * parts;
      for (long index = 0; index < layout.schedule().outputChunks() * parts; index++) {
        output(memory.cell(rank, layout.space(Buffer.OUTPUT), base + index), index);
      }
    }
    memory.touched().forEach(this::leftovers);
    program.counters().forEach(this::balance);
  }

  private Value expected(int rank, long outputCell) {
    Schedule schedule = program.layout().schedule();
    int ranks = schedule.ranks().size();
    long outputCells = (long) schedule.outputChunks() * program.grid().parts();
    long share = Math.max(1, outputCells / ranks);
    int source = (int) (outputCell / share);
    return switch (schedule.collective()) {
      case ALL_REDUCE -> Value.Sum.over(outputCell, 0, ranks);
      case REDUCE_SCATTER -> Value.Sum.over(rank * outputCells + outputCell, 0, ranks);
      case ALL_GATHER -> Value.Sum.over(outputCell % share, source, source + 1);
      case ALL_TO_ALL -> Value.Sum.over(rank * share + outputCell % share, source, source + 1);
    };
  }

  private void output(Cell cell, long index) {
    Grid grid = program.grid();
    Value expected = expected(cell.rank, index);
    Value actual = cell.value;
    Piece writer = cell.writer;
    if (writer == null) {
      if (!expected.equals(actual)) {
        findings.fault(
            Kind.WRONG_RESULT,
            () ->
                output(cell.rank, index)
                    + " is never written; it should hold "
                    + expected.describe(grid));
      }
    } else if (!ends.get(cell.rank).released().has(writer.event)) {
      String how =
          ends.get(cell.rank).executed().has(writer.event)
              ? ": only a relaxed signal or a packet follows it"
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
    } else if (actual != null && !expected.equals(actual)) {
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
    Past end = ends.get(cell.rank);
    boolean output = memory.isIn(Buffer.OUTPUT, cell);
    boolean input = memory.isIn(Buffer.INPUT, cell);
    Piece writer = cell.writer;
    if (writer != null && input && !program.layout().schedule().inPlace()) {
      warn("clobbered", writer.place, "overwrites", cell, ", although the plan is not in place");
    } else if (writer != null && !output && !writer.precedes(null, end, budget)) {
      warn("late write", writer.place, "may write", cell, " after that rank has ended");
    }
    if (!input && !output) {
      return;
    }
    for (Piece reader : cell.readersSinceWrite) {
      if (reader.precedes(null, end, budget)) {
        continue;
      }
      if (reader.queued) {
        warn(
            "unflushed",
            reader.place,
            "is unflushed at exit: it may still read",
            cell,
            "; end with pwsf, since a flush without dst_buff does nothing");
      } else {
        warn(
            "late read",
            reader.place,
            "may read",
            cell,
            " after that rank has ended and reused it");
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
                  + ", so a second launch would not wait",
          post);
    } else if (counter.surplus < 0) {
      findings.warn(
          "deficit",
          () ->
              "rank "
                  + counter.key.rank()
                  + "'s "
                  + counter.key
                  + " ends below its initial value, so a second launch may hang");
    }
  }
}
