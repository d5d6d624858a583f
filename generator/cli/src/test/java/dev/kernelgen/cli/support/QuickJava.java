package dev.kernelgen.cli.support;

import static dev.kernelgen.cli.support.Programs.JAR;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts the packaged jar from a class archive, without bytecode verification. Loading and
 * verifying classes is a third of a short run, and the tests make hundreds of them. JarIT starts
 * the jar as users do.
 */
final class QuickJava {
  private static final Path ARCHIVE =
      JAR.resolveSibling("classes-" + ProcessHandle.current().pid() + ".jsa");

  /** The archive serves only a class path that is {@link Programs#JAR} itself. */
  static final List<String> OPTIONS =
      forShortRun(
          "-XX:SharedArchiveFile=" + ARCHIVE,
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  static {
    // Checking a directory that doesn't exist loads the whole pipeline, and writes nothing.
    String commonRun =
        "check no-output --catalog device --nccl 2.30.7 --layout packed --arch 90"
            + " --preset training --missing fallback";
    List<String> archiving = forShortRun("-XX:ArchiveClassesAtExit=" + ARCHIVE);
    Programs.run(JAR.getParent(), javaJar(archiving, commonRun.split(" "))).exits(1);
    ARCHIVE.toFile().deleteOnExit();
  }

  private QuickJava() {}

  static Object[] command(Object... args) {
    return javaJar(OPTIONS, args);
  }

  private static List<String> forShortRun(String... more) {
    return Stream.concat(Stream.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), Stream.of(more))
        .toList();
  }

  private static Object[] javaJar(List<String> options, Object[] args) {
    return Stream.of(
            Stream.of(Programs.JAVA), options.stream(), Stream.of("-jar", JAR), Stream.of(args))
        .flatMap(words -> words)
        .toArray();
  }
}
