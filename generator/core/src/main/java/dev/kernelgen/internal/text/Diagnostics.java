package dev.kernelgen.internal.text;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.Diagnostic.Severity;
import dev.kernelgen.Result;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what one command has to tell its user. A diagnostic that is repeated counts once. */
public final class Diagnostics {
  private final Set<Diagnostic> all = new LinkedHashSet<>();

  public static Diagnostic warning(Object place, String cause, String fix) {
    return new Diagnostic(Severity.WARNING, place.toString(), cause, fix);
  }

  public void add(Diagnostic diagnostic) {
    all.add(diagnostic);
  }

  public void note(String fact) {
    add(new Diagnostic(Severity.NOTE, "", fact, ""));
  }

  public void warn(String cause, String fix) {
    warn("", cause, fix);
  }

  public void warn(Object place, String cause, String fix) {
    add(warning(place, cause, fix));
  }

  /** Ends the command. */
  public Result result(String output, boolean finding) {
    return new Result(output, List.copyOf(all), finding);
  }
}
