/**
 * NCCL's releases and checkouts: which release a checkout is, whether a catalog writes what its
 * scripts write, {@code ONLY_FUNCS}, and whether its host code can be steered.
 */
package dev.kernelgen.internal.nccl.release;
