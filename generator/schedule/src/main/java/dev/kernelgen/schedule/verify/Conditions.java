package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Plan;

/**
 * How a plan will be run.
 *
 * @param launches how many launches follow one another, with nothing to hold back a fast rank
 * @param ranksPerNode how many consecutive ranks share a node
 * @param endless whether any number of further launches follow, which must be right too
 */
public record Conditions(int launches, int ranksPerNode, boolean endless) {
  public static final int MAX_LAUNCHES = 1000;

  /** One launch, with all ranks on one node. */
  public static final Conditions ONCE = new Conditions(1, Plan.MAX_RANKS, false);

  public Conditions {
    if (launches < 1 || launches > MAX_LAUNCHES || ranksPerNode < 1) {
      throw new IllegalArgumentException(
          "a plan is verified for 1 to " + MAX_LAUNCHES + " launches, on nodes of at least 1 rank");
    }
  }

  /** The most launches that are run. Two or three stand for them, unless a counter drifts. */
  public int launchesToVerify() {
    return endless ? MAX_LAUNCHES : launches;
  }

  int nodeOf(int rank) {
    return rank / ranksPerNode;
  }
}
