package dev.kernelgen.internal.nccl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Finds the calls in an NCCL debug log. It reads in blocks and searches for a call's own words, so
 * prefixes, line ends, very long lines and lines run together make no difference.
 */
final class LogScanner {
  /** What the scanner finds. */
  interface Listener {
    void call(String name, int datatype, int op);

    /** A call that is named, but cut short or torn. */
    void damaged(String name);

    /** A tuning line, which names a collective but no type. */
    void tuned(String name);
  }

  private static final int BLOCK = 1 << 16;

  /** More than a call's text takes on either side of its marker. */
  private static final int REACH = 512;

  private static final String CALL = ": opCount ";
  private static final String TUNING = " Bytes -> ";
  private static final List<String> SKIPPED_FIELDS = List.of(" sendbuff ", " recvbuff ", " count ");

  /** In UTF-8, as a log pasted from a web page has it. */
  private static final String NO_BREAK_SPACE = "\u00c2\u00a0";

  private static final char ESCAPE = 0x1b;

  private final Listener listener;
  private String text = "";
  private int at;

  private LogScanner(Listener listener) {
    this.listener = listener;
  }

  static void scan(InputStream log, Listener listener) throws IOException {
    new LogScanner(listener).scan(log);
  }

  private void scan(InputStream log) throws IOException {
    byte[] block = new byte[BLOCK];
    int done = 0;
    for (boolean more = true; more; ) {
      int length = log.readNBytes(block, 0, BLOCK);
      more = length == BLOCK;
      text =
          withoutColours(text + new String(block, 0, length, ISO_8859_1))
              .replace(NO_BREAK_SPACE, " ");
      int end = more ? Math.max(done, text.length() - REACH) : text.length();
      for (int i = text.indexOf(CALL, done); i >= 0 && i < end; i = text.indexOf(CALL, i + 1)) {
        readCall(i);
      }
      for (int i = text.indexOf(TUNING, done); i >= 0 && i < end; i = text.indexOf(TUNING, i + 1)) {
        readTuning(i);
      }
      int keptFrom = Math.max(0, end - REACH);
      text = text.substring(keptFrom);
      done = end - keptFrom;
    }
  }

  private void readCall(int marker) {
    String name = wordBefore(marker);
    at = marker + CALL.length();
    boolean whole = true;
    for (String field : SKIPPED_FIELDS) {
      while (at < text.length() && text.charAt(at) > ' ') {
        at++;
      }
      whole = whole && skip(field);
    }
    int datatype = whole && number() >= 0 && skip(" datatype ") ? number() : -1;
    int op = datatype >= 0 && skip(" op ") ? number() : -1;
    // The next field proves that the number before it wasn't cut short.
    if (op >= 0 && skip(" root")) {
      listener.call(name, datatype, op);
    } else {
      listener.damaged(name);
    }
  }

  private void readTuning(int marker) {
    int colon = marker;
    while (colon > 0 && Character.isDigit(text.charAt(colon - 1))) {
      colon--;
    }
    if (text.startsWith(": ", colon - 2)) {
      int bracket = text.startsWith("]", colon - 3) ? text.lastIndexOf(" [", colon) : -1;
      listener.tuned(wordBefore(bracket >= 0 ? bracket : colon - 2));
    }
  }

  private String wordBefore(int end) {
    int start = end;
    while (start > 0
        && end - start < 64
        && text.charAt(start - 1) < 128
        && Character.isLetter(text.charAt(start - 1))) {
      start--;
    }
    return text.substring(start, end);
  }

  private boolean skip(String literal) {
    boolean found = text.startsWith(literal, at);
    at += found ? literal.length() : 0;
    return found;
  }

  /** The digits here as a number, capped; -1 where there are none. */
  private int number() {
    long value = -1;
    for (; at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
      value = Math.min(Integer.MAX_VALUE, 10 * Math.max(value, 0) + text.charAt(at) - '0');
    }
    return (int) value;
  }

  /** Removes whole escape sequences; one that the block's end cuts stays for the next round. */
  private static String withoutColours(String text) {
    int escape = text.indexOf(ESCAPE);
    if (escape < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder(text.length());
    int from = 0;
    for (; escape >= 0; escape = text.indexOf(ESCAPE, escape + 1)) {
      int last = escape + 2;
      while (last < text.length() && text.charAt(last) >= '0' && text.charAt(last) <= '?') {
        last++;
      }
      if (last < text.length()
          && text.charAt(escape + 1) == '['
          && Character.isLetter(text.charAt(last))) {
        plain.append(text, from, escape);
        from = last + 1;
      }
    }
    return plain.append(text, from, text.length()).toString();
  }
}
