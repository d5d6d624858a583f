package dev.kernelgen.internal.nccl.release;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.options.ParsedOptions;
import dev.kernelgen.internal.text.CppLexer;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether a checkout's host code can be steered, which means kept away from the kernels
 * that were not built.
 *
 * <p>The device catalog's templates write the header that does it. Its macros wrap a few calls in
 * the host code, the <em>hooks</em>, so a fork that lacks one of those calls can't be steered.
 */
public final class Steering {
  public static final String HEADER = "steer.h";
  public static final String HOST_FILES = "steered.txt";

  private Steering() {}

  /** Refuses {@code --missing fallback} or {@code error} where the host code can't be steered. */
  static void check(Catalog catalog, Optional<Path> root, ParsedOptions options) {
    if (options.selection().missing().steers()
        && catalog.origin().family().equals(Checkout.DEVICE)) {
      Optional<String> obstacle = obstacle(catalog, root, options);
      if (obstacle.isPresent()) {
        throw Fail.at(
            "--missing " + Words.spelling(options.selection().missing()),
            obstacle.get(),
            "use --missing stop");
      }
    }
  }

  /** Why the host code can't be steered; empty if it can. */
  public static Optional<String> obstacle(
      Catalog device, Optional<Path> root, ParsedOptions options) {
    if (options.settings().os() == Settings.Os.WINDOWS) {
      return Optional.of("the host code can't be steered on Windows");
    }
    Set<String> absent = new LinkedHashSet<>();
    Map<Path, Set<String>> calls = new HashMap<>();
    for (String hook :
        Words.split(root.isEmpty() ? "" : device.vars().getOrDefault("hooks", ""), "\\s")) {
      String[] parts = hook.split(":", 2);
      if (parts.length < 2) {
        throw Fail.because(
            "'" + hook + "' in the variable 'hooks' is not FILE:FUNCTION",
            "write it like enqueue.cc:ArgsCheck");
      }
      Path file = root.orElseThrow().resolve("src").resolve(parts[0]);
      if (!Files.isRegularFile(file)) {
        absent.add("it has no src/" + parts[0]);
      } else if (!calls.computeIfAbsent(file, Steering::namesCalledIn).contains(parts[1])) {
        absent.add("src/" + parts[0] + " never calls " + parts[1]);
      }
    }
    return absent.isEmpty()
        ? Optional.empty()
        : Optional.of("this checkout's host code can't be steered: " + String.join(", ", absent));
  }

  private static Set<String> namesCalledIn(Path file) {
    Set<String> names = new HashSet<>();
    String previous = "";
    for (List<String> line : CppLexer.byLine(Io.read(file))) {
      for (String token : line) {
        if (token.equals("(")) {
          names.add(previous);
        }
        previous = token;
      }
    }
    return names;
  }
}
