package dev.kernelgen.internal.select;

import dev.kernelgen.internal.text.Io;
import dev.kernelgen.internal.text.Words;
import java.util.List;
import java.util.stream.Stream;

/** The built-in selections. Each is a selection file in {@code templates/presets}. */
public enum Preset {
  MINIMAL,
  TRAINING,
  INFERENCE,
  SYMMETRIC;

  public List<Selector> selectors() {
    String file = "templates/presets/" + Words.spelling(this) + ".txt";
    return SelectionFile.parse(Io.resource(file), option());
  }

  /** The presets that a subset's selectors came from. */
  public static List<String> namesIn(Selection selection) {
    return Stream.of(values())
        .filter(preset -> selection.only().stream().anyMatch(preset::gave))
        .map(Words::spelling)
        .toList();
  }

  /** Whether a selector is a preset's, and so not the user's to correct. */
  public static boolean owns(Selector selector) {
    return Stream.of(values()).anyMatch(preset -> preset.gave(selector));
  }

  private boolean gave(Selector selector) {
    return selector.where().startsWith(option() + ":");
  }

  private String option() {
    return "--preset " + Words.spelling(this);
  }
}
