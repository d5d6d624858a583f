/** Audits a built NCCL library against the catalogs of its release. */
package dev.kernelgen.internal.nccl.audit;
