package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Other spellings that a selector may use for a word, such as {@code torch.float16} for {@code
 * f16}. Case, underscores and hyphens make no difference.
 *
 * @param prefixes what may stand before a word, such as {@code torch.}
 * @param meanings the word behind each synonym
 */
public record Synonyms(List<String> prefixes, Map<String, String> meanings) {
  public static String fold(String word) {
    return Words.lower(word).replace("_", "").replace("-", "");
  }

  /** The folded words that a typed one may stand for, the most literal first. */
  public List<String> readings(String typed) {
    String folded = fold(typed);
    List<String> bare = new ArrayList<>(List.of(folded));
    prefixes.stream()
        .filter(folded::startsWith)
        .forEach(prefix -> bare.add(folded.substring(prefix.length())));
    return Stream.concat(
            bare.stream(), bare.stream().flatMap(word -> Stream.ofNullable(meanings.get(word))))
        .toList();
  }
}
