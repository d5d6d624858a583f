package dev.kernelgen.internal.nccl.host;

import dev.kernelgen.internal.text.CppLexer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One {@code #define}. Macros are expanded only to find the names that they declare.
 *
 * @param parameters absent where it is used without parentheses
 */
record Macro(String name, Optional<List<String>> parameters, List<String> body) {
  /** No real declaration takes this many tokens, and a macro can double itself at each level. */
  private static final int MAX_TOKENS = 1 << 20;

  private static final int MAX_NESTING = 32;

  /** Reads the tokens that follow {@code #define}. */
  static Macro of(List<String> tokens) {
    if (tokens.size() < 3 || !tokens.get(1).equals(CppLexer.PARAMETERS)) {
      return new Macro(tokens.get(0), Optional.empty(), tokens.subList(1, tokens.size()));
    }
    int end = CppLexer.after(tokens, 2, ")");
    List<String> parameters =
        CppLexer.arguments(tokens.subList(3, Math.max(3, end - 1))).stream()
            .map(one -> one.isEmpty() || one.get(0).equals(".") ? "__VA_ARGS__" : one.get(0))
            .toList();
    return new Macro(tokens.get(0), Optional.of(parameters), tokens.subList(end, tokens.size()));
  }

  /** The tokens with their macros expanded, or nothing if that passes the limits. */
  static Optional<List<String>> expand(
      List<String> tokens, Function<String, Optional<Macro>> macros) {
    List<String> expanded = new ArrayList<>();
    return expand(tokens, macros, new ArrayDeque<>(), expanded)
        ? Optional.of(expanded)
        : Optional.empty();
  }

  private static boolean expand(
      List<String> tokens,
      Function<String, Optional<Macro>> macros,
      Deque<String> active,
      List<String> out) {
    for (int i = 0; i < tokens.size(); ) {
      String token = tokens.get(i++);
      Macro macro = macros.apply(token).orElse(null);
      boolean called = i < tokens.size() && tokens.get(i).equals("(");
      if (macro == null || active.contains(token) || (macro.parameters.isPresent() && !called)) {
        out.add(token);
        continue;
      }
      List<List<String>> arguments = List.of();
      if (macro.parameters.isPresent()) {
        int end = CppLexer.after(tokens, i, ")");
        arguments = CppLexer.arguments(tokens.subList(i + 1, Math.max(i + 1, end - 1)));
        i = end;
      }
      List<String> replacement = macro.substitute(arguments);
      active.push(token);
      if (active.size() > MAX_NESTING
          || out.size() + replacement.size() > MAX_TOKENS
          || !expand(replacement, macros, active, out)) {
        return false;
      }
      active.pop();
      // A macro that expands to nothing must still count towards the limit.
      out.add("");
    }
    return true;
  }

  private List<String> substitute(List<List<String>> arguments) {
    List<String> names = parameters.orElse(List.of());
    List<String> result = new ArrayList<>();
    boolean paste = false;
    for (String token : NamespaceScope.of(body)) {
      int index = names.indexOf(token);
      List<String> piece = new ArrayList<>(index < 0 ? List.of(token) : List.of());
      // The last parameter takes all the arguments that remain.
      int end = index == names.size() - 1 ? arguments.size() : index + 1;
      for (int a = index; index >= 0 && a < Math.min(end, arguments.size()); a++) {
        piece.addAll(a > index ? List.of(",") : List.of());
        piece.addAll(arguments.get(a));
      }
      if (paste
          && !piece.isEmpty()
          && !result.isEmpty()
          && !result.get(result.size() - 1).equals(",")) {
        piece.set(0, result.remove(result.size() - 1) + piece.get(0));
      }
      paste = token.equals("##");
      result.addAll(paste ? List.of() : piece);
    }
    return result;
  }
}
