/**
 * Proves that a plan is right. {@link dev.kernelgen.schedule.verify.Verifier} is the way in, and
 * the public types are API.
 *
 * <p>A plan passes through four stages. {@code PlanValidator} refuses what has no verdict, and
 * {@code ExecutorLimits} checks the executor's fixed sizes. {@code MessageSizes} chooses the
 * message sizes to try. At each size, {@code Unroller} turns operations into the actions that the
 * executor really takes. {@code Interleaving} then takes those actions in one order, while it
 * tracks what happens before what.
 */
package dev.kernelgen.schedule.verify;
