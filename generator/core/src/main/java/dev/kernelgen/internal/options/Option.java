package dev.kernelgen.internal.options;

/** The options of a run. An attached checkout stores them under these names. */
public enum Option {
  CATALOG,
  NCCL,
  BUILD,
  OS,
  LAYOUT,
  HOST_LAYOUT,
  JOBS,
  MEMORY,
  ARCH,
  CUDA,
  GPU,
  WITHOUT,
  ACCEPT,
  WRITE_ACCEPT,
  ONLY,
  ONLY_FILE,
  PRESET,
  EXCEPT,
  MISSING,
  SET,
  ONLY_FUNCS,
  EXACT_KERNEL_NAMES,
  INPUTS,
  FORCE,
  STRICT
}
