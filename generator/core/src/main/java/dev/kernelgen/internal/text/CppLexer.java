package dev.kernelgen.internal.text;

import java.util.ArrayList;
import java.util.List;

/** Cuts C++ text into tokens. It is the one place that knows where comments and literals end. */
public final class CppLexer {
  /** Stands before the parameters of a macro, to tell them from a body that starts with one. */
  public static final String PARAMETERS = "#(";

  private static final List<String> PAIRS = List.of("::", "##", "->", "<<", "==", "!=");

  private final String text;
  private int at;

  private CppLexer(String text) {
    this.text = text.replace("\r\n", "\n").replace("\\\n", "") + "\n";
  }

  /** The tokens of each line that has any. A line that was continued counts as one. */
  public static List<List<String>> byLine(String text) {
    return new CppLexer(text).lines();
  }

  /**
   * The text with a blank for each comment, {@code ""} for each string, and continued lines joined.
   */
  public static String code(String text) {
    CppLexer lexer = new CppLexer(text);
    StringBuilder code = new StringBuilder();
    while (lexer.at < lexer.text.length()) {
      String token = lexer.skipComment() ? " " : lexer.token();
      code.append(token.startsWith("\"") ? "\"\"" : token);
    }
    return code.toString();
  }

  public static boolean isName(String token) {
    return isNamePart(token.charAt(0)) && !Character.isDigit(token.charAt(0));
  }

  /** The index after the bracket that closes the one at {@code open}, or else the list's end. */
  public static int after(List<String> tokens, int open, String closing) {
    int depth = 0;
    for (int i = open; i < tokens.size(); i++) {
      if (tokens.get(i).equals(tokens.get(open))) {
        depth++;
      } else if (tokens.get(i).equals(closing) && --depth == 0) {
        return i + 1;
      }
    }
    return tokens.size();
  }

  /** Splits a list at the commas that stand outside parentheses. */
  public static List<List<String>> arguments(List<String> tokens) {
    List<List<String>> arguments = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < tokens.size(); ) {
      if (tokens.get(i).equals(",")) {
        arguments.add(tokens.subList(start, i));
        start = i + 1;
      }
      i = tokens.get(i).equals("(") ? after(tokens, i, ")") : i + 1;
    }
    arguments.add(tokens.subList(start, tokens.size()));
    return arguments;
  }

  private List<List<String>> lines() {
    List<List<String>> lines = new ArrayList<>();
    List<String> line = new ArrayList<>();
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '\n' && !line.isEmpty()) {
        lines.add(line);
        line = new ArrayList<>();
      } else if (c <= ' ' || c > '~') {
        at++;
      } else if (c == '(' && followsMacroName(line)) {
        line.add(PARAMETERS);
        line.add(token());
      } else if (!skipComment()) {
        line.add(token());
      }
    }
    return lines;
  }

  private boolean skipComment() {
    if (text.startsWith("//", at)) {
      at = text.indexOf('\n', at);
    } else if (text.startsWith("/*", at)) {
      skipPast("*/", at + 2);
    } else {
      return false;
    }
    return true;
  }

  private boolean followsMacroName(List<String> line) {
    return line.size() == 3
        && line.get(0).equals("#")
        && line.get(1).equals("define")
        && isNamePart(text.charAt(at - 1));
  }

  private String token() {
    int start = at;
    char first = text.charAt(at++);
    if (isNamePart(first)) {
      while (isNamePart(text.charAt(at)) || (Character.isDigit(first) && text.charAt(at) == '\'')) {
        at++;
      }
      if (text.startsWith("R\"", at - 1) && text.indexOf('(', at) > 0) {
        skipPast(")" + text.substring(at + 1, text.indexOf('(', at)) + '"', at);
        return "\"\"";
      }
    } else if (first == '"' || first == '\'') {
      // An apostrophe in skipped text has no partner, so a literal ends with its line.
      while (text.charAt(at) != '\n' && text.charAt(at++) != first) {
        at += text.charAt(at - 1) == '\\' && text.charAt(at) != '\n' ? 1 : 0;
      }
    } else if (":#-<=!".indexOf(first) >= 0 && PAIRS.contains(text.substring(start, at + 1))) {
      at++;
    }
    return text.substring(start, at);
  }

  private void skipPast(String end, int from) {
    int found = text.indexOf(end, from);
    at = found < 0 ? text.length() - 1 : found + end.length();
  }

  private static boolean isNamePart(char c) {
    return c == '_' || c == '$' || (c <= 'z' && Character.isLetterOrDigit(c));
  }
}
