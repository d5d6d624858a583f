package dev.kernelgen.internal.nccl.attach;

import dev.kernelgen.internal.catalog.Settings.Build;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the Make and CMake rules that run a checkout's generator scripts. An attached build
 * replaces those rules, so it refuses a fork that has added a step to one.
 */
final class ScriptRules {
  private static final Pattern MAKE_RULE =
      Pattern.compile("\\$[({]\\w+[)}]/gensrc(?:/symmetric)?/?\\s*::?([^=]*)");
  private static final Pattern PREREQUISITE = Pattern.compile("\\||\\S*(generate\\.py|/gensrc)");

  /** Making the directory, looking for Python and complaining, and the script itself. */
  private static final Pattern HARMLESS_STEP =
      Pattern.compile(
          "|mkdir -p \\S+|(which|command -v) python3.*|bar='!*'|exit \\d|(printf|echo) [^>]*(>&2)?"
              + "|(NCCL_EXACT_KERNEL_NAMES=\\S+ )?([^\\s=]+ )?\\S*generate\\.py \\S+( \"\\$\\(ONLY_FUNCS\\)\")?\\s*");

  private static final Pattern CMAKE_RULE =
      Pattern.compile("(?is)add_custom_command\\s*\\(([^)]*generate\\.py[^)]*)\\)");
  private static final Pattern CMAKE_COMMAND = Pattern.compile("\\bCOMMAND\\s+([^\\n]*)");

  private ScriptRules() {}

  /** The files that may hold those rules. */
  static List<Path> files(Path checkout, Build build) {
    Path device = checkout.resolve("src/device");
    String names = build == Build.MAKE ? "Makefile|.*\\.mk" : "CMakeLists\\.txt";
    try (Stream<Path> entries = Files.list(device)) {
      return entries
          .filter(file -> device.relativize(file).toString().matches(names))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw Io.failure("read", device, e);
    }
  }

  static void requireNoOtherStep(Path checkout, Build build) {
    for (Path file : files(checkout, build)) {
      if (build == Build.MAKE) {
        checkMake(file);
      } else {
        checkCmake(file);
      }
    }
  }

  private static void checkMake(Path file) {
    List<String> lines = Io.read(file).lines().toList();
    boolean inRule = false;
    for (int i = 0; i < lines.size(); i++) {
      String place = file + ":" + (i + 1);
      String line = lines.get(i).replaceFirst("\\\\$", "").strip();
      Matcher rule = MAKE_RULE.matcher(line);
      if (lines.get(i).startsWith("\t") || (i > 0 && lines.get(i - 1).endsWith("\\"))) {
        for (String step :
            inRule && !line.startsWith("#")
                ? Words.split(line, "&&|\\|\\||;")
                : List.<String>of()) {
          String bare = step.replaceAll("^[\\s@+(-]+|(?<=exit \\d)\\)+|\\s+$", "");
          refuseUnless(HARMLESS_STEP.matcher(bare).matches(), place, bare);
        }
      } else if (rule.matches()) {
        inRule = true;
        for (String name : Words.split(rule.group(1).replaceFirst("#.*", ""), "\\s")) {
          // A module that a script imports is covered by the comparison of what the script writes.
          refuseUnless(PREREQUISITE.matcher(name).matches() || name.endsWith(".py"), place, name);
        }
      } else if (!line.matches("|#.*|(ifn?eq|ifn?def|else|endif)\\b.*")) {
        inRule = false;
      }
    }
  }

  private static void checkCmake(Path file) {
    String text = Io.read(file).replaceAll("(?m)^[ \\t]*#.*", "");
    for (Matcher rule = CMAKE_RULE.matcher(text); rule.find(); ) {
      Matcher command = CMAKE_COMMAND.matcher(text).region(rule.start(), rule.end());
      while (command.find()) {
        String step = command.group(1).strip();
        String place = file + ":" + text.substring(0, command.end()).lines().count();
        refuseUnless(step.contains("generate.py") && !step.contains("&&"), place, step);
      }
    }
  }

  private static void refuseUnless(boolean harmless, String place, String step) {
    if (!harmless) {
      throw Fail.at(
          place,
          "kernelgen takes the place of this rule, so '" + step + "' would be skipped",
          "move it to a rule of its own, on which the files that need it depend");
    }
  }
}
