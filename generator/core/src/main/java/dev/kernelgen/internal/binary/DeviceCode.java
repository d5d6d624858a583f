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
 * The CUDA code of one built file, or of loose images that belong together.
 *
 * @param stored what the file holds, whether or not it was read
 * @param copies each function's code in each image, by its mangled name
 */
public record DeviceCode(
    String label,
    List<FatBinary> stored,
    List<UnpackedImage> pieces,
    Map<String, List<UnpackedImage.Routine>> copies) {

  /** The relocatable code is large, so it is read only if one of the GPUs would fall back on it. */
  static DeviceCode read(
      String label, List<FatBinary> stored, Cuobjdump cuobjdump, List<Integer> gpus)
      throws IOException {
    List<UnpackedImage> pieces = cuobjdump.unpack(code(stored, false).toList());
    DeviceCode binary = new DeviceCode(label, stored, pieces, byName(pieces.stream()));
    List<StoredImage> sparePtx = binary.sparePtx();
    if (sparePtx.isEmpty() || gpus.stream().noneMatch(binary::fallsBackOnSpare)) {
      return binary;
    }
    return new DeviceCode(
        label,
        stored,
        pieces,
        byName(Stream.concat(pieces.stream(), cuobjdump.unpack(sparePtx).stream())));
  }

  /** Loose images as one file, since their host picks among them as the driver would. */
  static DeviceCode join(String label, List<DeviceCode> files) {
    List<UnpackedImage> pieces = files.stream().flatMap(file -> file.pieces.stream()).toList();
    List<FatBinary> stored = files.stream().flatMap(file -> file.stored.stream()).toList();
    return new DeviceCode(label, stored, pieces, byName(pieces.stream()));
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

  /** The PTX of the relocatable code, which the driver compiles and links if it must. */
  List<StoredImage> sparePtx() {
    return code(stored, true).filter(image -> image.kind() == StoredImage.Kind.PTX).toList();
  }

  /** The stored images that a GPU loads. */
  Stream<StoredImage> loadedOn(int gpu) {
    boolean fallsBack = fallsBackOnSpare(gpu);
    return stored.stream()
        .filter(fat -> fallsBack || !fat.spare())
        .flatMap(fat -> fat.loadedOn(gpu).stream());
  }

  /** Whether a GPU has no machine code for the kernels that were linked into some piece. */
  private boolean fallsBackOnSpare(int gpu) {
    return sparePtx().stream().anyMatch(ptx -> ptx.arch().jitsOn(gpu))
        && stored.stream().anyMatch(fat -> !fat.spare() && fat.loadedOn(gpu).isEmpty())
        && pieces.stream()
            .filter(piece -> piece.linked() && !piece.routines().isEmpty())
            .anyMatch(
                piece ->
                    piece.routines().stream()
                        .flatMap(routine -> copies.getOrDefault(routine.name(), List.of()).stream())
                        .noneMatch(copy -> !copy.image().ptx() && copy.image().serves(gpu)));
  }

  private static Stream<StoredImage> code(List<FatBinary> stored, boolean spare) {
    return stored.stream().filter(fat -> fat.spare() == spare).flatMap(fat -> fat.code().stream());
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
