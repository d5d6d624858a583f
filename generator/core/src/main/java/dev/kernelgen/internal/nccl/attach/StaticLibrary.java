package dev.kernelgen.internal.nccl.attach;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelgen.internal.nccl.host.HostUnits;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The archive of a Make build. NCCL's rule only ever adds to it, so it would keep the members that
 * kernelgen gave it.
 */
record StaticLibrary(Path path) {
  static final String NAME = "lib/libnccl_static.a";

  /** The host units, the packed units and the stubs, for which stock has no namesakes. */
  private static final Pattern OURS =
      Pattern.compile("(" + HostUnits.PREFIX + "\\d+|_part\\w+\\.cu|\\bdropped\\.cu)\\.o/");

  private static final int SIGNATURE_BYTES = 8;
  private static final int HEADER_BYTES = 60;

  /** Whether it has members that a stock build would not replace. */
  boolean hasOurMembers() {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(path)) {
      return text(in, SIGNATURE_BYTES).equals("!<arch>\n") && OURS.matcher(names(in)).find();
    } catch (IOException e) {
      throw Io.failure("read", path, e);
    }
  }

  /** A header starts with its member's name. The member "//" holds the names too long for that. */
  private static String names(InputStream in) throws IOException {
    StringBuilder names = new StringBuilder();
    for (String header = text(in, HEADER_BYTES);
        header.matches(".{48}\\d+ *`\n");
        header = text(in, HEADER_BYTES)) {
      long size = Long.parseLong(header.substring(48, 58).strip());
      long padded = size + size % 2;
      if (header.startsWith("// ")) {
        names.append(text(in, Math.toIntExact(padded)));
      } else if (in.skip(padded) == padded) {
        names.append(header, 0, 16).append('\n');
      }
    }
    return names.toString();
  }

  private static String text(InputStream in, int bytes) throws IOException {
    return new String(in.readNBytes(bytes), ISO_8859_1);
  }
}
