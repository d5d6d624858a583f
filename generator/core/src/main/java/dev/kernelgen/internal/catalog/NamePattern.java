package dev.kernelgen.internal.catalog;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A pattern for a row's names: text with placeholders (holes) such as {@code {name}}, {@code
 * {axis.spelling}} or {@code {hdim/2}}.
 */
public record NamePattern(List<Part> parts, SourceLine source) {
  /** A piece of a pattern. */
  public sealed interface Part {}

  /** Text that stays as it is. */
  public record Literal(String text) implements Part {}

  /**
   * An axis, a name or a variable.
   *
   * @param spelling of the axis's value; empty for the value itself
   * @param optional written {@code {_name}}: an underscore and the value, or nothing at all
   */
  public record Hole(String name, String spelling, boolean optional) implements Part {
    /** The name, and the spelling if there is one. */
    public String key() {
      return spelling.isEmpty() ? name : name + "." + spelling;
    }

    @Override
    public String toString() {
      return "{" + (optional ? "_" : "") + key() + "}";
    }
  }

  /** One operation on two whole numbers. There is no nesting: a catalog is data, not a program. */
  public record Sum(String text, Part left, char operator, Part right) implements Part {}

  private static final String NAME = "[A-Za-z]\\w*(?:\\.\\w+)?";
  private static final String OPERAND = "(" + NAME + "|\\d+)";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\{\\{|}}|[^{}]+|\\{(_?)("
              + NAME
              + ")}|\\{"
              + OPERAND
              + " ?([-+*/%]) ?"
              + OPERAND
              + "}");

  /** Braces around an operator and no statement: arithmetic, rather than a C++ block. */
  private static final Pattern FORMULA =
      Pattern.compile("\\{(?=[^{};]*[-+*/%<>^&|?])[-\\w(][^{};,]*+}");

  public static NamePattern parse(String text, SourceLine source) {
    List<Part> parts = new ArrayList<>();
    Matcher token = TOKEN.matcher(text);
    for (int at = 0; at < text.length(); at = token.end()) {
      if (!token.region(at, text.length()).lookingAt()) {
        throw unreadable(text, at);
      }
      String whole = token.group();
      if (token.group(2) != null) {
        parts.add(hole(token.group(2), !token.group(1).isEmpty()));
      } else if (token.group(4) != null) {
        parts.add(
            new Sum(
                whole, operand(token.group(3)), token.group(4).charAt(0), operand(token.group(5))));
      } else {
        parts.add(
            new Literal(whole.equals("{{") || whole.equals("}}") ? whole.substring(1) : whole));
      }
    }
    return new NamePattern(List.copyOf(parts), source);
  }

  private static KernelgenException unreadable(String text, int at) {
    Matcher formula = FORMULA.matcher(text).region(at, text.length());
    if (formula.lookingAt()) {
      return Fail.because(
          formula.group()
              + " is not one operation (+, -, *, / or %) on two whole numbers, and a hole holds no more",
          "give each step a name, as in area: \"{h*n}\" and then {area/8}; or leave it to C++, as in {h}*{n}/8");
    }
    return Fail.because(
        "a stray brace in '" + text + "'",
        "write {axis}, {axis.spelling} or one operation such as {axis*2}, or double the brace");
  }

  /** Every hole, those inside sums too. */
  public List<Hole> holes() {
    return parts.stream()
        .flatMap(part -> part instanceof Sum sum ? Stream.of(sum.left, sum.right) : Stream.of(part))
        .filter(Hole.class::isInstance)
        .map(Hole.class::cast)
        .toList();
  }

  private static Part operand(String text) {
    return Character.isDigit(text.charAt(0)) ? new Literal(text) : hole(text, false);
  }

  private static Hole hole(String key, boolean optional) {
    String[] parts = key.split("\\.", 2);
    return new Hole(parts[0], parts.length > 1 ? parts[1] : "", optional);
  }
}
