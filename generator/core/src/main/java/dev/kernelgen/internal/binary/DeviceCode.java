package dev.kernelgen.internal.binary;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kernelgen.internal.gpu.ArchList;
import dev.kernelgen.internal.gpu.Image;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The CUDA code of one built file.
 *
 * @param copies each function's code in each image, by its mangled name
 * @param relocatableBytes what the file also stores for the driver to link, should it have to
 */
public record DeviceCode(
    String label,
    List<UnpackedImage> pieces,
    Map<String, List<UnpackedImage.Routine>> copies,
    long relocatableBytes) {

  /** The relocatable code is large, so it is read only if one of the GPUs would fall back on it. */
  public static DeviceCode read(BuiltFile input, Cuobjdump cuobjdump, List<Integer> gpus)
      throws IOException {
    List<UnpackedImage> pieces = cuobjdump.pieces();
    DeviceCode binary =
        new DeviceCode(input.label(), pieces, byName(pieces.stream()), input.relocatableBytes());
    List<Integer> unserved = gpus.stream().filter(binary::lacksLinkedCodeFor).toList();
    if (binary.relocatableBytes == 0
        || unserved.isEmpty()
        || cuobjdump.listAllPtx().stream()
            .noneMatch(ptx -> unserved.stream().anyMatch(ptx::serves))) {
      return binary;
    }
    return new DeviceCode(
        binary.label,
        pieces,
        byName(Stream.concat(pieces.stream(), cuobjdump.allPtx().stream())),
        binary.relocatableBytes);
  }

  static List<Image> images(Stream<UnpackedImage.Routine> routines) {
    return inOrder(routines.map(UnpackedImage.Routine::image));
  }

  public List<Image> images() {
    return inOrder(pieces.stream().map(UnpackedImage::image));
  }

  /** The GPUs that it was built for. */
  List<Integer> gpus() {
    return ArchList.gpusOf(images());
  }

  /** Whether a GPU can load none of the kernels that were linked together into some piece. */
  private boolean lacksLinkedCodeFor(int gpu) {
    return pieces.stream()
        .filter(piece -> piece.linked() && !piece.routines().isEmpty())
        .anyMatch(
            piece ->
                piece.routines().stream()
                    .flatMap(routine -> copies.getOrDefault(routine.name(), List.of()).stream())
                    .noneMatch(copy -> copy.image().serves(gpu)));
  }

  private static List<Image> inOrder(Stream<Image> images) {
    return images
        .distinct()
        .sorted(Comparator.comparing((Image image) -> image.ptx()).thenComparing(Image::code))
        .toList();
  }

  private static Map<String, List<UnpackedImage.Routine>> byName(Stream<UnpackedImage> pieces) {
    return pieces
        .flatMap(piece -> piece.routines().stream())
        .collect(groupingBy(UnpackedImage.Routine::name, LinkedHashMap::new, toList()));
  }
}
