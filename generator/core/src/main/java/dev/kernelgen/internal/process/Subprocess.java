package dev.kernelgen.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.internal.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs a program, and stops it and its children at a time limit, a failure or kernelgen's own end.
 */
public final class Subprocess {
  private static final Duration QUERY_LIMIT = Duration.ofSeconds(60);

  /** Takes each line that a program prints, as it comes. */
  public interface Lines {
    void accept(String line) throws IOException;
  }

  /** Reads from a running program, or waits for it. */
  public interface Watcher<T> {
    T watch(Process process) throws IOException, InterruptedException;
  }

  /** How a run ended, and what it wrote to standard error, if that went to a file. */
  public record Exit(boolean ok, String errors) {}

  private Subprocess() {}

  /** What a program that answers at once prints, whether or not it succeeds. */
  public static List<String> lines(ProcessBuilder command) throws IOException {
    List<String> lines = new ArrayList<>();
    run(command.redirectError(ProcessBuilder.Redirect.DISCARD), QUERY_LIMIT, lines::add);
    return lines;
  }

  /** Runs a command whose standard error goes to a file, or is discarded. */
  public static Exit run(ProcessBuilder command, Duration limit, Lines lines) throws IOException {
    return watch(
        command,
        limit,
        process -> {
          BufferedReader out = process.inputReader(UTF_8);
          for (String line = out.readLine(); line != null; line = out.readLine()) {
            lines.accept(line);
          }
          boolean ok = process.waitFor() == 0;
          Path errors = command.redirectError().file().toPath();
          return new Exit(
              ok,
              Files.isRegularFile(errors)
                  ? new String(Files.readAllBytes(errors), UTF_8).strip()
                  : "");
        });
  }

  /**
   * Runs a command for as long as a watcher watches it.
   *
   * @throws InterruptedIOException if it ran past the limit, or kernelgen is being stopped
   */
  public static <T> T watch(ProcessBuilder command, Duration limit, Watcher<T> watcher)
      throws IOException {
    Process process = command.start();
    Thread atExit = new Thread(() -> stop(process));
    Runtime.getRuntime().addShutdownHook(atExit);
    CompletableFuture<Boolean> late =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<Void> stopped = late.thenRunAsync(() -> stop(process));
    try {
      process.getOutputStream().close();
      return watcher.watch(process);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it was interrupted");
    } finally {
      finish(!late.complete(false), stopped, atExit, limit);
    }
  }

  /** Whatever the watcher saw of a program that we stopped is not the program's own result. */
  private static void finish(
      boolean late, CompletableFuture<Void> stopped, Thread atExit, Duration limit)
      throws InterruptedIOException {
    stopped.join();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException shuttingDown) {
      throw new InterruptedIOException("kernelgen is being stopped");
    }
    if (late) {
      throw new InterruptedIOException(
          "it ran for more than " + Words.count(limit.toSeconds(), "second"));
    }
  }

  /** Asks first, so that a compiler can delete its temporary files. */
  private static void stop(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> all =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      all.forEach(ProcessHandle::destroy);
      process.onExit().completeOnTimeout(process, 2, TimeUnit.SECONDS).join();
      if (process.isAlive()) {
        all.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }
}
