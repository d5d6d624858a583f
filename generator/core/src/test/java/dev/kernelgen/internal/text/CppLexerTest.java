package dev.kernelgen.internal.text;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

/** Where C++ comments and literals end. */
class CppLexerTest {
  @Test
  void dropsCommentsAndEmptiesStrings() {
    assertThat(CppLexer.code("a/* \" */b // c")).isEqualTo("a b  \n");
    assertThat(CppLexer.code("f(\"// \\\" /*\", '\"', 1'000) /* x"))
        .isEqualTo("f(\"\", '\"', 1'000)  \n");
    assertThat(CppLexer.code("R\"x(\" // )x\" g")).isEqualTo("\"\" g\n");
    assertThat(CppLexer.code("// a \\\nb()\nc()")).isEqualTo(" \nc()\n");
  }
}
