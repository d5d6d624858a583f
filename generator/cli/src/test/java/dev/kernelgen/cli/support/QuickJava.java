package dev.kernelgen.cli.support;

import static dev.kernelgen.cli.support.Programs.JAR;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts the packaged jar with its classes already loaded and verified. That is a third of a short
 * run, and the tests make hundreds of them. JarIT starts the jar as users do.
 */
final class QuickJava {
  private static final Path ARCHIVE =
      JAR.resolveSibling("classes-" + ProcessHandle.current().pid() + ".jsa");

  /** The archive serves only a class path that is {@link Programs#JAR} itself. */
  static final List<String> OPTIONS =
      List.of(
          "-XX:SharedArchiveFile=" + ARCHIVE,
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  static {
    String commonRun =
        "check no-output --catalog device --nccl 2.30.7 --layout packed --arch 90"
            + " --preset training --missing fallback";
    Programs.run(
            JAR.getParent(),
            command(
                List.of("-XX:ArchiveClassesAtExit=" + ARCHIVE), (Object[]) commonRun.split(" ")))
        .exits(1);
    ARCHIVE.toFile().deleteOnExit();
  }

  private QuickJava() {}

  static Object[] command(List<String> options, Object... args) {
    return Stream.of(
            Stream.of(Programs.JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
            options.stream(),
            Stream.of("-jar", JAR),
            Stream.of(args))
        .flatMap(words -> words)
        .toArray();
  }
}
