package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.gpu.Driver;
import dev.kernelgen.internal.gpu.Image;
import java.util.List;

/**
 * One cubin or PTX file out of a fat binary.
 *
 * @param size its bytes once unpacked
 * @param linked the device linker may have made it, so its PTX may be with the relocatable code
 */
public record UnpackedImage(Image image, long size, boolean linked, List<Routine> routines) {
  /** How a function comes to run. */
  public enum Role {
    KERNEL,
    /** A device function in a table, through which a kernel dispatches. */
    TABLED,
    /** A device function in PTX, whose table may be in another file. */
    DEVICE
  }

  /** A function of one image, under its mangled name, with the oldest driver that loads it. */
  public record Routine(
      String name, Role role, Image image, long size, FunctionCode code, Driver driver) {}
}
