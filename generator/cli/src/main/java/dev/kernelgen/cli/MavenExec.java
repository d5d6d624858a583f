package dev.kernelgen.cli;

import java.util.Arrays;
import java.util.stream.Stream;

/** The entry point of {@code mvn exec:java -Dgensrc=DIR}, which runs inside Maven's own JVM. */
public final class MavenExec {
  private MavenExec() {}

  /** Runs {@code generate}; the arguments are those of {@code -Dexec.args}. */
  public static void main(String[] args) {
    String directory = System.getProperty("gensrc", "");
    int exit =
        Main.run(
            Stream.concat(Stream.of("generate", directory), Arrays.stream(args))
                .toArray(String[]::new));
    if (exit != 0) {
      System.exit(exit);
    }
  }
}
