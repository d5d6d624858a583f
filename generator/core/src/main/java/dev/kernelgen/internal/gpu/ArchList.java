package dev.kernelgen.internal.gpu;

import static java.util.stream.Collectors.joining;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what is compiled, as CMake spells it or as an {@code NVCC_GENCODE} string. */
public final class ArchList {
  private static final String NAME = "(?:sm|compute)_\\w+";
  private static final Pattern FLAG =
      Pattern.compile(
          "\\s*(?:(?:--?gencode|--generate-code)[= ]\\s*arch=(\\w+),code=((?:,?"
              + NAME
              + ")++)"
              + "|(?:-arch|--gpu-architecture)[= ]\\s*("
              + NAME
              + "))\\s*");
  private static final int MAX_LENGTH = 4096;

  private ArchList() {}

  public static List<Image> parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new KernelgenException("the architecture list is longer than 4096 characters");
    }
    String list = Words.lower(text).replaceAll("[\\\\\"'\\[\\]]", "").strip();
    List<Image> images = list.startsWith("-") ? nvccFlags(list) : cmakeList(list);
    if (images.isEmpty()) {
      throw new KernelgenException("the architecture list is empty; write it like 80,90");
    }
    return List.copyOf(images);
  }

  /** The GPUs that a list such as {@code 90,103} names, in order. */
  public static List<Integer> gpus(String text) {
    return gpusOf(parse(text));
  }

  public static List<Integer> gpusOf(List<Image> images) {
    return images.stream().map(image -> image.code().gpu()).distinct().sorted().toList();
  }

  /** The value of {@code CMAKE_CUDA_ARCHITECTURES} that comes closest to these images. */
  public static String forCmake(List<Image> images) {
    return images.stream()
        .map(image -> image.code() + (image.ptx() ? "-virtual" : "-real"))
        .distinct()
        .collect(joining(";"));
  }

  private static List<Image> cmakeList(String list) {
    List<Image> images = new ArrayList<>();
    for (String item : Words.split(list, "[,;\\s]+")) {
      Arch arch = Arch.parse(item.replaceFirst("-(real|virtual)$", ""));
      if (!item.endsWith("-virtual") && !item.startsWith("compute_")) {
        images.add(Image.machineCode(arch));
      }
      if (!item.endsWith("-real")) {
        images.add(new Image(arch, arch, true));
      }
    }
    return images;
  }

  private static List<Image> nvccFlags(String flags) {
    List<Image> images = new ArrayList<>();
    Matcher flag = FLAG.matcher(flags);
    for (int at = 0; at < flags.length(); at = flag.end()) {
      if (!flag.region(at, flags.length()).lookingAt()) {
        throw new KernelgenException(
            "can't tell which architectures '"
                + flags.substring(at)
                + "' compiles;"
                + " write it like -gencode=arch=compute_90,code=sm_90");
      }
      if (flag.group(3) != null) {
        images.addAll(cmakeList(flag.group(3)));
        continue;
      }
      Arch compiledAs = Arch.parse(flag.group(1));
      for (String name : Words.split(flag.group(2), ",")) {
        images.add(new Image(compiledAs, Arch.parse(name), name.startsWith("compute_")));
      }
    }
    return images;
  }
}
