package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds nodes from the YAML parser's events, within limits on nesting and aliases. */
final class YamlReader {
  private static final String MERGE_KEY = "<<";
  private static final int MAX_DEPTH = 32;
  private static final int MAX_NODES = 3_000_000;

  /** An anchored node, with how far it reaches once its own aliases are expanded. */
  private record Anchored(Node node, int nodes, int height) {}

  private final Location file;
  private final boolean inherited;
  private final Problems problems;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int nodes;
  private int deepest;

  private YamlReader(Location file, String text, boolean inherited, Problems problems) {
    this.file = file;
    this.inherited = inherited;
    this.problems = problems;
    // The parser copies its window whenever it refills it, so one window keeps long scalars linear.
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Io.MAX_BYTES)
            .setBufferSize(text.length() + 2)
            .build();
    this.events = new Parse(settings).parseString(text).iterator();
  }

  static Node read(Location file, String text, boolean inherited, Problems problems) {
    try {
      return new YamlReader(file, text, inherited, problems).document();
    } catch (MarkedYamlEngineException e) {
      String context =
          e.getContextMark()
              .map(m -> " (" + e.getContext() + " from line " + line(m) + ")")
              .orElse("");
      throw Fail.at(
          file + ":" + e.getProblemMark().map(YamlReader::line).orElse(1),
          "not valid YAML: " + e.getProblem() + context,
          text.indexOf('\u00a0') >= 0
              ? "the file has no-break spaces (U+00A0), as pasted text may; make them plain spaces"
              : "indent with spaces, and quote text that holds {, [ or :",
          e);
    } catch (YamlEngineException e) {
      throw Fail.at(file, "not valid YAML: " + e.getMessage(), "save it as plain UTF-8 text", e);
    }
  }

  private Node document() {
    Node root = null;
    while (events.hasNext()) {
      Event event = events.next();
      if (event instanceof NodeEvent start) {
        Node node = node(start, source(start), 0);
        if (root == null) {
          root = node;
        } else if (!(node instanceof Node.Text text && text.text().isEmpty())) {
          problems.add(node.source(), "a second YAML document", "a file holds one catalog");
        }
      }
    }
    return root == null ? new Node.Entries(Map.of(), new Source(file, 1, inherited)) : root;
  }

  private Node node(NodeEvent event, Source source, int depth) {
    String anchor = event.getAnchor().map(Object::toString).orElse("");
    if (event instanceof AliasEvent) {
      Anchored target = anchors.get(anchor);
      if (target == null) {
        throw Fail.at(
            source,
            "no finished anchor &" + anchor + " comes before this alias",
            "define the anchor first");
      }
      account(source, target.nodes, depth + target.height);
      return target.node;
    }
    int nodesBefore = nodes;
    int deepestBefore = deepest;
    deepest = 0;
    // A list or mapping is a level even when it is empty.
    account(source, 1, event instanceof ScalarEvent ? depth : depth + 1);
    Node node = content(event, source, depth);
    if (!anchor.isEmpty()) {
      anchors.put(anchor, new Anchored(node, nodes - nodesBefore, deepest - depth));
    }
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private Node content(NodeEvent event, Source source, int depth) {
    Optional<String> tag =
        event instanceof ScalarEvent s ? s.getTag() : ((CollectionStartEvent) event).getTag();
    if (tag.isPresent() && !tag.get().endsWith(":str")) {
      problems.add(
          source, "YAML reads '" + tag.get() + "' as a type tag", "quote text that starts with !");
    }
    if (event instanceof ScalarEvent scalar) {
      return new Node.Text(scalar.getValue(), source);
    } else if (event.getEventId() == Event.ID.SequenceStart) {
      List<Node> items = new ArrayList<>();
      while (events.next() instanceof NodeEvent item) {
        items.add(node(item, source(item), depth + 1));
      }
      return new Node.Items(items, source);
    }
    return mapping(source, depth);
  }

  private Node mapping(Source source, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    Set<String> written = new HashSet<>();
    while (events.next() instanceof NodeEvent keyEvent) {
      Source at = source(keyEvent);
      Node key = node(keyEvent, at, depth + 1);
      Node value = node((NodeEvent) events.next(), at, depth + 1);
      if (!(key instanceof Node.Text name)) {
        problems.add(at, "a key must be text", "quote it");
      } else if (!written.add(name.text())) {
        problems.add(at, "'" + name.text() + "' is given twice", "merge the two or rename one");
      } else if (name.text().equals(MERGE_KEY)) {
        // A mapping's own keys win over merged ones, and an earlier merged one over a later.
        for (Node merged : Fields.items(value)) {
          if (merged instanceof Node.Entries other) {
            other.entries().forEach(entries::putIfAbsent);
          } else {
            problems.add(at, "'<<' merges only mappings", "write <<: *name, or <<: [*one, *two]");
          }
        }
      } else {
        entries.put(name.text(), value);
      }
    }
    return new Node.Entries(entries, source);
  }

  private void account(Source source, int added, int depth) {
    nodes += added;
    deepest = Math.max(deepest, depth);
    if (depth > MAX_DEPTH) {
      throw Fail.at(source, "nested deeper than the limit of " + MAX_DEPTH, "flatten it");
    } else if (nodes > MAX_NODES) {
      throw Fail.at(
          source,
          "more than the limit of " + MAX_NODES + " nodes, counting what aliases repeat",
          "use fewer aliases");
    }
  }

  private Source source(Event event) {
    return new Source(file, event.getStartMark().map(YamlReader::line).orElse(1), inherited);
  }

  private static int line(Mark mark) {
    return mark.getLine() + 1;
  }
}
