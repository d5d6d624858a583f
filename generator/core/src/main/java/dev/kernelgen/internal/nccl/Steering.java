package dev.kernelgen.internal.nccl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelgen.internal.catalog.Catalog;
import dev.kernelgen.internal.catalog.Settings;
import dev.kernelgen.internal.engine.Output;
import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Choices;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Decides whether a checkout's host code can be steered, which means kept away from the kernels
 * that were not built.
 *
 * <p>The device catalog's templates write the header that does it. Its macros wrap a few calls in
 * the host code, the <em>hooks</em>, so a fork that lacks one of those calls can't be steered.
 */
public final class Steering {
  private static final String HEADER = "steer.h";
  private static final String HOST_FILES = "steered.txt";

  /** Comments and strings, in which a function's name is no call. */
  private static final Pattern NOT_CODE =
      Pattern.compile("//.*+|(?s:/\\*.*?(?:\\*/|\\z))|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"");

  private Steering() {}

  /**
   * The options that a new attachment stores. A selection asks for a fast build that loses no call,
   * so it brings the packed layout and the fallback, and the library describes itself.
   */
  static Arguments withDefaults(Checkout checkout, Arguments typed, Diagnostics diagnostics) {
    Choices choices = Choices.parse(typed);
    if (choices.subset().isEverything()) {
      return typed;
    }
    Arguments given = typed.has(Option.LAYOUT) ? typed : typed.with(Option.LAYOUT, "packed");
    if (choices.subset().missing().steers()) {
      return given;
    }
    Catalog device =
        Requests.forCheckout(checkout, choices, diagnostics).parts().get(0).inventory().catalog();
    Optional<String> obstacle = obstacle(device, Optional.of(checkout.root()), choices);
    if (obstacle.isEmpty()) {
      return given.has(Option.MISSING)
          ? given.plus(Option.SET, "describe=true")
          : given.with(Option.MISSING, "fallback");
    } else if (!given.has(Option.MISSING)) {
      diagnostics.warn(
          obstacle.get() + ", so a call outside the selection will stop the process",
          "pass --missing stop to accept that");
    }
    return given;
  }

  /** Refuses {@code --missing fallback} or {@code error} where the host code can't be steered. */
  static void check(Catalog catalog, Optional<Path> root, Choices choices) {
    if (choices.subset().missing().steers() && catalog.origin().family().equals(Checkout.DEVICE)) {
      Optional<String> obstacle = obstacle(catalog, root, choices);
      if (obstacle.isPresent()) {
        throw Fail.at(
            "--missing " + Words.spelling(choices.subset().missing()),
            obstacle.get(),
            "use --missing stop");
      }
    }
  }

  /** Tells a user who generates for a build of their own what that build must do. */
  public static void explain(Output output, Diagnostics diagnostics) {
    String hostFiles = output.rendered().files().get(HOST_FILES);
    if (hostFiles != null && output.rendered().files().containsKey(HEADER)) {
      diagnostics.note(
          "compile NCCL's "
              + String.join(", ", hostFiles.lines().toList())
              + " with '-include "
              + HEADER
              + "', as attach does, or the library will not link");
    }
  }

  /**
   * The files that an attachment holds for steer.mk and steer.cmake. They don't depend on the
   * selection, so the host code can compile while the rest is being generated.
   */
  static Map<String, byte[]> files(Library library) {
    Map<String, String> rendered = library.parts().get(0).rendered().files();
    Map<String, byte[]> files = new TreeMap<>();
    files.put(HOST_FILES, rendered.getOrDefault(HOST_FILES, "").getBytes(UTF_8));
    if (rendered.containsKey(HEADER)) {
      files.put(HEADER, rendered.get(HEADER).getBytes(UTF_8));
    }
    return files;
  }

  /** Stops a build whose checkout has moved to a release with other hooks since {@code attach}. */
  static void requireCurrent(Attachment attachment, Library library) {
    String wanted = library.parts().get(0).rendered().files().get(HEADER);
    Path stored = attachment.directory().resolve(HEADER);
    if (wanted != null && !(Files.exists(stored) && Io.read(stored).equals(wanted))) {
      throw Fail.at(
          stored,
          "this was written for another release or catalog",
          "run 'kernelgen attach " + attachment.root() + "', and build again");
    }
  }

  private static Optional<String> obstacle(Catalog device, Optional<Path> root, Choices choices) {
    if (choices.settings().os() == Settings.Os.WINDOWS) {
      return Optional.of("the host code can't be steered on Windows");
    }
    List<String> lacking =
        root.stream()
            .flatMap(
                checkout ->
                    Words.split(device.vars().getOrDefault("hooks", ""), "\\s").stream()
                        .flatMap(hook -> lack(checkout, hook).stream()))
            .distinct()
            .toList();
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of("this checkout's host code can't be steered: " + String.join(", ", lacking));
  }

  /** What the checkout lacks of a hook, which is written {@code FILE:FUNCTION}. */
  private static Optional<String> lack(Path root, String hook) {
    String[] parts = hook.split(":", 2);
    if (parts.length < 2) {
      throw Fail.because(
          "'" + hook + "' in the variable 'hooks' is not FILE:FUNCTION",
          "write it like enqueue.cc:ArgsCheck");
    }
    Path file = root.resolve("src").resolve(parts[0]);
    if (!Files.isRegularFile(file)) {
      return Optional.of("it has no src/" + parts[0]);
    }
    String code = NOT_CODE.matcher(Io.read(file)).replaceAll(" ");
    return Pattern.compile("\\b" + Pattern.quote(parts[1]) + "\\s*\\(").matcher(code).find()
        ? Optional.empty()
        : Optional.of("src/" + parts[0] + " never calls " + parts[1]);
  }
}
