package dev.kernelgen.schedule;

import java.util.Locale;

/** The three buffers of a rank. In an in-place schedule the input and the output alias. */
public enum Buffer {
  INPUT,
  OUTPUT,
  SCRATCH;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
