package dev.kernelgen.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects a catalog's errors, so that they come all at once. */
public final class Problems {
  private static final int MOST_SHOWN = 50;

  private record Problem(Source source, String message) {}

  private final Map<String, Problem> problems = new LinkedHashMap<>();

  public void add(Source source, String message) {
    addOnce(source, message, () -> message);
  }

  /** Adds one error of a kind for each line, however many kernels have it. */
  public void addOnce(Source source, String kind, Supplier<String> message) {
    problems.computeIfAbsent(source + kind, key -> new Problem(source, message.get()));
  }

  public int count() {
    return problems.size();
  }

  /** Runs a step, and turns its refusal into an error at a line. */
  public <T> Optional<T> attempt(Source source, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (KernelgenException e) {
      add(source, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  public void throwIfAny() {
    if (problems.isEmpty()) {
      return;
    }
    String shown =
        problems.values().stream()
            .sorted(
                Comparator.comparing((Problem p) -> p.source.file().toString())
                    .thenComparingInt(p -> p.source.line()))
            .limit(MOST_SHOWN)
            .map(p -> p.source + ": " + p.message)
            .collect(joining("\n"));
    int more = problems.size() - MOST_SHOWN;
    throw new KernelgenException(more > 0 ? shown + "\nand " + more + " more errors" : shown);
  }
}
