package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.NamePattern;
import dev.kernelgen.internal.catalog.Outputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a rule of {@code outputs}. */
record OutputsReader(RulesReader rules) {
  List<Outputs.Extra> read(String name, YamlFields rule) {
    rule.needOneOf("template", "copy", "line");
    boolean compile = rule.flag("compile");
    List<Outputs.Extra> extras = new ArrayList<>();
    Optional<Outputs.Text> template =
        rule.node("template").flatMap(rule::location).map(Outputs.Template::new);
    Optional<Outputs.Text> lines = lines(rule);
    if (template.isPresent() && lines.isPresent()) {
      rule.problems().add(rule.source(), "this has both 'template' and 'line'", "remove one");
    }
    template
        .or(() -> lines)
        .ifPresent(
            text -> {
              rule.needOneOf("file");
              rule.node("file")
                  .flatMap(rules::pattern)
                  .ifPresent(file -> extras.add(new Outputs.Extra(file, text, compile)));
            });
    for (YamlNode item : rule.node("copy").map(YamlFields::items).orElse(List.of())) {
      rule.location(item)
          .ifPresent(
              original ->
                  rules
                      .pattern(new YamlNode.Text(original.fileName(), item.source()))
                      .map(file -> new Outputs.Extra(file, new Outputs.Copy(original), compile))
                      .ifPresent(extras::add));
    }
    return List.copyOf(extras);
  }

  private Optional<Outputs.Text> lines(YamlFields rule) {
    if (List.of("before", "between", "after").stream().anyMatch(rule.entries()::containsKey)) {
      rule.needOneOf("line");
    }
    return rule.node("line")
        .flatMap(rules::pattern)
        .map(
            line ->
                new Outputs.Lines(
                    pattern(rule, "before", ""),
                    line,
                    pattern(rule, "between", "\n"),
                    pattern(rule, "after", "\n")));
  }

  private NamePattern pattern(YamlFields rule, String key, String otherwise) {
    return rule.node(key)
        .flatMap(rules::pattern)
        .orElseGet(() -> NamePattern.parse(otherwise, rule.source()));
  }
}
