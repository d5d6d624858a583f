package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.Image;
import java.util.Optional;

/**
 * One image as a file stores it, which may be compressed.
 *
 * @param entry its bytes, with its header if it is in a fat binary
 * @param plain its code, where that can be read without cuobjdump
 * @param unpackedSize what the header says that it unpacks to
 */
record StoredImage(
    Kind kind,
    Arch arch,
    FileSlice entry,
    Optional<FileSlice> plain,
    long unpackedSize,
    boolean zstandard) {
  /** What an image holds. */
  enum Kind {
    MACHINE_CODE,
    PTX,
    LTO_IR,
    UNKNOWN
  }

  /** A cubin or a file of PTX. */
  static StoredImage loose(Kind kind, Arch arch, FileSlice file) {
    return new StoredImage(kind, arch, file, Optional.of(file), file.size(), false);
  }

  /** Empty for the kinds that the audit doesn't read. */
  Optional<Image> image() {
    return switch (kind) {
      case MACHINE_CODE -> Optional.of(Image.machineCode(arch));
      case PTX -> Optional.of(Image.ptx(arch));
      case LTO_IR, UNKNOWN -> Optional.empty();
    };
  }

  String name() {
    return image().map(Image::toString).orElse((kind == Kind.LTO_IR ? "lto_" : "other_") + arch);
  }
}
