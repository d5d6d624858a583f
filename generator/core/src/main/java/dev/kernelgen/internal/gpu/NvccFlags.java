package dev.kernelgen.internal.gpu;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the images in a line of nvcc's flags, such as NCCL's {@code NVCC_GENCODE}. */
public final class NvccFlags {
  private static final String NAMES =
      "--?(gencode|generate-code|arch|gpu-architecture|code|gpu-code)";
  private static final Pattern FLAG = Pattern.compile("(?<!\\S)" + NAMES + "[=\\s]\\s*(\\S+)");

  /** The value of a {@code -gencode}, whose two keys may come in either order. */
  private static final Pattern PAIR =
      Pattern.compile(
          "(?:arch=(\\w+),code=([\\w,]+?)|code=([\\w,]+),arch=(\\w+))(?:,(?=arch=|code=)|$)");

  /** The start of such a value, which may lack its flag, as build scripts list them. */
  private static final Pattern BARE_PAIR =
      Pattern.compile("(?<!\\S)(?:--?(?:gencode|generate-code)\\s+)?(arch|code)=");

  /** Other flags are ignored, but not one that looks like a misspelled architecture flag. */
  private static final Pattern SUSPECT =
      Pattern.compile("(?<!\\S)(?!-d)\\S*(?:gencode|(?:sm|compute|lto)_\\d)\\S*");

  private NvccFlags() {}

  /**
   * Whether a word of a command is a flag that chooses architectures, with or without its value.
   */
  public static boolean choosesArchitectures(String word) {
    return word.matches(NAMES + "(=.*)?");
  }

  static List<Image> images(String flags, Cuda cuda) {
    // CMake's lists have semicolons where a command line has spaces.
    String line = flags.replace(';', ' ').replaceAll(",\\s+", ",");
    Matcher flag = FLAG.matcher(BARE_PAIR.matcher(line).replaceAll("-gencode=$1="));
    Matcher suspect = SUSPECT.matcher(flag.replaceAll(" "));
    if (suspect.find()) {
      throw unreadable(suspect.group());
    }
    // Without a flag in the list, what is left over can't be a flag's value.
    String rest = flag.replaceAll(" ").strip();
    if (!flags.startsWith("-") && !rest.isEmpty() && !rest.startsWith("-")) {
      throw unreadable(rest);
    }
    List<Image> images = new ArrayList<>();
    List<String> arches = new ArrayList<>();
    List<String> codes = new ArrayList<>();
    for (flag.reset(); flag.find(); ) {
      switch (flag.group(1)) {
        case "arch", "gpu-architecture" -> arches.add(flag.group(2));
        case "code", "gpu-code" -> codes.add(flag.group(2));
        default -> images.addAll(pairs(flag.group(2)));
      }
    }
    for (String arch : arches) {
      images.addAll(
          codes.isEmpty() ? shorthand(arch, cuda) : compiled(arch, String.join(",", codes)));
    }
    if (images.isEmpty()) {
      throw unreadable(flags);
    }
    return images;
  }

  private static List<Image> pairs(String value) {
    List<Image> images = new ArrayList<>();
    Matcher pair = PAIR.matcher(value);
    for (int at = 0; at < value.length(); at = pair.end()) {
      if (!pair.region(at, value.length()).lookingAt()) {
        throw unreadable(value);
      }
      images.addAll(
          pair.group(1) != null
              ? compiled(pair.group(1), pair.group(2))
              : compiled(pair.group(4), pair.group(3)));
    }
    return images;
  }

  /** nvcc's {@code -arch=sm_90} adds PTX, and {@code sm_90a} also plain PTX for later GPUs. */
  private static List<Image> shorthand(String name, Cuda cuda) {
    String item = name.matches("sm_\\w+") ? name + "+ptx" : linked(name);
    List<Image> images = new ArrayList<>(ArchList.item(item, cuda));
    if (name.matches("sm_\\d+[af]")) {
      images.add(Image.ptx(new Arch(Arch.parse(name).sm(), Arch.Scope.PLAIN)));
    }
    return images;
  }

  private static List<Image> compiled(String virtual, String codes) {
    Arch compiledAs = Arch.parse(virtual);
    List<Image> images = new ArrayList<>();
    for (String name : Words.split(codes, ",")) {
      Arch code = Arch.parse(linked(name));
      if (!compiledAs.jitsOn(code.gpu())) {
        throw Fail.because(
            "nvcc can't make " + name + " from " + virtual,
            "write it like " + new Image(code, code, name.startsWith("compute_")).nvccFlag());
      }
      images.add(new Image(compiledAs, code, name.startsWith("compute_")));
    }
    return images;
  }

  /** No GPU loads LTO-IR; the device link makes machine code of it. */
  private static String linked(String name) {
    return name.replaceFirst("^lto_", "sm_");
  }

  private static KernelgenException unreadable(String flag) {
    return Fail.because(
        "can't tell which architectures '" + flag + "' compiles",
        "write it like -gencode=arch=compute_90,code=sm_90");
  }
}
