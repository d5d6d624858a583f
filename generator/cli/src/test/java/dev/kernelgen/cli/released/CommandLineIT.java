package dev.kernelgen.cli.released;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.cli.support.Programs;
import dev.kernelgen.cli.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The commands and their options, against each release's. */
class CommandLineIT {
  private static final Pattern COMMAND =
      Pattern.compile(
          "function _picocli_(\\w+)\\(.*?flag_opts=\"(.*?)\".*?arg_opts=\"(.*?)\"", Pattern.DOTALL);
  private static final Pattern OPTION = Pattern.compile("-[\\w-]+");

  @Test
  void keepsEveryCommandAndOption() throws IOException {
    // The completion script names them all, and says which options take a value.
    Matcher command = COMMAND.matcher(Programs.kernelgen(Programs.ROOT, "completion").ok().out());
    List<String> today = new ArrayList<>();
    while (command.find()) {
      String name = command.group(1).replace('_', ' ') + " ";
      OPTION.matcher(command.group(2)).results().forEach(flag -> today.add(name + flag.group()));
      OPTION
          .matcher(command.group(3))
          .results()
          .forEach(option -> today.add(name + option.group() + " VALUE"));
    }

    for (String release : List.of("release-0.1.0", "release-5e894c0")) {
      assertThat(today)
          .containsAtLeastElementsIn(Files.readAllLines(Trees.resource(release + "/options.txt")));
    }
  }
}
