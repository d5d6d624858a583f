package dev.kernelgen.internal.catalog.reader;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.CppLexer;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Checks that a catalog's free-form {@code guard} is an expression that can follow {@code #if}. */
final class GuardExpression {
  private static final Pattern DEFINED =
      Pattern.compile("\\bdefined(?:\\s*\\(\\s*[A-Za-z_]\\w*\\s*\\)|\\s+[A-Za-z_]\\w*)");
  private static final Pattern TOKEN =
      Pattern.compile("\\d[\\w.']*|\\w+|'\\\\?.'|&&|\\|\\||<<|>>|[<>=!]=|\\S");
  private static final Pattern NAME = Pattern.compile("(?!defined$)[A-Za-z_]\\w*");
  private static final Pattern LITERAL =
      Pattern.compile("(?i)(?:0[0-7']*|[1-9][\\d']*|0x[\\da-f']+|0b[01']+)[ul]{0,3}|'.+'");
  private static final Set<String> UNARY = Set.of("!", "~", "-", "+", "not", "compl");
  private static final Set<String> BINARY =
      Set.of(
          "&& || == != < > <= >= + - * / % & | ^ << >> and or xor bitand bitor not_eq".split(" "));

  private GuardExpression() {}

  /** The expression without the blanks around it. */
  static String check(String text) {
    String guard = text.strip();
    if (guard.lines().count() != 1) {
      throw Fail.because("a guard is one line that follows #if, such as defined(MY_FEATURE)", "");
    }
    // Templates put a guard in parentheses, so no comment may hide the end of its line.
    String closed = CppLexer.code(guard + " @").strip();
    if (!closed.endsWith("@")) {
      throw invalid(guard, "'" + (guard.contains("//") ? "//" : "/*") + "' is out of place");
    }
    String code = closed.substring(0, closed.length() - 1);
    String values = DEFINED.matcher(code).replaceAll(" 1 ");
    List<String> tokens = TOKEN.matcher(values).results().map(MatchResult::group).toList();
    parse(guard, tokens.iterator());
    if (tokens.contains("__CUDA_ARCH__") && !code.contains("defined")) {
      throw Fail.because(
          "host code has no __CUDA_ARCH__, so the guard '" + guard + "' can't tell it the GPU",
          "write 'arch' instead, as in arch: 80");
    }
    return guard;
  }

  /** Operands and operators must alternate, and each ( and ? must be closed. */
  private static void parse(String guard, Iterator<String> tokens) {
    Deque<String> closers = new ArrayDeque<>();
    boolean needsOperand = true;
    boolean afterName = false;
    while (tokens.hasNext()) {
      String token = tokens.next();
      boolean isName =
          NAME.matcher(token).matches() && !BINARY.contains(token) && !UNARY.contains(token);
      if (needsOperand && (isName || LITERAL.matcher(token).matches())) {
        needsOperand = false;
      } else if (needsOperand && token.equals("(")) {
        closers.push(")");
      } else if (afterName && token.equals("(")) {
        skipArguments(guard, tokens);
      } else if (!needsOperand && token.equals(closers.peek())) {
        needsOperand = closers.pop().equals(":");
      } else if (!needsOperand && token.equals("?")) {
        closers.push(":");
        needsOperand = true;
      } else if ((needsOperand ? UNARY : BINARY).contains(token)) {
        needsOperand = true;
      } else {
        throw invalid(guard, "'" + token + "' is out of place");
      }
      afterName = isName;
    }
    if (needsOperand || !closers.isEmpty()) {
      throw invalid(
          guard, needsOperand ? "it ends too soon" : "it lacks a '" + closers.peek() + "'");
    }
  }

  /** A macro such as {@code __has_include} takes any text. */
  private static void skipArguments(String guard, Iterator<String> tokens) {
    int depth = 1;
    while (depth > 0) {
      if (!tokens.hasNext()) {
        throw invalid(guard, "it lacks a ')'");
      }
      String token = tokens.next();
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
    }
  }

  private static KernelgenException invalid(String guard, String why) {
    return Fail.because(
        "the guard '" + guard + "' can't follow #if: " + why,
        "write only the condition, in whole numbers, as in defined(MY_FEATURE) && LEVEL >= 2");
  }
}
