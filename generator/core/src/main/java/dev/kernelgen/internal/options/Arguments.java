package dev.kernelgen.internal.options;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Options as text, the way the user typed them or an attachment stores them. */
public record Arguments(Map<Option, List<String>> given) {
  public static final Arguments NONE = new Arguments(Map.of());

  public List<String> all(Option option) {
    return given.getOrDefault(option, List.of());
  }

  public Optional<String> one(Option option) {
    return all(option).stream().findFirst();
  }

  public boolean has(Option option) {
    return given.containsKey(option);
  }

  /** Adds a value to a repeatable option, and replaces that of any other. */
  public Arguments with(Option option, String value) {
    List<String> kept = option.is(Option.Trait.REPEATABLE) ? all(option) : List.of();
    return with(option, Stream.concat(kept.stream(), Stream.of(value)).toList());
  }

  public Arguments with(Option option, List<String> values) {
    Map<Option, List<String>> changed = new EnumMap<>(Option.class);
    changed.putAll(given);
    changed.put(option, List.copyOf(values));
    changed.values().removeIf(List::isEmpty);
    return new Arguments(Collections.unmodifiableMap(changed));
  }

  public Arguments without(Option option) {
    return with(option, List.of());
  }

  /** These options, and those of a lower layer that they leave open. */
  public Arguments over(Arguments lower) {
    Arguments merged = lower;
    for (Option option : given.keySet()) {
      merged = merged.with(option, all(option));
    }
    return merged;
  }

  /** Whether an option without a value, such as {@code --force}, is set. */
  public boolean isOn(Option option) {
    return Boolean.parseBoolean(one(option).orElse(""));
  }
}
