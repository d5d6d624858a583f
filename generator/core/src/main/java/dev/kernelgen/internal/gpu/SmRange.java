package dev.kernelgen.internal.gpu;

import dev.kernelgen.internal.text.Fail;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The architectures from one to another, both included, such as 80 to 89. */
public record SmRange(int first, int last) {
  private static final int OPEN = 999;
  public static final SmRange ANY = new SmRange(0, OPEN);

  /** No architecture's name goes past this. */
  private static final int HIGHEST = 199;

  private static final Pattern FORM = Pattern.compile("([<>]=?)?(.*?)(?:\\.\\.(.*))?");

  /** Reads {@code 80}, which means 80 and later, {@code 80..89}, or a comparison. */
  public static SmRange parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches() || (form.group(1) != null && form.group(3) != null)) {
      throw Fail.because(
          "'" + text + "' is not a range of architectures", "write it like 80, 80..89 or \"<90\"");
    }
    int sm = bound(form.group(2));
    SmRange range =
        switch (form.group(1) == null ? ">=" : form.group(1)) {
          case "<" -> new SmRange(0, sm - 1);
          case "<=" -> new SmRange(0, sm);
          case ">" -> new SmRange(sm + 1, OPEN);
          default -> new SmRange(sm, form.group(3) == null ? OPEN : bound(form.group(3)));
        };
    if (range.isEmpty()) {
      throw Fail.because("'" + text + "' holds no architecture", "put the lower bound first");
    }
    return range;
  }

  /** The GPUs that pass a test, as rising ranges. */
  public static List<SmRange> where(IntPredicate test) {
    List<SmRange> ranges = new ArrayList<>();
    for (int sm = 0; sm <= HIGHEST; sm++) {
      if (test.test(sm)) {
        int first = sm;
        while (sm < HIGHEST && test.test(sm + 1)) {
          sm++;
        }
        ranges.add(new SmRange(first, sm == HIGHEST ? OPEN : sm));
      }
    }
    return List.copyOf(ranges);
  }

  public boolean contains(int sm) {
    return sm >= first && sm <= last;
  }

  public boolean isEmpty() {
    return first > last;
  }

  public boolean hasEnd() {
    return last < OPEN;
  }

  public SmRange and(SmRange other) {
    return new SmRange(Math.max(first, other.first), Math.min(last, other.last));
  }

  @Override
  public String toString() {
    if (!hasEnd()) {
      return "sm_" + first + " or later";
    } else if (first == 0) {
      return "sm_" + last + " or earlier";
    }
    return "sm_" + first + (first == last ? "" : " to sm_" + last);
  }

  private static int bound(String text) {
    Arch arch = Arch.parse(text);
    if (arch.scope() != Arch.Scope.PLAIN) {
      throw Fail.because(
          "'arch' is a lower bound, such as 90, or a range, such as 80..89",
          "list " + arch + " under 'sms'");
    }
    return arch.sm();
  }
}
