package dev.kernelgen;

import java.io.Serializable;

/**
 * One thing that kernelgen tells its user, such as {@code catalog.yaml:7: unknown axis 'typ';
 * valid: op, type}.
 *
 * @param place the file and line, or the option, that it is about; empty where there is none
 * @param cause what happened
 * @param fix what to do about it; empty where there is nothing to do
 */
public record Diagnostic(Severity severity, String place, String cause, String fix)
    implements Serializable {
  /** How much a diagnostic matters. */
  public enum Severity {
    /** A summary, or a fact worth knowing. */
    NOTE,
    /** The command went on, but its result may not be what was meant. */
    WARNING,
    /** The command stopped, or found a fault. */
    ERROR
  }

  /** The place, cause and fix as one sentence, for a log that shows the severity by itself. */
  public String text() {
    return (place.isEmpty() ? "" : place + ": ") + cause + (fix.isEmpty() ? "" : "; " + fix);
  }

  /** The line that the command line prints. */
  @Override
  public String toString() {
    return severity == Severity.WARNING ? "warning: " + text() : text();
  }
}
