package dev.kernelgen.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.patch.DeltaType;
import com.github.difflib.patch.Patch;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Shows changes to a directory as a unified diff. */
public final class Diff {
  private static final int CONTEXT = 3;
  private static final String MISSING = "/dev/null";

  /** Finding the shortest diff takes time with the square of its length. */
  private static final int MOST_NEW_LINES_ALIGNED = 5000;

  private Diff() {}

  public static String of(Path directory, Changes changes, Map<String, String> files) {
    StringBuilder diff = new StringBuilder();
    Stream.concat(changes.written().stream(), changes.deleted().stream())
        .sorted()
        .forEachOrdered(
            name -> {
              Path path = directory.resolve(name);
              boolean exists = Files.isRegularFile(path);
              List<String> before = lines(exists ? current(path) : "");
              List<String> after = lines(files.getOrDefault(name, ""));
              UnifiedDiffUtils.generateUnifiedDiff(
                      exists ? path.toString() : MISSING,
                      files.containsKey(name) ? path.toString() : MISSING,
                      before,
                      patch(before, after),
                      CONTEXT)
                  .forEach(line -> diff.append(line).append('\n'));
            });
    return diff.toString();
  }

  private static Patch<String> patch(List<String> before, List<String> after) {
    Set<String> common = new HashSet<>(before);
    common.retainAll(new HashSet<>(after));
    long unshared =
        Stream.concat(before.stream(), after.stream())
            .filter(line -> !common.contains(line))
            .count();
    if (unshared + Math.abs(before.size() - after.size()) <= MOST_NEW_LINES_ALIGNED) {
      return DiffUtils.diff(before, after);
    }
    return Patch.generate(
        before, after, List.of(new Change(DeltaType.CHANGE, 0, before.size(), 0, after.size())));
  }

  private static String current(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw Io.failure("read", file, e);
    }
  }

  /** Splits at LF only, so that a stray CR or a missing last line end shows as a difference. */
  private static List<String> lines(String text) {
    List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
    String unterminated = lines.remove(lines.size() - 1);
    if (!unterminated.isEmpty()) {
      lines.add(unterminated + "\n\\ No newline at end of file");
    }
    return lines;
  }
}
