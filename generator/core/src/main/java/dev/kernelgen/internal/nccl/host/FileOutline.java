package dev.kernelgen.internal.nccl.host;

import dev.kernelgen.internal.text.CppLexer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The includes, macros and declarations of one C++ file, read without following its includes.
 *
 * @param tokens how many it has, as a measure of the time that it takes to compile
 * @param touched the macros that it defines or undefines
 * @param defaults those that it sets under a condition, so that a flag may set them otherwise
 * @param switches those that it sets before an include and seems not to set for its own use
 * @param settings those that it may set for a system header, even one that is included after it
 * @param tested the names in its {@code #if} lines
 * @param mentioned every name in it
 * @param called the names that it may call as free functions
 * @param changed the names that it may write to: all but those that it only compares with
 * @param skeleton its tokens at namespace scope
 * @param guarded whether including it a second time does nothing
 * @param unmergeableReason why it can't share a unit with any later source, if it can't
 */
record FileOutline(
    int tokens,
    List<Include> includes,
    List<Macro> macros,
    Set<String> touched,
    Set<String> defaults,
    Set<String> switches,
    Set<String> settings,
    Set<String> tested,
    Set<String> mentioned,
    Set<String> called,
    Set<String> changed,
    List<String> skeleton,
    boolean guarded,
    Optional<String> unmergeableReason) {

  /** An {@code #include}. It is conditional inside any {@code #if} but the file's guard. */
  record Include(String name, boolean quoted, boolean conditional) {}

  private static final Set<String> UNBOUNDED =
      Set.of("__COUNTER__", "__BASE_FILE__", "__INCLUDE_LEVEL__");
  private static final Set<String> MEMBER_OF = Set.of(".", "->");
  private static final Set<String> HARMLESS_PRAGMAS =
      Set.of(
          "once",
          "unroll",
          "nounroll",
          "diagnostic",
          "system_header",
          "message",
          "comment",
          "warning");

  /** Reads a file, without the code under {@code #if NAME} for each name that is known to be 0. */
  static FileOutline of(String text, Set<String> zeros) {
    return new Reader(zeros).read(CppLexer.byLine(text));
  }

  /** Whether a macro belongs to the system's headers, as _GNU_SOURCE does. */
  static boolean isReserved(String macro) {
    return macro.startsWith("_") || macro.equals("NDEBUG");
  }

  private static final class Reader {
    private final List<Include> includes = new ArrayList<>();
    private final List<Macro> macros = new ArrayList<>();
    private final Set<String> touched = new LinkedHashSet<>();
    private final Set<String> defaults = new HashSet<>();
    private final Set<String> early = new LinkedHashSet<>();
    private final Set<String> settings = new LinkedHashSet<>();
    private final Set<String> tested = new LinkedHashSet<>();
    private final Set<String> used = new HashSet<>();
    private final Set<String> called = new HashSet<>();
    private final Set<String> changed = new HashSet<>();
    private final NamespaceScope skeleton = new NamespaceScope();
    private final Deque<NamespaceScope.Depth> conditions = new ArrayDeque<>();
    private final List<String> unmergeableReasons = new ArrayList<>();
    private int guards;
    private int pushed;
    private boolean once;
    private final Set<String> zeros;

    /** The number of open conditions at which skipping began, or 0. */
    private int skipped;

    Reader(Set<String> zeros) {
      this.zeros = zeros;
    }

    FileOutline read(List<List<String>> lines) {
      guards = hasGuard(lines) ? 1 : 0;
      for (List<String> line : lines) {
        if (!line.get(0).equals("#")) {
          use(line);
          line.stream().filter(token -> skipped == 0).forEach(skeleton::add);
        } else if (line.size() > 1) {
          directive(line.get(1), line.subList(2, line.size()));
        }
      }
      if (!skeleton.isBalanced()) {
        unmergeableReasons.add("has braces that don't pair up");
      }
      if (pushed != 0) {
        unmergeableReasons.add("leaves a #pragma pushed");
      }
      UNBOUNDED.stream()
          .filter(used::contains)
          .sorted()
          .forEach(name -> unmergeableReasons.add("uses " + name));
      early.removeIf(name -> used.contains(name) && !isReserved(name));
      findSettings();
      tested.remove("defined");
      used.addAll(touched);
      return new FileOutline(
          lines.stream().mapToInt(List::size).sum(),
          includes,
          macros,
          touched,
          defaults,
          early,
          settings,
          tested,
          used,
          called,
          changed,
          skeleton.tokens(),
          once || guards > 0,
          unmergeableReasons.stream().findFirst());
    }

    private void findSettings() {
      settings.removeIf(name -> used.contains(name) || defaults.contains(name));
      touched.stream().filter(FileOutline::isReserved).forEach(settings::add);
      macros.stream().filter(this::isUnusedSwitch).forEach(macro -> settings.add(macro.name()));
      // A setting is a plain macro in capitals, unlike a fallback for __host__ or a helper.
      macros.stream()
          .filter(macro -> macro.parameters().isPresent() || macro.body().size() > 1)
          .forEach(macro -> settings.remove(macro.name()));
      settings.removeIf(name -> name.chars().anyMatch(Character::isLowerCase));
      // A guard is the first macro of its file.
      touched.stream().limit(guards).forEach(settings::remove);
    }

    private boolean isUnusedSwitch(Macro macro) {
      return macro.body().isEmpty() && !used.contains(macro.name());
    }

    private void directive(String word, List<String> rest) {
      switch (word) {
        case "include", "include_next" -> include(String.join("", rest));
        case "define", "undef" -> {
          if (!rest.isEmpty()) {
            touched.add(rest.get(0));
            defaults.addAll(conditions.size() > guards ? rest.subList(0, 1) : List.of());
            use(rest.subList(1, rest.size()));
            macros.addAll(word.equals("define") ? List.of(Macro.of(rest)) : List.of());
          }
        }
        case "if", "ifdef", "ifndef", "elif", "else" -> {
          if (word.startsWith("if")) {
            conditions.push(skeleton.depth());
            if (skipped == 0
                && word.equals("if")
                && rest.size() == 1
                && zeros.contains(rest.get(0))) {
              skipped = conditions.size();
            }
          } else if (!conditions.isEmpty()) {
            skeleton.returnTo(conditions.getFirst());
            endBranch();
          }
          use(rest);
          rest.stream().filter(CppLexer::isName).forEach(tested::add);
        }
        case "endif" -> {
          endBranch();
          conditions.poll();
        }
        case "pragma" -> {
          once |= rest.contains("once");
          if (rest.contains("push") || rest.contains("pop")) {
            pushed += rest.contains("push") ? 1 : -1;
          } else if (rest.stream().limit(2).noneMatch(HARMLESS_PRAGMAS::contains)) {
            unmergeableReasons.add("has '#pragma " + String.join(" ", rest) + "'");
          }
        }
        default -> {}
      }
    }

    private void endBranch() {
      skipped = skipped == conditions.size() ? 0 : skipped;
    }

    private void include(String spelling) {
      early.addAll(touched);
      settings.addAll(spelling.startsWith("<") ? touched : Set.of());
      if (spelling.length() > 2 && (spelling.startsWith("\"") || spelling.startsWith("<"))) {
        String name = spelling.substring(1, spelling.length() - 1);
        includes.add(new Include(name, spelling.startsWith("\""), conditions.size() > guards));
      } else {
        unmergeableReasons.add("includes a file that a macro names");
      }
    }

    private void use(List<String> tokens) {
      for (int i = 0; i < tokens.size(); i++) {
        String token = tokens.get(i);
        if (CppLexer.isName(token)) {
          // A variable's first mention is its definition.
          if (!used.add(token) && !isOnlyCompared(tokens, i)) {
            changed.add(token);
          }
          String next = i + 1 < tokens.size() ? tokens.get(i + 1) : "(";
          if ((next.equals("(") || next.equals("<"))
              && (i == 0 || !MEMBER_OF.contains(tokens.get(i - 1)))) {
            called.add(token);
          }
        }
      }
    }

    private static boolean isOnlyCompared(List<String> tokens, int at) {
      return at > 0
          && at + 1 < tokens.size()
          && (tokens.get(at - 1).equals("==") || tokens.get(at - 1).equals("!="))
          && tokens.get(at + 1).equals(")");
    }

    /** Whether one {@code #ifndef}, which defines its name, encloses all but some includes. */
    private static boolean hasGuard(List<List<String>> all) {
      List<List<String>> lines =
          all.stream().filter(line -> !word(line).equals("include")).toList();
      int depth = 0;
      int inside = 0;
      for (List<String> line : lines) {
        depth += word(line).startsWith("if") ? 1 : word(line).equals("endif") ? -1 : 0;
        inside += depth > 0 ? 1 : 0;
      }
      return lines.size() > 2
          && inside == lines.size() - 1
          && (word(lines.get(0)).equals("ifndef") || lines.get(0).contains("!"))
          && word(lines.get(1)).equals("define")
          && lines.get(1).size() > 2
          && lines.get(0).contains(lines.get(1).get(2));
    }

    private static String word(List<String> line) {
      return line.size() > 1 && line.get(0).equals("#") ? line.get(1) : "";
    }
  }
}
