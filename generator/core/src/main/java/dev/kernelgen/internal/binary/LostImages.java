package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.audit.Audit;
import dev.kernelgen.internal.audit.Status;
import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.Image;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the images that a build was asked for and didn't make.
 *
 * @param asked without those that can't be checked for each kernel, as they were not read: the PTX
 *     that a device link leaves with the relocatable code, and what cuobjdump refused
 * @param read the images that any kernel has
 */
record LostImages(DeviceCode binary, List<Image> asked, List<Image> read) {
  static LostImages of(DeviceCode binary, List<Image> asked) {
    List<Image> read = binary.images();
    List<Image> unread =
        Stream.concat(
                binary.sparePtx().stream().flatMap(stored -> stored.image().stream()),
                binary.stored().stream()
                    .filter(fat -> !fat.spare())
                    .flatMap(fat -> fat.images().stream())
                    .flatMap(stored -> stored.image().stream())
                    .filter(image -> !read.contains(image)))
            .distinct()
            .toList();
    return new LostImages(
        binary,
        asked.stream().map(Image::asBuilt).filter(image -> !unread.contains(image)).toList(),
        read);
  }

  /** A fault for each GPU whose image a kernel lacks. */
  List<Audit.Cell> faults(String mangled) {
    List<UnpackedImage.Routine> copies = binary.copies().getOrDefault(mangled, List.of());
    if (asked.isEmpty()
        || copies.stream().noneMatch(copy -> copy.role() == UnpackedImage.Role.KERNEL)) {
      return List.of();
    }
    List<Image> built = DeviceCode.images(copies.stream());
    // Builds give some sources targets of their own, such as 90a, in place of the list.
    boolean ownTargets =
        built.stream()
            .anyMatch(
                image ->
                    image.code().scope() != Arch.Scope.PLAIN
                        && !asked.contains(image)
                        && !image.ptx());
    List<Image> lost =
        asked.stream()
            .filter(image -> !built.contains(image))
            .filter(image -> !ownTargets || !read.contains(image))
            .toList();
    Audit.Diagnosis diagnosis =
        new Audit.Diagnosis(
            Status.NOT_BUILT,
            "--arch asks for "
                + Image.list(lost)
                + ", and they are built only for "
                + Image.list(built),
            "look at the nvcc commands of the build, since something replaced or filtered the list");
    return ArchList.gpusOf(lost).stream()
        .map(
            gpu ->
                new Audit.Cell(
                    gpu, Status.NOT_BUILT, true, Optional.empty(), Optional.of(diagnosis)))
        .toList();
  }
}
