package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The choices of a run that a catalog's rules can match on.
 *
 * @param attached whether kernelgen runs the build, and so need not copy a script's silent faults
 */
public record Settings(Build build, Os os, Layout layout, Naming naming, boolean attached) {
  /** The build system that compiles the output. */
  public enum Build {
    MAKE,
    CMAKE
  }

  /** The system that the output is for. */
  public enum Os {
    LINUX,
    WINDOWS
  }

  /** How kernels are spread over files. */
  public enum Layout {
    REFERENCE,
    PACKED
  }

  /** Whether every function gets a launcher of its own, under its full name. */
  public enum Naming {
    SHORT,
    EXACT
  }

  public static final Map<String, List<String>> CHOICES =
      Map.of(
          "build", spellings(Build.values()),
          "os", spellings(Os.values()),
          "layout", spellings(Layout.values()),
          "naming", spellings(Naming.values()),
          "attached", List.of("true", "false"));

  /** The settings of NCCL's own scripts on Linux: the reference layout, with short names. */
  public static Settings plain(Build build) {
    return new Settings(build, Os.LINUX, Layout.REFERENCE, Naming.SHORT, false);
  }

  public Settings with(Build other) {
    return new Settings(other, os, layout, naming, attached);
  }

  public Settings with(Layout other) {
    return new Settings(build, os, other, naming, attached);
  }

  public Settings whenAttached() {
    return new Settings(build, os, layout, naming, true);
  }

  public boolean packed() {
    return layout == Layout.PACKED;
  }

  /** The spelling of one choice, or null where there is no such setting. */
  public @Nullable String choice(String setting) {
    return switch (setting) {
      case "build" -> Words.spelling(build);
      case "os" -> Words.spelling(os);
      case "layout" -> Words.spelling(layout);
      case "naming" -> Words.spelling(naming);
      case "attached" -> Boolean.toString(attached);
      default -> null;
    };
  }

  private static List<String> spellings(Enum<?>[] constants) {
    return Arrays.stream(constants).map(Words::spelling).toList();
  }
}
