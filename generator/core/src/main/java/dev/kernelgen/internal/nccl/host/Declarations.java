package dev.kernelgen.internal.nccl.host;

import dev.kernelgen.internal.nccl.host.Declaration.Kind;
import dev.kernelgen.internal.text.CppLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the names that a C++ file declares at namespace scope. A name is recognised by the token
 * after it, so no type needs to be known. Where that errs, it finds a name too many.
 *
 * @param unmergeableReason a statement that changes the meaning of names that it doesn't declare
 */
record Declarations(List<Declaration> all, Optional<String> unmergeableReason) {
  private static final Set<String> WITH_OPERAND =
      Set.of("__attribute__", "__attribute", "alignas", "decltype", "noexcept", "static_assert");
  private static final Set<String> UNBOUNDED = Set.of("operator", "asm", "__asm__", "_Pragma");
  private static final Set<String> BODIES =
      Set.of(NamespaceScope.BODY, NamespaceScope.BODY_WITH_STATE);
  private static final Set<String> AFTER_NAME = Set.of("[", "=", ";", ",", ":");
  private static final Set<String> TAGS = Set.of("struct", "class", "enum", "union");
  private static final Set<String> SPECIFIERS =
      Set.of("const", "constexpr", "extern", "inline", "static");
  private static final Set<String> BUILT_IN =
      Set.of("const", "void", "bool", "char", "short", "int", "long", "float", "double");

  static Declarations of(List<String> skeleton) {
    List<Declaration> all = new ArrayList<>();
    List<String> unmergeableReasons = new ArrayList<>();
    List<String> statement = new ArrayList<>();
    int anonymous = 0;
    for (int i = 0; i < skeleton.size(); i++) {
      String token = skeleton.get(i);
      if (WITH_OPERAND.contains(token)) {
        i = at(skeleton, i + 1).equals("(") ? CppLexer.after(skeleton, i + 1, ")") - 1 : i;
      } else if (token.equals(NamespaceScope.ENTER_ANONYMOUS)
          || token.equals(NamespaceScope.LEAVE_ANONYMOUS)) {
        anonymous += token.equals(NamespaceScope.ENTER_ANONYMOUS) ? 1 : -1;
      } else if (!token.isEmpty()) {
        statement.add(token);
        if (token.equals(";") || (BODIES.contains(token) && isFunction(statement))) {
          unmergeableReason(statement, all).ifPresent(unmergeableReasons::add);
          all.addAll(declaredBy(joinTemplateArguments(statement), anonymous > 0));
          statement.clear();
        }
      }
    }
    return new Declarations(List.copyOf(all), unmergeableReasons.stream().findFirst());
  }

  private static boolean isFunction(List<String> statement) {
    return statement.lastIndexOf(")") > statement.lastIndexOf("struct")
        && statement.lastIndexOf(")") > statement.lastIndexOf("class");
  }

  private static Optional<String> unmergeableReason(
      List<String> statement, List<Declaration> earlier) {
    if (statement.contains("using") && !statement.contains("=")) {
      return Optional.of("has 'using' outside a function");
    }
    // An operator on one of the file's own types can't apply to another file's operands.
    if (statement.contains("operator")
        && earlier.stream()
            .anyMatch(one -> one.kind() == Kind.OTHER && statement.contains(one.name()))) {
      return Optional.empty();
    }
    for (int i = 0; i < statement.size(); i++) {
      if (UNBOUNDED.contains(statement.get(i)) && !at(statement, i - 1).equals("::")) {
        return Optional.of("has '" + statement.get(i) + "' outside a function");
      }
    }
    return Optional.empty();
  }

  private static List<Declaration> declaredBy(List<String> tokens, boolean anonymous) {
    List<String> head = before(before(tokens, "("), "=");
    boolean external = head.contains("extern");
    boolean alias = head.contains("typedef") || head.contains("using");
    boolean internal = anonymous || head.contains("static");
    boolean constant =
        head.contains("constexpr") || head.lastIndexOf("const") > head.lastIndexOf("*");
    boolean holdsState = internal && tokens.contains(NamespaceScope.BODY_WITH_STATE);
    List<Declaration> found = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      int follower = at(tokens, i + 1).startsWith("<") ? i + 2 : i + 1;
      String next = at(tokens, follower);
      boolean tag = TAGS.contains(at(tokens, i - 1));
      boolean pointer = at(tokens, i - 2).equals("(") && at(tokens, i - 1).equals("*");
      if (token.equals("=")) {
        i += CppLexer.arguments(tokens.subList(i, tokens.size())).get(0).size() - 1;
      } else if (token.equals("[") || (token.equals("(") && !next.equals("*"))) {
        i = CppLexer.after(tokens, i, token.equals("[") ? "]" : ")") - 1;
      } else if (!isDeclarable(tokens, i) || (tag && next.equals(";"))) {
        // It names a type or a member, or only announces a class.
      } else if (!pointer && next.equals("(") && !at(tokens, follower + 1).equals("*")) {
        int end = Math.max(follower + 1, CppLexer.after(tokens, follower, ")") - 1);
        List<String> type = parameterTypes(tokens.subList(follower + 1, end));
        type.add(resultType(tokens.subList(0, i)));
        boolean body = BODIES.contains(at(tokens, tokens.size() - 1));
        // With no body, it may be a variable whose initializer is in parentheses.
        boolean state = holdsState || (internal && !body && !constant);
        found.add(new Declaration(token, Kind.FUNCTION, type, internal, body, state));
      } else if (alias && !tag && next.equals(";") && tokens.stream().noneMatch(BODIES::contains)) {
        List<String> type = withoutTags(tokens.subList(Math.min(1, i), i));
        found.add(new Declaration(token, Kind.ALIAS, type, internal, false, false));
      } else if (pointer || BODIES.contains(next) || AFTER_NAME.contains(next)) {
        boolean state = holdsState || (internal && !constant && !tag && !alias);
        boolean own = internal || (constant && !external && !tag);
        found.add(new Declaration(token, Kind.OTHER, List.of(), own, !external, state));
      }
    }
    return found;
  }

  /** What follows a colon is a member of a class, a base class or the type of an enumeration. */
  private static boolean isDeclarable(List<String> tokens, int index) {
    String token = tokens.get(index);
    return CppLexer.isName(token)
        && !token.equals("operator")
        && !TAGS.contains(token)
        && !BUILT_IN.contains(token)
        && !Set.of("::", ":", "public", "private").contains(at(tokens, index - 1));
  }

  /** Makes one token of each list in angle brackets, so that its commas separate nothing. */
  private static List<String> joinTemplateArguments(List<String> statement) {
    List<String> tokens = new ArrayList<>();
    for (int i = 0; i < statement.size(); ) {
      int closed = statement.get(i).equals("<") ? CppLexer.after(statement, i, ">") : i + 1;
      int end = closed < statement.size() ? closed : i + 1;
      tokens.add(end == i + 1 ? statement.get(i) : String.join("", statement.subList(i, end)));
      i = end;
    }
    return tokens;
  }

  private static List<String> parameterTypes(List<String> parameters) {
    List<String> types = new ArrayList<>();
    for (List<String> parameter : CppLexer.arguments(parameters)) {
      List<String> words = withoutTags(before(parameter, "="));
      if (!words.contains("*") && !words.contains("&") && !words.contains("[")) {
        words.remove("const");
        words.remove("void");
      }
      int name = before(words, "[").size() - 1;
      if (name > 0
          && isDeclarable(words, name)
          && !words.subList(0, name).equals(List.of("const"))) {
        words.remove(name);
      }
      types.addAll(words);
      types.add(",");
    }
    return types;
  }

  /** The last word of the type before a function's name, which is enough to tell two apart. */
  private static String resultType(List<String> before) {
    return before.stream()
        .filter(
            word -> CppLexer.isName(word) && !word.startsWith("__") && !SPECIFIERS.contains(word))
        .reduce("", (first, second) -> second);
  }

  private static List<String> withoutTags(List<String> tokens) {
    List<String> words = new ArrayList<>(tokens);
    words.removeAll(TAGS);
    return words;
  }

  private static List<String> before(List<String> tokens, String stop) {
    int index = tokens.indexOf(stop);
    return index < 0 ? tokens : tokens.subList(0, index);
  }

  private static String at(List<String> tokens, int index) {
    return index < 0 || index >= tokens.size() ? "" : tokens.get(index);
  }
}
