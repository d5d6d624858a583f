package dev.kernelgen.internal.catalog;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Collects a catalog's errors, so that they come all at once. */
public final class CatalogErrors {
  private static final int MOST_SHOWN = 50;

  private record Problem(SourceLine source, Diagnostic error) {}

  private final Map<String, Problem> problems = new LinkedHashMap<>();

  public void add(SourceLine source, String cause, String fix) {
    addOnce(source, cause, () -> Fail.error(source, cause, fix));
  }

  /** Adds one error of a kind for each line, however many rows have it. */
  public void addOnce(SourceLine source, String kind, Supplier<Diagnostic> error) {
    problems.computeIfAbsent(source + " " + kind, key -> new Problem(source, error.get()));
  }

  public int count() {
    return problems.size();
  }

  /** Runs a step, and turns its refusal into an error at a line. */
  public <T> Optional<T> attempt(SourceLine source, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (KernelgenException e) {
      for (Diagnostic error : e.diagnostics()) {
        add(
            source,
            (error.place().isEmpty() ? "" : error.place() + ": ") + error.cause(),
            error.fix());
      }
      return Optional.empty();
    }
  }

  public void throwIfAny() {
    if (problems.isEmpty()) {
      return;
    }
    List<Diagnostic> shown =
        problems.values().stream()
            .sorted(
                Comparator.comparing((Problem p) -> p.source.file().toString())
                    .thenComparingInt(p -> p.source.line()))
            .limit(MOST_SHOWN)
            .map(Problem::error)
            .collect(Collectors.toCollection(ArrayList::new));
    if (problems.size() > MOST_SHOWN) {
      shown.add(Fail.error("", "and " + (problems.size() - MOST_SHOWN) + " more errors", ""));
    }
    throw KernelgenException.of(shown);
  }
}
