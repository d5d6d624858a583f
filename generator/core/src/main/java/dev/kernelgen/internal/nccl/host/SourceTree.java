package dev.kernelgen.internal.nccl.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a checkout's host sources and the headers that they include, each once. */
final class SourceTree {
  private record Edge(int to, boolean conditional) {}

  private record Node(FileOutline outline, List<Edge> edges, Set<String> foreignHeaders) {}

  private record Definition(int file, Macro macro) {}

  private final List<Path> searched;
  private final List<Path> paths = new ArrayList<>();
  private final Map<Path, Integer> places = new HashMap<>();
  private final Map<Path, Boolean> exists = new HashMap<>();
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, List<Definition>> macros = new HashMap<>();

  private SourceTree(List<Path> searched) {
    this.searched = searched;
  }

  /**
   * The sources, in their order, and then the headers.
   *
   * @param searched the checkout's own include directories, in the compiler's order
   */
  static List<HostFile> read(List<Path> sources, List<Path> searched) {
    SourceTree tree = new SourceTree(searched);
    sources.forEach(tree::place);
    while (tree.nodes.size() < tree.paths.size()) {
      tree.nodes.add(tree.node(tree.nodes.size()));
    }
    List<HostFile> files = new ArrayList<>();
    while (files.size() < tree.nodes.size()) {
      files.add(tree.file(files.size()));
    }
    return files;
  }

  private int place(Path file) {
    return places.computeIfAbsent(
        file,
        key -> {
          paths.add(file);
          return paths.size() - 1;
        });
  }

  private Node node(int index) {
    Path path = paths.get(index);
    Node node = new Node(outline(path, Set.of()), new ArrayList<>(), new HashSet<>());
    for (FileOutline.Include include : node.outline.includes()) {
      find(path, include)
          .ifPresentOrElse(
              header -> node.edges.add(new Edge(place(header), include.conditional())),
              () -> node.foreignHeaders.add(include.name()));
    }
    for (Macro macro : node.outline.macros()) {
      macros
          .computeIfAbsent(macro.name(), name -> new ArrayList<>())
          .add(new Definition(index, macro));
    }
    return node;
  }

  private HostFile file(int index) {
    Node node = nodes.get(index);
    BitSet includeClosure = includeClosure(index, true);
    Set<String> zeros = node.outline.tested().stream().filter(this::isZero).collect(toSet());
    FileOutline outline = zeros.isEmpty() ? node.outline : outline(paths.get(index), zeros);
    Declarations declarations =
        Macro.expand(outline.skeleton(), name -> longest(name, includeClosure))
            .map(Declarations::of)
            .orElse(new Declarations(List.of(), Optional.of("has macros that expand too far")));
    return new HostFile(
        index,
        paths.get(index),
        outline,
        declarations,
        includeClosure,
        includeClosure(index, false),
        node.foreignHeaders);
  }

  /** Whether every definition is 0, and none is a default that the build's flags could replace. */
  private boolean isZero(String macro) {
    List<Definition> definitions = macros.getOrDefault(macro, List.of());
    return !definitions.isEmpty()
        && definitions.stream()
            .allMatch(
                one ->
                    one.macro.body().equals(List.of("0"))
                        && !nodes.get(one.file).outline.defaults().contains(macro));
  }

  /** Of a macro's definitions under different conditions, the longest declares the most. */
  private Optional<Macro> longest(String name, BitSet files) {
    Macro longest = null;
    for (Definition definition : macros.getOrDefault(name, List.of())) {
      if (files.get(definition.file)
          && (longest == null || definition.macro.body().size() > longest.body().size())) {
        longest = definition.macro;
      }
    }
    return Optional.ofNullable(longest);
  }

  private BitSet includeClosure(int start, boolean conditional) {
    BitSet reached = new BitSet();
    reached.set(start);
    Deque<Integer> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      int file = waiting.remove();
      for (Edge edge : nodes.get(file).edges) {
        if (!reached.get(edge.to) && (conditional || !edge.conditional || file != start)) {
          reached.set(edge.to);
          waiting.add(edge.to);
        }
      }
    }
    return reached;
  }

  private Optional<Path> find(Path from, FileOutline.Include include) {
    if (include.name().chars().anyMatch(c -> c < ' ' || c > '~')) {
      return Optional.empty();
    }
    List<Path> directories = new ArrayList<>(searched);
    directories.addAll(0, include.quoted() ? List.of(from.resolveSibling(".")) : List.of());
    // The build makes nccl.h from nccl.h.in, perhaps later than this.
    for (String name : List.of(include.name(), include.name() + ".in")) {
      for (Path directory : directories) {
        Path file = directory.resolve(name).normalize();
        if (exists.computeIfAbsent(file, key -> key.toFile().isFile())) {
          return Optional.of(file);
        }
      }
    }
    return Optional.empty();
  }

  private static FileOutline outline(Path file, Set<String> zeros) {
    try {
      // Only ASCII matters here, and this decoding accepts any bytes.
      return FileOutline.of(Files.readString(file, ISO_8859_1), zeros);
    } catch (IOException e) {
      throw Io.failure("read", file, e);
    }
  }
}
