package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Buffer;
import dev.kernelgen.schedule.verify.Action.Address;
import dev.kernelgen.schedule.verify.Action.Space;
import dev.kernelgen.schedule.verify.Finding.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Simulates every rank's buffers. It tracks what they hold, and reports accesses that race. */
final class Memory {
  private static final int PAGE = 64;

  private final BufferLayout layout;
  private final CellGrid grid;
  private final Launches launches;
  private final Findings findings;
  private final WorkLimit budget;

  /**
   * By space, then by rank and half, then by page, since a plan may touch little of a large
   * scratch.
   */
  private final Map<Space, Cell[][][]> spaces = new EnumMap<>(Space.class);

  private final List<Cell> touched = new ArrayList<>();

  Memory(Program program, Launches launches, Findings findings, WorkLimit budget) {
    this.layout = program.layout();
    this.grid = program.grid();
    this.launches = launches;
    this.findings = findings;
    this.budget = budget;
    for (Space space : Space.values()) {
      spaces.put(space, new Cell[layout.ranks() * 2][0][]);
    }
  }

  Cell at(Address start, long offset) {
    int half = start.alternates() ? launches.current() % 2 : 0;
    return cell(start.rank(), start.space(), half, grid.cell(start.offset() + offset));
  }

  Cell cell(int rank, Space space, int half, long index) {
    budget.spend(WorkLimit.ACCESS);
    Cell[][][] pages = Objects.requireNonNull(spaces.get(space));
    int buffer = rank * 2 + half;
    long page = index / PAGE;
    if (page >= pages[buffer].length) {
      // Growing is charged as if every page were filled, which also keeps the length an int.
      budget.spend((page + 1 - pages[buffer].length) * PAGE * WorkLimit.LOOKUP);
      pages[buffer] =
          Arrays.copyOf(pages[buffer], (int) Math.max(page + 1, 2L * pages[buffer].length));
    }
    if (pages[buffer][(int) page] == null) {
      pages[buffer][(int) page] = new Cell[PAGE];
    }
    Cell[] cells = pages[buffer][(int) page];
    int slot = (int) (index % PAGE);
    if (cells[slot] == null) {
      long chunk = grid.chunk(index);
      boolean input = layout.holds(Buffer.INPUT, rank, space, chunk);
      cells[slot] =
          new Cell(rank, space, index, input, layout.holds(Buffer.OUTPUT, rank, space, chunk));
      cells[slot].value = input ? input(cells[slot]) : null;
      touched.add(cells[slot]);
    }
    return cells[slot];
  }

  Collection<Cell> touched() {
    return touched;
  }

  /**
   * Does what a caller does between two launches: it stores the next input. All else that a launch
   * left behind is stale, and its packets have an old flag.
   */
  void refill() {
    CellContents stale = new CellContents.Spoiled(() -> "data that an earlier launch left behind");
    for (Cell cell : touched) {
      cell.writes = 0;
      cell.told = HappensBefore.NONE;
      if (cell.input) {
        cell.readersSinceWrite.forEach(reader -> requireEnded(cell, reader, "read"));
        if (cell.writer != null) {
          requireEnded(cell, cell.writer, "write");
        }
        cell.readersSinceWrite.clear();
        cell.writer = null;
        cell.value = input(cell);
      } else if (cell.value != null) {
        cell.value = stale;
      }
    }
  }

  private void requireEnded(Cell cell, CellMove piece, String verb) {
    if (!precedesEnd(piece, cell.rank)) {
      findings.fault(
          Kind.RACE,
          () ->
              piece.place
                  + " of the launch before may still "
                  + verb
                  + " "
                  + cell.describe(grid)
                  + " when the next input is stored there",
          piece.place);
    }
  }

  private CellContents input(Cell cell) {
    long inputCell = cell.index - grid.firstCell(layout.base(Buffer.INPUT, cell.rank));
    return CellContents.Sum.over(inputCell, cell.rank, cell.rank + 1);
  }

  /** Whether a flag proves the cell's latest write. A second packet has the flag of the first. */
  static boolean flagged(Cell cell) {
    return cell.space == Space.PACKETS && cell.writes == 1;
  }

  CellContents read(Cell cell, CellMove piece, HappensBefore past) {
    requireLaunched(cell, piece, past, "reads");
    boolean polled = flagged(cell) && !piece.queued;
    if (cell.writer != null
        && !polled
        && !isWritten(cell, cell.writer, piece, past, past.visible())) {
      race(cell, piece, "reads", cell.writer, "write", past);
    }
    cell.readersSinceWrite.add(piece);
    CellContents value = cell.value;
    return value != null
        ? value
        : new CellContents.Spoiled(
            () ->
                "stale data: "
                    + piece.place
                    + " read "
                    + cell.describe(grid)
                    + " before anything wrote it");
  }

  void write(Cell cell, CellMove piece, HappensBefore past, CellContents value) {
    requireLaunched(cell, piece, past, "writes");
    // Each reader was checked against the write, so following the readers is enough.
    if (cell.readersSinceWrite.isEmpty()
        && cell.writer != null
        && !isWritten(cell, cell.writer, piece, past, past.released())) {
      race(cell, piece, "writes", cell.writer, "write", past);
    }
    for (CellMove reader : cell.readersSinceWrite) {
      if (!precedes(reader, piece, past)) {
        race(cell, piece, "writes", reader, "read", past);
      }
    }
    cell.readersSinceWrite.clear();
    cell.value = value;
    cell.writer = piece;
    cell.writes++;
    HappensBefore told = flagged(cell) ? past.unreleased() : HappensBefore.NONE;
    cell.told = flagged(cell) && cell.rank != piece.place.rank() ? told.crossed() : told;
  }

  /** Whether a piece has run by the time that a rank's kernel ends. */
  boolean precedesEnd(CellMove piece, int rank) {
    return piece.leadsToAny(next -> launches.hasRun(next, rank, launches.end(rank)), budget);
  }

  private boolean precedes(CellMove earlier, CellMove later, HappensBefore past) {
    return earlier.leadsToAny(
        next ->
            next.strandHead == later.strandHead || launches.hasRun(next, later.place.rank(), past),
        budget);
  }

  private boolean isWritten(
      Cell cell, CellMove writer, CellMove piece, HappensBefore past, VectorClock strength) {
    if (strength.has(writer.event) || writer.strandHead == piece.strandHead) {
      return true;
    }
    if (launches.landedEarlier(writer, piece.place.rank(), past)) {
      return true;
    }
    // Packets bypass the caches, so once one reader has seen them every later one does.
    return cell.space == Space.PACKETS
        && cell.readersSinceWrite.stream().anyMatch(r -> precedes(r, piece, past));
  }

  /** Until a rank's kernel starts, its buffers belong to the work before it on its stream. */
  private void requireLaunched(Cell cell, CellMove piece, HappensBefore past, String verb) {
    if (cell.rank == piece.place.rank() || past.executed().has(launches.start(cell.rank))) {
      return;
    }
    if (cell.input) {
      findings.fault(
          Kind.RACE,
          () -> early(cell, piece, verb) + ", so its input may not be ready",
          piece.place);
    } else if (cell.output && launches.current() > 0 && verb.equals("writes")) {
      findings.fault(
          Kind.RACE,
          () -> early(cell, piece, verb) + ", so it can spoil the result of the launch before",
          piece.place);
    } else if (cell.output && launches.current() == 0) {
      findings.warn(
          "early",
          () ->
              early(cell, piece, verb)
                  + ", so its earlier work may still use the buffer; have that rank signal first, and wait for it",
          piece.place);
    }
  }

  private String early(Cell cell, CellMove piece, String verb) {
    return piece.place
        + " "
        + verb
        + " "
        + cell.describe(grid)
        + " with no sign that rank "
        + cell.rank
        + " has started";
  }

  private void race(
      Cell cell, CellMove piece, String verb, CellMove earlier, String noun, HappensBefore past) {
    String order =
        launches.hasRun(earlier, piece.place.rank(), past)
            ? ", but only a relaxed signal or wait, or a packet, orders it after the "
            : ", unordered with the ";
    findings.fault(
        Kind.RACE,
        () ->
            piece.place
                + " "
                + verb
                + " "
                + cell.describe(grid)
                + order
                + noun
                + " by "
                + earlier.place
                + acrossLaunches(cell, piece, earlier),
        piece.place,
        earlier.place);
  }

  private static String acrossLaunches(Cell cell, CellMove piece, CellMove earlier) {
    if (earlier.launch == piece.launch) {
      return "";
    }
    return " in launch "
        + (earlier.launch + 1)
        + (cell.space == Space.PACKETS
            ? "; a reader that finds the newer flag spins for ever"
            : "");
  }
}
