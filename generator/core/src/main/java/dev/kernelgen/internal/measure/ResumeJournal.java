package dev.kernelgen.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Progress;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Keeps the result of each finished compile, so that a run that was stopped can go on. A result is
 * filed under a digest of the command and the text compiled, so it never serves a different job.
 * All results are dropped when a header that any of them read has changed.
 */
final class ResumeJournal {
  /** Part of every digest, so that results in another format are not found. */
  private static final String VERSION = "1";

  private static final Pattern RESULT = Pattern.compile("\\d+ \\d+( \\S+ \\d+)*");

  private final Path directory;

  /** The digest of each header when a compile first read it. */
  private final Map<Path, String> headers = new TreeMap<>();

  /** Opens the journal in a directory that holds nothing of the user's, or starts one there. */
  ResumeJournal(Path directory, Progress progress) {
    this.directory = directory;
    if (Files.exists(headersFile())) {
      Io.read(headersFile())
          .lines()
          .map(line -> line.split(" ", 2))
          .filter(words -> words.length == 2)
          .forEach(words -> headers.put(Path.of(words[1]), words[0]));
    }
    Optional<Path> changed =
        headers.keySet().stream()
            .filter(file -> !digest(file).equals(headers.get(file)))
            .findFirst();
    if (changed.isPresent()) {
      progress.show(changed.get() + " has changed since the earlier run, so this starts again");
      Io.deleteTree(directory);
      headers.clear();
    }
    try {
      Files.createDirectories(directory);
    } catch (IOException e) {
      throw Io.failure("write", directory, e);
    }
  }

  /** Notes the headers that are new to it, as they are now. */
  synchronized void watch(List<Path> files) {
    files.forEach(file -> headers.computeIfAbsent(file.toAbsolutePath(), ResumeJournal::digest));
  }

  Optional<CompileUsage> find(List<String> job) {
    Path file = fileOf(job);
    String text = Files.exists(file) ? Io.read(file) : "";
    if (!RESULT.matcher(text).matches()) {
      return Optional.empty();
    }
    List<String> words = Words.split(text, " ");
    Map<String, Double> byProgram = new TreeMap<>();
    for (int i = 2; i < words.size(); i += 2) {
      byProgram.put(words.get(i), amount(words.get(i + 1)));
    }
    return Optional.of(new CompileUsage(amount(words.get(0)), amount(words.get(1)), byProgram));
  }

  /** Keeps a result, after the headers that it depends on. */
  synchronized void keep(List<String> job, CompileUsage usage) {
    Io.replace(
        headersFile(),
        headers.entrySet().stream()
            .map(header -> header.getValue() + " " + header.getKey() + "\n")
            .collect(joining()));
    String programs =
        usage.megabytesByProgram().entrySet().stream()
            .map(program -> " " + program.getKey() + " " + thousandths(program.getValue()))
            .collect(joining());
    Io.replace(
        fileOf(job),
        thousandths(usage.seconds()) + " " + thousandths(usage.megabytes()) + programs);
  }

  private Path headersFile() {
    return directory.resolve("headers");
  }

  private static String digest(Path file) {
    try {
      return Files.isRegularFile(file) ? Io.sha256(Files.readAllBytes(file)) : "absent";
    } catch (IOException e) {
      throw Io.failure("read", file, e);
    }
  }

  private Path fileOf(List<String> job) {
    return directory.resolve(Io.sha256((VERSION + String.join("\0", job)).getBytes(UTF_8)));
  }

  private static long thousandths(double amount) {
    return Math.round(1000 * amount);
  }

  private static double amount(String thousandths) {
    return Double.parseDouble(thousandths) / 1000;
  }
}
