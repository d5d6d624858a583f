package dev.kernelgen.schedule.verify;

import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * What a cell holds: a multiset of ranks' input cells. Sums only grow, so one that repeats a
 * contribution or mixes positions can never come right, and only its first flaw is kept.
 */
sealed interface CellContents {
  /** One cell of the input, summed once over each of these ranks. */
  record Sum(long inputCell, BitSet ranks) implements CellContents {
    static Sum over(long inputCell, int fromRank, int toRank) {
      BitSet ranks = new BitSet(toRank);
      ranks.set(fromRank, toRank);
      return new Sum(inputCell, ranks);
    }
  }

  record Spoiled(Supplier<String> flaw) implements CellContents {}

  default CellContents plus(CellContents other, CellMove adder, CellGrid grid) {
    if (!(this instanceof Sum mine)) {
      return this;
    }
    if (!(other instanceof Sum theirs)) {
      return other;
    }
    if (mine.inputCell() != theirs.inputCell() || mine.ranks().intersects(theirs.ranks())) {
      String flaw = mine.inputCell() == theirs.inputCell() ? "counts a rank twice" : "mixes chunks";
      return new Spoiled(
          () ->
              "a sum that "
                  + flaw
                  + ": "
                  + adder.place
                  + " added "
                  + theirs.describe(grid)
                  + " to "
                  + mine.describe(grid));
    }
    BitSet ranks = (BitSet) mine.ranks().clone();
    ranks.or(theirs.ranks());
    return new Sum(mine.inputCell(), ranks);
  }

  default String describe(CellGrid grid) {
    if (!(this instanceof Sum sum)) {
      return ((Spoiled) this).flaw().get();
    }
    StringJoiner runs = new StringJoiner(", ");
    BitSet ranks = sum.ranks();
    for (int first = ranks.nextSetBit(0);
        first >= 0;
        first = ranks.nextSetBit(ranks.nextClearBit(first))) {
      int last = ranks.nextClearBit(first) - 1;
      runs.add(last == first ? "" + first : first + ".." + last);
    }
    return "input "
        + grid.describe(sum.inputCell())
        + (ranks.cardinality() == 1 ? " of rank " : " summed over ranks ")
        + runs;
  }
}
