package dev.kernelgen.internal.nccl;

import dev.kernelgen.Result;
import dev.kernelgen.internal.project.ToolCopy;
import dev.kernelgen.internal.sync.OutputDirectory;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Takes kernelgen out of a checkout, and out of the build directories that used it. */
public final class Detach {
  private Detach() {}

  public static Result from(Path checkout) {
    Attachment attachment = new Attachment(Io.realPath(checkout));
    Diagnostics diagnostics = new Diagnostics();
    List<Path> overlays = overlaysToDelete(attachment.root());
    if (overlays.isEmpty() && !Files.isDirectory(attachment.directory())) {
      diagnostics.note(attachment.root() + " is not attached");
      return diagnostics.result("", false);
    }
    try {
      List<String> builds =
          Files.exists(attachment.builds()) ? Files.readAllLines(attachment.builds()) : List.of();
      for (String objects : builds) {
        Path directory = attachment.root().resolve(objects);
        if (belongsTo(attachment.root(), directory)) {
          release(directory);
        }
      }
      for (Path overlay : overlays) {
        Files.delete(overlay);
      }
      Files.deleteIfExists(attachment.builds());
    } catch (IOException e) {
      throw Io.failure("detach", attachment.root(), e);
    }
    ToolCopy.removeRuntime(attachment.directory());
    new OutputDirectory(attachment.directory()).remove();
    if (Files.exists(attachment.directory())) {
      diagnostics.warn(
          attachment.directory(),
          "it stays, because it holds files that kernelgen didn't write",
          "delete it when you have no more use for them");
    }
    diagnostics.note("detached " + attachment.root());
    return diagnostics.result("", false);
  }

  /** An edited overlay can't stay, since no build could read it, and can't go with its edits. */
  private static List<Path> overlaysToDelete(Path root) {
    List<Path> paths = new ArrayList<>();
    for (Overlay overlay : Overlay.of(root)) {
      Overlay.State state = overlay.state();
      if (state == Overlay.State.EDITED) {
        throw Fail.at(
            overlay.path(),
            "it has edits of yours, which detach would lose",
            "move it away, or take out its lines that name .kernelgen, and detach again");
      } else if (state == Overlay.State.OURS) {
        paths.add(overlay.path());
      }
    }
    return paths;
  }

  /** A copy of a checkout lists the original's outside build directories too. */
  private static boolean belongsTo(Path checkout, Path objects) throws IOException {
    Path owner = objects.resolve(Refresh.STATE).resolve("owner");
    if (!Files.exists(owner)) {
      return false;
    }
    Path last = Path.of(Files.readString(owner));
    return objects.startsWith(checkout) || last.equals(checkout) || !Files.exists(last);
  }

  /** Leaves a build directory so that a stock build generates and compiles everything afresh. */
  private static void release(Path objects) throws IOException {
    Path state = objects.resolve(Refresh.STATE);
    // NCCL's own device sources may have been compiled for attach's architectures, and the header
    // lists that the compiler wrote for them are not in the form that NCCL's rules keep up to date.
    try (Stream<Path> listing = Files.list(objects)) {
      for (Path made : listing.filter(file -> file.toString().matches("(?s).*\\.[od]")).toList()) {
        Files.setLastModifiedTime(made, Refresh.LONG_AGO);
      }
    }
    // NCCL's build takes a directory that exists as generated, and 2.27's script dies on a nested
    // one. So what its scripts wrote before the attach must go too; they would delete it anyway.
    deleteFlat(objects.resolve("gensrc/symmetric"));
    deleteFlat(objects.resolve("gensrc"));
    Io.deleteTree(state);
    // Make only ever adds to the archive, so it would keep the members that kernelgen gave it.
    Files.deleteIfExists(objects.resolve("../../lib/libnccl_static.a"));
    Path cache = objects.resolve("../../CMakeCache.txt");
    if (Files.exists(cache)) {
      String text = Files.readString(cache);
      Io.replace(
          cache,
          text.replaceAll(
              "(?m)(^//.*\\n)*^"
                  + Attachment.CMAKE_VARIABLE
                  + "[:=].*/\\.kernelgen/attach\\.cmake'?\\n",
              ""));
    }
  }

  private static void deleteFlat(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return;
    }
    try (Stream<Path> listing = Files.list(directory)) {
      List<Path> entries = listing.toList();
      List<Path> files = entries.stream().filter(entry -> !Files.isDirectory(entry)).toList();
      for (Path file : files) {
        Files.delete(file);
      }
      if (files.size() == entries.size()) {
        Files.delete(directory);
      } else {
        Files.setLastModifiedTime(directory, Refresh.LONG_AGO);
      }
    }
  }
}
