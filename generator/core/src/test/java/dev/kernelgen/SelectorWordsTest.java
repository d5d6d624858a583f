package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a selector's letter case, synonyms and ranges mean. */
class SelectorWordsTest {
  @TempDir Path root;

  private Options catalog() {
    return Fixtures.catalog(
        root,
        """
        extends: instantiate
        axes:
          M: {1: {cxx: one}, 2: {cxx: two}}
          m: [1, 2]
          Order: {nT: {cxx: Row}, Nt: {cxx: row}}
          oRDER: [x]
          type: [f16, f32]
          hdim: 32..128 by 32
        kernels:
          tiles: {M: all, m: all, Order: nT, type: f32, hdim: 32}
          rest: [{M: 2, m: 2, Order: Nt, type: f16, hdim: 64..128}]
        names: {default: {symbol: "k{M}{m}_{hdim}"}}
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "m=1 | k11_32 k21_32",
        "M=1 | k11_32 k12_32",
        "M=1 m=2 | k12_32",
        "M.CXX=ONE m>1 | k12_32",
        "Order=Nt HDIM<96 | k22_64",
        "Order!=Nt m=1 M=2 | k21_32",
        "Order.cxx=row hdim=96 | k22_96",
        "TYPE=half hdim>=128 | k22_128",
        "hdim=64..96 | k22_64 k22_96",
        "hdim = 50 .. 70,128 | k22_64 k22_128",
        "hdim=64..128 by 64 type=F16 | k22_64 k22_128",
        "hdim!=32..96 | k22_128"
      })
  void keepsAndDrops(String selector, String kept) {
    List<String> symbols = List.of(kept.split(" "));
    assertThat(Fixtures.symbols(catalog().only(selector))).containsExactlyElementsIn(symbols);
    assertThat(Fixtures.symbols(catalog().except(selector))).containsNoneIn(symbols);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "order=nT | 'order' could be Order or oRDER",
        "Order=nt | 'nt' could be nT or Nt",
        "Order.cxx=ROW | 'ROW' could be Row or row",
        "m.cxx=one | unknown axis 'm.cxx'",
        "type=f16 TYPE=f32 | 'type' is given twice",
        "hdim=064 | unknown hdim '064'",
        "hdim>=064 | compares with no number",
        "hdim=96..64 | is not a rising range",
        "hdim=32..128 by 64 | end it at 96 or 160",
        "hdim=1..8 | no hdim is 1..8",
        "type=1..8 | type has no order"
      })
  void refuses(String selector, String message) {
    assertThat(Fixtures.refusal(() -> Fixtures.symbols(catalog().only(selector))))
        .contains(message);
  }
}
