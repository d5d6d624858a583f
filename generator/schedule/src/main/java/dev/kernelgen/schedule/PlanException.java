package dev.kernelgen.schedule;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plan is malformed, too large, or outside what the verifier models: there is no verdict. */
public final class PlanException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable Place place;

  public PlanException(String message) {
    super(message);
    this.place = null;
  }

  public PlanException(Place place, String message) {
    super(place + ": " + message);
    this.place = place;
  }

  /** The operation at fault, if it is one. */
  public Optional<Place> place() {
    return Optional.ofNullable(place);
  }
}
