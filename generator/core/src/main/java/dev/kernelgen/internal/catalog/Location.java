package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The path of a catalog or template, either inside the jar or on disk. */
public record Location(Path path, boolean builtIn) {
  public Location sibling(String relative) {
    try {
      Path resolved = path.resolveSibling(relative);
      return new Location(builtIn ? resolved.normalize() : resolved, builtIn);
    } catch (InvalidPathException e) {
      throw Fail.at("", "'" + relative + "' is not a path: " + e.getReason(), "", e);
    }
  }

  public String read() {
    return builtIn ? Io.resource(toString()) : Io.read(path);
  }

  public String fileName() {
    return String.valueOf(path.getFileName());
  }

  @Override
  public String toString() {
    return builtIn ? path.toString().replace('\\', '/') : path.toString();
  }
}
