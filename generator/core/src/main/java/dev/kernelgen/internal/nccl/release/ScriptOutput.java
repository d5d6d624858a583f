package dev.kernelgen.internal.nccl.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.catalog.Origin;
import dev.kernelgen.internal.catalog.Settings.Build;
import dev.kernelgen.internal.process.Subprocess;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The digests of the files that one of a checkout's {@code generate.py} scripts writes, under each
 * build system. They show whether a catalog matches a fork's script.
 *
 * @param digests the SHA-256 of each file, by its name; empty if the script didn't run
 * @param problem why it didn't
 * @param unrecorded the catalogs of an attachment whose release kept no record of the output
 */
public record ScriptOutput(
    Map<Build, SortedMap<String, String>> digests,
    String problem,
    Optional<List<String>> unrecorded) {
  /** For a script that the last {@code attach}, if there was one, didn't see or couldn't run. */
  static final ScriptOutput NOT_RUN =
      new ScriptOutput(
          Map.of(), "no 'kernelgen attach' has run it as it is now (no other command does)");

  private static final Duration TIME_LIMIT = Duration.ofSeconds(60);

  private ScriptOutput(Map<Build, SortedMap<String, String>> digests, String problem) {
    this(digests, problem, Optional.empty());
  }

  /** For an attachment of a release that kept no record. Its builds still check the script. */
  public static ScriptOutput notRecorded(List<String> catalogs) {
    return new ScriptOutput(
        Map.of(),
        "the release that attached the checkout didn't record what it writes",
        Optional.of(catalogs));
  }

  boolean wasAttachedWith(Origin catalog) {
    return unrecorded
        .filter(names -> catalog.files().isEmpty() || names.contains(catalog.name()))
        .isPresent();
  }

  /** Whether attaching the checkout would show what the script writes. */
  boolean untried() {
    return equals(NOT_RUN) || unrecorded.isPresent();
  }

  /** Runs a script as NCCL's builds do, but into a temporary directory. */
  static ScriptOutput run(Path script) {
    try {
      Path scratch = Files.createTempDirectory("kernelgen");
      try {
        return run(script.toAbsolutePath(), scratch);
      } finally {
        Io.deleteTree(scratch);
      }
    } catch (InterruptedIOException e) {
      return new ScriptOutput(Map.of(), String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return new ScriptOutput(Map.of(), "python3 couldn't run it (" + e.getMessage() + ")");
    }
  }

  /** Reads the lines of {@link #record} that have this key. */
  public static ScriptOutput recorded(String key, List<String> lines) {
    Map<Build, SortedMap<String, String>> digests = new EnumMap<>(Build.class);
    for (Build build : Build.values()) {
      String start = key + " " + build + " ";
      lines.stream()
          .filter(line -> line.startsWith(start))
          .map(line -> line.substring(start.length()).split(" ", 2))
          .filter(fields -> fields.length == 2)
          .forEach(
              fields ->
                  digests
                      .computeIfAbsent(build, unused -> new TreeMap<>())
                      .put(fields[1], fields[0]));
    }
    return digests.isEmpty() ? NOT_RUN : new ScriptOutput(digests, "");
  }

  /** A line {@code KEY BUILD SHA-256 NAME} for each file. */
  String record(String key) {
    StringBuilder lines = new StringBuilder();
    for (Build build : Build.values()) {
      files(build)
          .forEach(
              (name, digest) ->
                  lines.append(String.join(" ", key, build.name(), digest, name)).append('\n'));
    }
    return lines.toString();
  }

  boolean ran() {
    return !digests.isEmpty();
  }

  SortedMap<String, String> files(Build build) {
    return digests.getOrDefault(build, new TreeMap<>());
  }

  /** What {@code sha256sum * | sha256sum} prints for the output. */
  String digest(Build build) {
    String sums =
        files(build).entrySet().stream()
            .map(file -> file.getValue() + "  " + file.getKey() + "\n")
            .collect(joining());
    return Io.sha256(sums.getBytes(UTF_8));
  }

  private static ScriptOutput run(Path script, Path scratch) throws IOException {
    Map<Build, SortedMap<String, String>> digests = new EnumMap<>(Build.class);
    Path errors = scratch.resolve("errors");
    Path device = script.resolveSibling(script.endsWith("symmetric/generate.py") ? ".." : ".");
    for (Build build : Build.values()) {
      Path output = Files.createDirectory(scratch.resolve(build.name()));
      // -B keeps Python from leaving its caches in the checkout.
      ProcessBuilder command =
          new ProcessBuilder("python3", "-B", script.toString(), output.toString(), "")
              .directory(device.toFile())
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(errors.toFile());
      command
          .environment()
          .keySet()
          .removeAll(List.of("NCCL_USE_CMAKE", "NCCL_EXACT_KERNEL_NAMES"));
      command.environment().putAll(build == Build.CMAKE ? Map.of("NCCL_USE_CMAKE", "1") : Map.of());
      Subprocess.Exit exit = Subprocess.run(command, TIME_LIMIT, line -> {});
      if (!exit.ok()) {
        String last = exit.errors().lines().reduce("no message", (one, next) -> next);
        return new ScriptOutput(Map.of(), "it failed under python3 (" + last.strip() + ")");
      }
      digests.put(build, digests(output));
    }
    return new ScriptOutput(digests, "");
  }

  private static SortedMap<String, String> digests(Path directory) throws IOException {
    SortedMap<String, String> digests = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        digests.put(directory.relativize(file).toString(), Io.sha256(Files.readAllBytes(file)));
      }
    }
    return digests;
  }
}
