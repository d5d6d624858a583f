package dev.kernelgen.internal.text;

import java.io.Console;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Says how far a long job has come. By default that is one line on the terminal, which appears
 * after a second and is wiped when the job ends; with no terminal, as in a build's log, nothing is
 * written.
 */
public final class Progress implements AutoCloseable {
  private static final long FIRST_NANOS = 1_000_000_000;
  private static final long BETWEEN_NANOS = 200_000_000;
  private static final int WIDTH = 78;
  private static final String WIPE = "\r\033[K";

  private final Optional<Consumer<String>> log;
  private long due = System.nanoTime() + FIRST_NANOS;
  private boolean shown;

  public Progress() {
    this.log = Optional.empty();
  }

  /** Gives every line to a log instead, for a job whose steps are worth keeping. */
  public Progress(Consumer<String> log) {
    this.log = Optional.of(log);
  }

  /**
   * Shows a line such as {@code compiling: 3 of 12}. Any thread may call this, as often as it
   * likes.
   */
  public void show(String job, long done, long total) {
    show(job + ": " + done + " of " + total);
  }

  /** The same for a job whose length is not known. */
  public synchronized void show(String state) {
    if (log.isPresent()) {
      log.get().accept(state);
    } else if (System.nanoTime() - due >= 0) {
      due = System.nanoTime() + BETWEEN_NANOS;
      if (hasTerminal()) {
        String line = "kernelgen: " + state;
        System.err.print(WIPE + line.substring(0, Math.min(line.length(), WIDTH)));
        shown = true;
      }
    }
  }

  @Override
  public synchronized void close() {
    if (shown) {
      System.err.print(WIPE);
      shown = false;
    }
  }

  /**
   * The launcher knows whether standard error is a terminal; Java knows only of standard output.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean hasTerminal() {
    Console console = System.console();
    return Boolean.parseBoolean(
        System.getProperty("kernelgen.terminal", Boolean.toString(console != null)));
  }
}
