package dev.kernelgen.internal.measure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.internal.process.Subprocess;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a command, and finds the CPU time and the peak memory of all the processes it starts. */
final class UsageMeter {
  /** Java can't ask what a finished child used, and the shell's {@code times} can. */
  private static final List<String> TIMED =
      List.of("/bin/sh", "-c", "\"$@\" >&2 </dev/null && times", "sh");

  private static final Pattern DURATION = Pattern.compile("(\\d+)m(\\d+[.,]?\\d*)s");

  /** Linux keeps each process's peak, so a look can miss only what grows after the last one. */
  private static final Pattern STATUS = Pattern.compile("(?s)Name:\\s*(\\S+).*VmHWM:\\s*(\\d+) kB");

  /** A look reads every process on the machine, so looks grow rarer as a compile goes on. */
  private static final long FIRST_PAUSE_MILLIS = 25;

  private static final long LONGEST_PAUSE_MILLIS = 500;

  private static final Duration TIME_LIMIT = Duration.ofHours(12);

  private record Resident(String program, double megabytes) {}

  private UsageMeter() {}

  /** What the command used, or nothing if it failed. Either way, all it printed is in the log. */
  static Optional<CompileUsage> run(List<String> command, Path log) {
    if (!Files.exists(Path.of("/proc/self/status"))) {
      throw Fail.because("measure reads memory use from Linux's /proc", "run it on Linux");
    }
    try {
      ProcessBuilder shell =
          new ProcessBuilder(Stream.concat(TIMED.stream(), command.stream()).toList());
      return Subprocess.watch(shell.redirectError(log.toFile()), TIME_LIMIT, UsageMeter::watch);
    } catch (IOException e) {
      throw Io.failure("run", command.get(0), e);
    }
  }

  private static Optional<CompileUsage> watch(Process shell)
      throws InterruptedException, IOException {
    double peak = 0;
    Map<String, Double> byProgram = new TreeMap<>();
    long pause = FIRST_PAUSE_MILLIS;
    while (!shell.waitFor(pause, TimeUnit.MILLISECONDS)) {
      pause = Math.min(pause + 1, LONGEST_PAUSE_MILLIS);
      List<Resident> now = shell.descendants().flatMap(one -> resident(one).stream()).toList();
      peak = Math.max(peak, now.stream().mapToDouble(Resident::megabytes).sum());
      now.forEach(one -> byProgram.merge(one.program, one.megabytes, Math::max));
    }
    if (shell.exitValue() != 0) {
      return Optional.empty();
    }
    double seconds = 0;
    Matcher time = DURATION.matcher(new String(shell.getInputStream().readAllBytes(), UTF_8));
    while (time.find()) {
      seconds +=
          60 * Double.parseDouble(time.group(1))
              + Double.parseDouble(time.group(2).replace(',', '.'));
    }
    return Optional.of(new CompileUsage(seconds, peak, byProgram));
  }

  private static Optional<Resident> resident(ProcessHandle process) {
    try {
      Path file = Path.of("/proc", Long.toString(process.pid()), "status");
      Matcher status = STATUS.matcher(Files.readString(file, ISO_8859_1));
      return status.lookingAt()
          ? Optional.of(new Resident(status.group(1), Long.parseLong(status.group(2)) * 1024 / 1e6))
          : Optional.empty();
    } catch (IOException e) {
      // It has just ended.
      return Optional.empty();
    }
  }
}
