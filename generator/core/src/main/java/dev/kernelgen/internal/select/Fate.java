package dev.kernelgen.internal.select;

/** What becomes of a call to one row of a catalog. */
public enum Fate {
  /** It runs. */
  KEPT,
  /** The catalog has no such kernel, and the host never asks for it. */
  EXCLUDED,
  /** The catalog has no such kernel, yet the host accepts the call. */
  ABSENT,
  /** The label filter dropped it: the call succeeds and does nothing. */
  FILTERED,
  /** No selector keeps it: the call stops with a message. */
  UNSELECTED,
  /** No GPU of a packed build can use it: the call stops with a message. */
  UNUSABLE
}
