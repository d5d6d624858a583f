/**
 * All that kernelgen knows of NCCL and that is not data, in a package for each job. A command on a
 * catalog of one's own enters none of them.
 */
package dev.kernelgen.internal.nccl;
