package dev.kernelgen.internal.nccl.attach;

import dev.kernelgen.Result;
import dev.kernelgen.internal.project.ToolCopy;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Takes kernelgen out of a checkout, and out of the build directories that used it. */
public final class Detach {
  private Detach() {}

  public static Result from(Path checkout) {
    Attachment attachment = new Attachment(Io.realPath(checkout));
    Diagnostics diagnostics = new Diagnostics();
    List<Path> overlays = overlaysToDelete(attachment.root());
    List<BuildDirectory> builds = BuildDirectory.all(attachment);
    if (overlays.isEmpty() && builds.isEmpty() && !Files.isDirectory(attachment.directory())) {
      diagnostics.note(attachment.root() + " is not attached");
      return diagnostics.result("", false);
    }
    builds.forEach(build -> BuildCleaner.clean(build, diagnostics));
    try {
      for (Path overlay : overlays) {
        Files.delete(overlay);
      }
      Files.deleteIfExists(attachment.file(StateFile.BUILDS));
    } catch (IOException e) {
      throw Io.failure("detach", attachment.root(), e);
    }
    ToolCopy.removeRuntime(attachment.directory());
    attachment.output().remove();
    if (Files.exists(attachment.directory())) {
      warnThatItStays(attachment.directory(), diagnostics);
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

  static void warnThatItStays(Path directory, Diagnostics diagnostics) {
    diagnostics.warn(
        directory,
        "it stays, because it holds files that kernelgen didn't write",
        "move them away before the next build, and delete it");
  }
}
