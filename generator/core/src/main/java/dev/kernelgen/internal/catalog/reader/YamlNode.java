package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.SourceLine;
import java.util.List;
import java.util.Map;

/** YAML with a line on every node. Scalars stay text, so 12.10 and no are what they look like. */
sealed interface YamlNode {
  SourceLine source();

  /** A scalar. */
  record Text(String text, SourceLine source) implements YamlNode {}

  /** A sequence. */
  record Items(List<YamlNode> items, SourceLine source) implements YamlNode {}

  /** A mapping, in the file's order. Each value carries its key's line. */
  record Entries(Map<String, YamlNode> entries, SourceLine source) implements YamlNode {}
}
