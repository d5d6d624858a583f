package dev.kernelgen.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.layout.BuildBudget;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Progress;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Compiles the test files (probes) of {@code measure}, several at once, and records their time and
 * memory.
 */
final class ProbeRunner {
  /**
   * One probe, its own flags, and its images; with none, it is compiled for the compiler's default.
   */
  record Trial(Unit probe, List<Image> images, List<String> flags) {
    String architectures() {
      return images.stream()
          .map(one -> one.compiledAs().toString())
          .distinct()
          .collect(joining("+"));
    }

    @Override
    public String toString() {
      int size = probe.kernels().size();
      return (size == 1 ? probe.sample().symbol() : size + " kernels in one unit")
          + (images.isEmpty() ? "" : " for " + architectures());
    }
  }

  private record Finished(Trial trial, CompileUsage usage, boolean resumed) {}

  private static final int LOG_LINES_SHOWN = 20;

  private final CompileCommand compiler;
  private final Path work;
  private final Path scratch;
  private final ResumeJournal journal;
  private final BuildBudget budget;
  private final Progress progress;
  private final Map<Trial, CompileUsage> results = new LinkedHashMap<>();

  /** The probes are in {@code work}. Objects, logs and the journal go to {@code scratch}. */
  ProbeRunner(
      CompileCommand compiler, Path work, Path scratch, BuildBudget budget, Progress progress) {
    this.compiler = compiler;
    this.work = work;
    this.scratch = scratch;
    this.journal = new ResumeJournal(scratch, progress);
    this.budget = budget;
    this.progress = progress;
  }

  Map<Trial, CompileUsage> results() {
    return results;
  }

  CompileUsage usage(Trial trial) {
    return Objects.requireNonNull(results.get(trial));
  }

  /** Compiles those that are new. */
  void run(List<Trial> trials) {
    List<Trial> fresh = trials.stream().distinct().filter(t -> !results.containsKey(t)).toList();
    int total = results.size() + fresh.size();
    // The very first runs alone: it shows whether the command works, and how much memory it takes.
    int alone = results.isEmpty() ? Math.min(1, fresh.size()) : 0;
    runAtOnce(fresh.subList(0, alone), total);
    runAtOnce(fresh.subList(alone, fresh.size()), total);
  }

  private void runAtOnce(List<Trial> trials, int total) {
    double largest =
        results.values().stream().mapToDouble(CompileUsage::megabytes).reduce(1, Math::max);
    int jobs = budget.fitting(Probes.GROWTH * largest).jobs();
    ExecutorService pool =
        Executors.newFixedThreadPool(Math.min(jobs, Runtime.getRuntime().availableProcessors()));
    try {
      CompletionService<Finished> finished = new ExecutorCompletionService<>(pool);
      trials.forEach(trial -> Objects.requireNonNull(finished.submit(() -> compile(trial))));
      for (int i = 0; i < trials.size(); i++) {
        report(finished.take().get(), total);
      }
    } catch (ExecutionException | InterruptedException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw Fail.because("measure was stopped", "run the same command again to go on");
    } finally {
      pool.shutdownNow();
    }
  }

  private void report(Finished finished, int total) {
    results.put(finished.trial, finished.usage);
    progress.show(
        String.format(
            Locale.ROOT,
            "%d of %d: %s: %.1f s, %.0f MB%s",
            results.size(),
            total,
            finished.trial,
            finished.usage.seconds(),
            finished.usage.megabytes(),
            finished.resumed ? " (from the earlier run)" : ""));
  }

  private Finished compile(Trial trial) {
    Path source = work.resolve(trial.probe.file());
    Path object =
        scratch.resolve(trial.probe.file().replace('/', '_') + trial.architectures() + ".o");
    Path rule = Path.of(object + ".d");
    List<String> command = compiler.with(trial.flags).command(source, trial.images, object, rule);
    List<String> job =
        Stream.of(command, compiler.surroundings(), List.of(Io.read(source)))
            .flatMap(List::stream)
            .toList();
    Optional<CompileUsage> earlier = journal.find(job);
    if (earlier.isPresent()) {
      return new Finished(trial, earlier.get(), true);
    }
    Path log = Path.of(object + ".log");
    journal.watch(IncludedHeaders.includedBy(source, command));
    CompileUsage usage =
        UsageMeter.run(command, log).orElseThrow(() -> failure(trial, command, log));
    if (Files.exists(rule)) {
      journal.watch(IncludedHeaders.listedIn(rule));
    }
    journal.keep(job, usage);
    return new Finished(trial, usage, false);
  }

  private static KernelgenException failure(Trial trial, List<String> command, Path log) {
    String printed;
    try {
      printed = new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      return Io.failure("read", log, e);
    }
    String fix =
        trial.probe.kernels().size() == 1
            ? "give the project's compiler and flags after --, with its -I directories"
            : "if its kernels can't share a file, give them different 'group' names";
    return KernelgenException.of(
        List.of(
            Fail.error("", "can't compile " + trial, fix),
            Fail.error(
                log,
                String.join(" ", command)
                    + Words.split(printed, "\\R").stream()
                        .limit(LOG_LINES_SHOWN)
                        .map(line -> "\n  " + line)
                        .collect(joining()),
                "")));
  }
}
