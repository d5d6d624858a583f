package dev.kernelgen.internal.process;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Running other programs. */
class SubprocessTest {
  @TempDir Path directory;

  private ProcessBuilder shell(String script) {
    return new ProcessBuilder("sh", "-c", script)
        .redirectError(directory.resolve("errors").toFile());
  }

  @Test
  void givesOutputErrorsAndTheExitAndFeedsNoInput() throws IOException {
    List<String> lines = new ArrayList<>();
    Subprocess.Exit exit =
        Subprocess.run(
            shell("cat; echo out; echo bad >&2; exit 3"), Duration.ofMinutes(5), lines::add);
    assertThat(lines).containsExactly("out");
    assertThat(exit).isEqualTo(new Subprocess.Exit(false, "bad"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sleep 600; :", "trap '' TERM; sleep 600; :"})
  void stopsAProgramAndItsChildrenAtTheLimit(String script) {
    assertThat(
            assertThrows(
                InterruptedIOException.class,
                () -> Subprocess.run(shell(script), Duration.ofSeconds(1), line -> {})))
        .hasMessageThat()
        .contains("ran for more than 1 second");
  }
}
