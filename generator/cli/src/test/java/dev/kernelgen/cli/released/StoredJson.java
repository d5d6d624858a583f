package dev.kernelgen.cli.released;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.cli.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Compares the JSON that a release printed with today's, which may only have gained fields. */
final class StoredJson {
  /** The fields of the JSON that are sentences for people, which may be reworded. */
  private static final Pattern SENTENCES = Pattern.compile(".*\\.(cause|fix|notes)");

  private StoredJson() {}

  static void assertIncludes(Path released, Run today) throws IOException {
    Load json = new Load(LoadSettings.builder().build());
    assertIncludes(
        released.getFileName().toString(),
        json.loadFromString(Files.readString(released)),
        json.loadFromString(today.out()));
  }

  private static void assertIncludes(String path, Object released, Object today) {
    if (SENTENCES.matcher(path).matches()) {
      assertWithMessage(path).that(today).isInstanceOf(released.getClass());
    } else if (released instanceof Map<?, ?> fields && today instanceof Map<?, ?> now) {
      assertWithMessage(path).that(now.keySet()).containsAtLeastElementsIn(fields.keySet());
      fields.forEach((name, value) -> assertIncludes(path + "." + name, value, now.get(name)));
    } else if (released instanceof List<?> items && today instanceof List<?> now) {
      assertWithMessage(path).that(now).hasSize(items.size());
      for (int i = 0; i < items.size(); i++) {
        assertIncludes(path + "[" + i + "]", items.get(i), now.get(i));
      }
    } else {
      assertWithMessage(path).that(today).isEqualTo(released);
    }
  }
}
