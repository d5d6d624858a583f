package dev.kernelgen.internal.catalog;

import java.util.List;
import java.util.Map;

/** YAML with a line on every node. Scalars stay text, so 12.10 and no are what they look like. */
sealed interface Node {
  Source source();

  /** A scalar. */
  record Text(String text, Source source) implements Node {}

  /** A sequence. */
  record Items(List<Node> items, Source source) implements Node {}

  /** A mapping, in the file's order. Each value carries its key's line. */
  record Entries(Map<String, Node> entries, Source source) implements Node {}
}
