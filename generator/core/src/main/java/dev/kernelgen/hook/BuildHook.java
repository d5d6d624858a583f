package dev.kernelgen.hook;

import dev.kernelgen.Kernelgen;
import dev.kernelgen.Terminal;
import java.nio.file.Path;

/** The adapter that an attached checkout's build starts, through {@code refresh.sh}. */
public final class BuildHook {
  private BuildHook() {}

  /** Takes the checkout, the build system and the device code's object directory. */
  public static void main(String[] args) {
    System.exit(
        Terminal.run(
            () -> Kernelgen.refresh(Path.of(args[0]), args[1], Path.of(args[2]), System.getenv())));
  }
}
