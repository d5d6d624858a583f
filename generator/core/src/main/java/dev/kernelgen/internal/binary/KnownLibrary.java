package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.audit.Audit;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/** Knowledge of a library's host code, with which an audit can tell what it launches and lacks. */
public interface KnownLibrary {
  /**
   * Gives the way to audit a file, if it is this library. It is called before the file's code is
   * unpacked, so that slow preparations can run meanwhile.
   */
  Optional<Function<FileAudit, Audit>> recognize(BuiltFile file) throws IOException;
}
