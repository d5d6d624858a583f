package dev.kernelgen.internal.audit;

import dev.kernelgen.internal.text.Words;

/** What one GPU gets of one kernel. The faults come in the order of how quietly they fail. */
public enum Status {
  OK,
  /** It launches, but a guard or a filter removed its body. */
  EMPTY,
  /** The host accepts the call, and there is no kernel. */
  ABSENT,
  /** Its built code only traps or fails an assertion. */
  STOPS,
  /** No code that was compiled for it loads on this GPU. */
  NO_IMAGE,
  /** The driver can't load the image that the GPU would take. */
  DRIVER_TOO_OLD,
  /** The build was asked for an image, and the file lacks it. */
  NOT_BUILT,
  /** The selection leaves it out on purpose, and a call says so. */
  DROPPED,
  /** It is not built, and its calls run on another kernel or as a shared function. */
  FALLBACK;

  /** Whether a call gives its result, or fails because the user chose so. */
  public boolean isIntended() {
    return this == OK || this == DROPPED || this == FALLBACK;
  }

  @Override
  public String toString() {
    return Words.spelling(this).replace('-', ' ');
  }
}
