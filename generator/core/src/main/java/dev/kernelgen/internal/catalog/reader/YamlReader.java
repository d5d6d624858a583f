package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.catalog.SourceLine;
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
  private record Anchored(YamlNode node, int nodes, int height) {}

  private final Location file;
  private final boolean inherited;
  private final CatalogErrors problems;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int nodes;
  private int deepest;

  private YamlReader(Location file, String text, boolean inherited, CatalogErrors problems) {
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

  static YamlNode read(Location file, String text, boolean inherited, CatalogErrors problems) {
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

  private YamlNode document() {
    YamlNode root = null;
    while (events.hasNext()) {
      Event event = events.next();
      if (event instanceof NodeEvent start) {
        YamlNode node = node(start, source(start), 0);
        if (root == null) {
          root = node;
        } else if (!(node instanceof YamlNode.Text text && text.text().isEmpty())) {
          problems.add(node.source(), "a second YAML document", "a file holds one catalog");
        }
      }
    }
    return root == null ? new YamlNode.Entries(Map.of(), new SourceLine(file, 1, inherited)) : root;
  }

  private YamlNode node(NodeEvent event, SourceLine source, int depth) {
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
    YamlNode node = content(event, source, depth);
    if (!anchor.isEmpty()) {
      anchors.put(anchor, new Anchored(node, nodes - nodesBefore, deepest - depth));
    }
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private YamlNode content(NodeEvent event, SourceLine source, int depth) {
    Optional<String> tag =
        event instanceof ScalarEvent s ? s.getTag() : ((CollectionStartEvent) event).getTag();
    if (tag.isPresent() && !tag.get().endsWith(":str")) {
      problems.add(
          source, "YAML reads '" + tag.get() + "' as a type tag", "quote text that starts with !");
    }
    if (event instanceof ScalarEvent scalar) {
      return new YamlNode.Text(scalar.getValue(), source);
    } else if (event.getEventId() == Event.ID.SequenceStart) {
      List<YamlNode> items = new ArrayList<>();
      while (events.next() instanceof NodeEvent item) {
        items.add(node(item, source(item), depth + 1));
      }
      return new YamlNode.Items(items, source);
    }
    return mapping(source, depth);
  }

  private YamlNode mapping(SourceLine source, int depth) {
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    Set<String> written = new HashSet<>();
    while (events.next() instanceof NodeEvent keyEvent) {
      SourceLine at = source(keyEvent);
      YamlNode key = node(keyEvent, at, depth + 1);
      YamlNode value = node((NodeEvent) events.next(), at, depth + 1);
      if (!(key instanceof YamlNode.Text name)) {
        problems.add(at, "a key must be text", "quote it");
      } else if (!written.add(name.text())) {
        problems.add(at, "'" + name.text() + "' is given twice", "merge the two or rename one");
      } else if (name.text().equals(MERGE_KEY)) {
        // A mapping's own keys win over merged ones, and an earlier merged one over a later.
        for (YamlNode merged : YamlFields.items(value)) {
          if (merged instanceof YamlNode.Entries other) {
            other.entries().forEach(entries::putIfAbsent);
          } else {
            problems.add(at, "'<<' merges only mappings", "write <<: *name, or <<: [*one, *two]");
          }
        }
      } else {
        entries.put(name.text(), value);
      }
    }
    return new YamlNode.Entries(entries, source);
  }

  private void account(SourceLine source, int added, int depth) {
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

  private SourceLine source(Event event) {
    return new SourceLine(file, event.getStartMark().map(YamlReader::line).orElse(1), inherited);
  }

  private static int line(Mark mark) {
    return mark.getLine() + 1;
  }
}
