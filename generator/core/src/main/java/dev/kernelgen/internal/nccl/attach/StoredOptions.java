package dev.kernelgen.internal.nccl.attach;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.options.Arguments;
import dev.kernelgen.internal.options.Option;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/**
 * The file in which an attachment keeps its options, as lines such as {@code only.0=coll\=Reduce}.
 * People edit it, so every line either takes effect or is refused.
 */
final class StoredOptions {
  private static final String VERSION = "1";
  private static final String AGAIN = "or run attach again with its options";

  private record Line(String place, String key, String value) {
    String name() {
      return key.replaceFirst("\\.\\d+$", "");
    }
  }

  private StoredOptions() {}

  static Arguments read(Path file) {
    List<Line> lines = lines(file);
    if (lines.stream()
        .noneMatch(line -> line.key.equals("version") && line.value.strip().equals(VERSION))) {
      throw Fail.because(file + " is not of version " + VERSION, "upgrade kernelgen, " + AGAIN);
    }
    Arguments arguments = Arguments.NONE;
    for (Line line : lines) {
      if (!line.key.equals("version")) {
        Option option = option(line);
        if (arguments.has(option) && !option.is(Option.Trait.REPEATABLE)) {
          throw Fail.at(line.place, "'" + line.name() + "' is given twice", "delete one, " + AGAIN);
        }
        arguments = arguments.with(option, line.value);
      }
    }
    return arguments;
  }

  static String text(Arguments arguments) {
    List<String> lines = new ArrayList<>(List.of(line("version", VERSION)));
    arguments
        .given()
        .forEach(
            (option, values) -> {
              for (int i = 0; i < values.size(); i++) {
                lines.add(line(Words.spelling(option) + "." + i, values.get(i)));
              }
            });
    return String.join("", lines);
  }

  private static Option option(Line line) {
    List<Option> known =
        Arrays.stream(Option.values()).filter(one -> one.is(Option.Trait.STORED)).toList();
    return known.stream()
        .filter(one -> Words.spelling(one).equals(Words.lower(line.name())))
        .findFirst()
        .orElseThrow(
            () ->
                Fail.at(
                    line.place,
                    "attach has no option '" + line.name() + "'",
                    "correct it ("
                        + Words.suggest(line.name(), known.stream().map(Words::spelling).toList())
                        + "), "
                        + AGAIN));
  }

  /** Reads each entry alone, since a whole Properties keeps only the last of two with one key. */
  private static List<Line> lines(Path file) {
    List<Line> lines = new ArrayList<>();
    StringBuilder entry = new StringBuilder();
    int number = 0;
    for (String text : (Io.read(file) + "\n\n").lines().toList()) {
      String place = file + ":" + ++number;
      entry.append(text).append('\n');
      if (!text.endsWith("\\")) {
        Properties parsed = new Properties();
        try {
          parsed.load(new StringReader(entry.toString()));
        } catch (IOException | IllegalArgumentException e) {
          throw Fail.at(place, "this line is damaged", "write a backslash as two, " + AGAIN, e);
        }
        parsed.stringPropertyNames().stream()
            .sorted()
            .forEach(key -> lines.add(new Line(place, key, parsed.getProperty(key))));
        entry.setLength(0);
      }
    }
    return lines;
  }

  private static String line(String key, String value) {
    Properties entry = new Properties();
    entry.setProperty(key, value);
    StringWriter text = new StringWriter();
    try {
      entry.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Without the date, the same options give the same bytes.
    return text.toString()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .collect(joining("", "", "\n"));
  }
}
