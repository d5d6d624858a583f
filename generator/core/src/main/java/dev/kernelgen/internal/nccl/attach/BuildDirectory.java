package dev.kernelgen.internal.nccl.attach;

import dev.kernelgen.internal.text.Io;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A Make or CMake build of an attached checkout.
 *
 * @param objects its directory for device code, which holds {@code gensrc} and our state
 */
record BuildDirectory(Path objects) {
  private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  /** The builds that an attachment lists, and that are still its own. */
  static List<BuildDirectory> listed(Attachment attachment) {
    return recorded(attachment).filter(build -> build.belongsTo(attachment)).toList();
  }

  /** Those, and any others inside the checkout, since {@code git clean} deletes the list. */
  static List<BuildDirectory> all(Attachment attachment) {
    List<BuildDirectory> found = new ArrayList<>(recorded(attachment).toList());
    try {
      Files.walkFileTree(
          attachment.root(),
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes unused) {
              if (directory.endsWith("device")) {
                found.add(new BuildDirectory(directory));
              } else if (directory.endsWith("lib")) {
                found.add(new BuildDirectory(directory.resolveSibling("obj/device")));
              }
              return directory.endsWith(".git")
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path unreadable, IOException unused) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw Io.failure("read", attachment.root(), e);
    }
    // The walk follows no link, and the default build directory may be one.
    found.add(new BuildDirectory(attachment.root().resolve("build/obj/device")));
    Stream<BuildDirectory> emptied =
        recorded(attachment).filter(build -> build.lostDeviceCode() || build.hasOrphanedArchive());
    return Stream.concat(
            found.stream()
                .filter(build -> build.belongsTo(attachment) || build.hasOrphanedArchive()),
            emptied)
        .distinct()
        .toList();
  }

  /** Whether only the device directory was cleaned, which leaves the host objects and libraries. */
  boolean lostDeviceCode() {
    return !Files.exists(objects) && Files.exists(parent());
  }

  /** Whether our state was cleaned away, and the archive still has our members. */
  boolean hasOrphanedArchive() {
    return isMake() && !Files.exists(file(StateFile.OWNER)) && archive().hasOurMembers();
  }

  StaticLibrary archive() {
    return new StaticLibrary(parent().resolveSibling(StaticLibrary.NAME));
  }

  /** The directory under which the host code is compiled. */
  Path parent() {
    return objects.resolve("..").normalize();
  }

  boolean isMake() {
    return objects.endsWith("obj/device");
  }

  Path state() {
    return objects.resolve("kernelgen");
  }

  Path file(StateFile file) {
    return state().resolve(file.fileName);
  }

  /** The copy of fallback.mk, under a name that NCCL's device Makefile includes by wildcard. */
  Path fallback() {
    return objects.resolve("kernelgen.d");
  }

  /** Makes a file or directory older than whatever it is made from. */
  static void backdate(Path path) {
    try {
      Files.setLastModifiedTime(path, LONG_AGO);
    } catch (IOException e) {
      throw Io.failure("write", path, e);
    }
  }

  private static Stream<BuildDirectory> recorded(Attachment attachment) {
    return StateFile.lines(attachment.file(StateFile.BUILDS)).stream()
        .map(line -> new BuildDirectory(attachment.root().resolve(line)));
  }

  /**
   * A copy of a checkout lists the original's outside builds, and its own builds still name the
   * original. So a build is another checkout's only if each of the two names the other.
   */
  private boolean belongsTo(Attachment attachment) {
    Path owner = file(StateFile.OWNER);
    if (!Files.isRegularFile(owner)) {
      return false;
    }
    Attachment last = new Attachment(Path.of(Io.read(owner)));
    return Io.isSameFile(last.root(), attachment.root())
        || recorded(last).noneMatch(build -> Io.isSameFile(build.objects, objects));
  }
}
