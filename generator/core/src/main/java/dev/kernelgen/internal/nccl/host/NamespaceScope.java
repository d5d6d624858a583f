package dev.kernelgen.internal.nccl.host;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Keeps the tokens that stand at namespace scope, which are all that a later file could see. The
 * body of a function, class or initializer shrinks to one token.
 */
final class NamespaceScope {
  static final String BODY = "{}";
  static final String BODY_WITH_STATE = "{static}";
  static final String ENTER_ANONYMOUS = "{namespace";
  static final String LEAVE_ANONYMOUS = "namespace}";

  private enum Scope {
    NAMED,
    ANONYMOUS,
    ENUM
  }

  /** How deep the text is in braces: those that are seen through, then those of a body. */
  record Depth(List<Scope> scopes, int inBody) {}

  private final List<String> tokens = new ArrayList<>();
  private Deque<Scope> scopes = new ArrayDeque<>();
  private int inBody;
  private int statement;
  private boolean afterStatic;
  private boolean overclosed;

  static List<String> of(List<String> code) {
    NamespaceScope skeleton = new NamespaceScope();
    code.forEach(skeleton::add);
    return skeleton.tokens();
  }

  List<String> tokens() {
    return List.copyOf(tokens);
  }

  boolean isBalanced() {
    return !overclosed && inBody == 0 && scopes.isEmpty();
  }

  Depth depth() {
    return new Depth(List.copyOf(scopes), inBody);
  }

  /** Each branch of an {@code #if} starts at the same depth, and may open the same brace. */
  void returnTo(Depth depth) {
    scopes = new ArrayDeque<>(depth.scopes);
    inBody = depth.inBody;
  }

  void add(String token) {
    if (inBody > 0) {
      addInBody(token);
    } else if (token.equals("{")) {
      open(List.copyOf(tokens.subList(statement, tokens.size())));
      statement = tokens.size();
    } else if (token.equals("}")) {
      close();
      statement = tokens.size();
    } else {
      tokens.add(token);
      statement = token.equals(";") ? tokens.size() : statement;
    }
  }

  private void addInBody(String token) {
    if (afterStatic && !token.startsWith("const") && !tokens.isEmpty()) {
      tokens.set(tokens.size() - 1, BODY_WITH_STATE);
    }
    afterStatic = token.equals("static") || token.equals("thread_local");
    inBody += token.equals("{") ? 1 : token.equals("}") ? -1 : 0;
  }

  private void open(List<String> head) {
    String last = head.isEmpty() ? "" : head.get(head.size() - 1);
    int keyword = head.lastIndexOf("namespace");
    int enumeration = head.lastIndexOf("enum");
    if (keyword >= 0) {
      tokens.subList(statement + keyword, tokens.size()).clear();
      scopes.push(last.equals("namespace") ? Scope.ANONYMOUS : Scope.NAMED);
      tokens.add(last.equals("namespace") ? ENTER_ANONYMOUS : ";");
    } else if (last.startsWith("\"C")) {
      scopes.push(Scope.NAMED);
      tokens.add(";");
    } else if (enumeration > head.lastIndexOf(")") && !head.contains("class")) {
      // Enumerators belong to the enclosing scope, so they read as a list of declarators.
      scopes.push(Scope.ENUM);
      tokens.add(",");
    } else {
      inBody = 1;
      tokens.add(BODY);
    }
  }

  private void close() {
    overclosed |= scopes.isEmpty();
    Scope scope = scopes.isEmpty() ? Scope.NAMED : scopes.pop();
    tokens.add(
        switch (scope) {
          case NAMED -> ";";
          case ANONYMOUS -> LEAVE_ANONYMOUS;
          case ENUM -> ",";
        });
  }
}
