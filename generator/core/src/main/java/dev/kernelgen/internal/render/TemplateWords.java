package dev.kernelgen.internal.render;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.catalog.Outputs;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Scans a catalog's templates for the variables and names that they mention, so that a misspelled
 * one can be reported.
 *
 * @param variables each word after {@code vars.} or {@code switches.}
 * @param keys each word in quotes in a user's template, which may be a variable's key
 * @param names each word in quotes or after {@code _names.}, and in a user's template after any dot
 * @param pairs each two words with a dot between them, such as {@code type.cxx}
 * @param fields each word after a dot in a user's template
 */
record TemplateWords(
    Set<String> variables,
    Set<String> keys,
    Set<String> names,
    Set<String> pairs,
    Set<String> fields) {
  private static final Pattern IMPORT = Pattern.compile("#(?:import|include)\\s+[\"']([^\"'$]+)");
  private static final Pattern VARIABLE = Pattern.compile("\\b(?:vars|switches)\\.(\\w+)");
  private static final Pattern FIELD = Pattern.compile("\\.(\\w+)");
  private static final Pattern PAIR = Pattern.compile("\\b(?=(\\w++\\.\\w+))");
  private static final Pattern NAME = Pattern.compile("_names\\.(\\w+)");
  private static final Pattern QUOTED = Pattern.compile("[\"']([\\w-]+)(?=[\"'])");

  static TemplateWords of(Outputs outputs) {
    TemplateFiles files = new TemplateFiles();
    Deque<String> waiting = new ArrayDeque<>();
    Stream.concat(outputs.unit().stream(), outputs.listing().stream())
        .forEach(template -> waiting.add(files.nameOf(template)));
    outputs.extras().stream()
        .flatMap(rule -> rule.fact().stream())
        .forEach(
            extra -> {
              if (extra.text() instanceof Outputs.Template template) {
                waiting.add(files.nameOf(template.location()));
              }
            });
    Set<String> seen = new HashSet<>();
    StringBuilder all = new StringBuilder();
    StringBuilder own = new StringBuilder();
    while (!waiting.isEmpty()) {
      String name = waiting.remove();
      if (seen.add(name)) {
        Optional<Location> template = files.locate(name);
        String text = template.map(TemplateWords::read).orElse("");
        template.filter(one -> !one.builtIn()).ifPresent(one -> own.append(text).append('\n'));
        all.append(text).append('\n');
        found(IMPORT, text).forEach(imported -> waiting.add(resolve(name, imported)));
      }
    }
    Set<String> names = new HashSet<>(found(NAME, all));
    names.addAll(found(QUOTED, all));
    Set<String> fields = found(FIELD, own);
    names.addAll(fields);
    return new TemplateWords(
        found(VARIABLE, all), found(QUOTED, own), Set.copyOf(names), found(PAIR, all), fields);
  }

  /** An import's name from the loader's root, with no {@code ..} left in it. */
  private static String resolve(String from, String imported) {
    String directory = imported.startsWith("/") ? "" : from.substring(0, from.lastIndexOf('/'));
    Deque<String> parts = new ArrayDeque<>();
    for (String part : Words.split(directory + "/" + imported, "/")) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }

  /** The run that renders an unreadable template reports it. */
  private static String read(Location template) {
    try {
      return template.read();
    } catch (KernelgenException unreadable) {
      return "";
    }
  }

  private static Set<String> found(Pattern pattern, CharSequence text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).collect(Collectors.toSet());
  }
}
