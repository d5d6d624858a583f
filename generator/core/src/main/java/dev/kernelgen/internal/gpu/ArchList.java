package dev.kernelgen.internal.gpu;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.List;
import java.util.Map;

/** Reads what is compiled, as CMake or PyTorch lists it, or as nvcc's flags. */
public final class ArchList {
  private static final int MAX_LENGTH = 4096;

  /** PyTorch's names, as {@code torch.utils.cpp_extension} expands them. */
  private static final Map<String, String> GENERATIONS =
      Map.ofEntries(
          entry("kepler", "3.5+ptx"),
          entry("kepler+tesla", "3.7"),
          entry("maxwell", "5.0 5.2+ptx"),
          entry("maxwell+tegra", "5.3"),
          entry("pascal", "6.0 6.1+ptx"),
          entry("volta", "7.0+ptx"),
          entry("volta+tegra", "7.2"),
          entry("turing", "7.5+ptx"),
          entry("ampere", "8.0 8.6+ptx"),
          entry("ampere+tegra", "8.7"),
          entry("ada", "8.9+ptx"),
          entry("hopper", "9.0+ptx"),
          entry("blackwell", "10.0 10.3 12.0 12.1+ptx"),
          entry("blackwell+tegra", "11.0"),
          entry("rubin", "10.7+ptx"));

  private ArchList() {}

  public static List<Image> parse(String text) {
    return parse(text, Cuda.ASSUMED);
  }

  /** The toolkit decides what {@code all} and {@code all-major} stand for. */
  public static List<Image> parse(String text, Cuda cuda) {
    if (text.length() > MAX_LENGTH) {
      throw Fail.because("the architecture list is longer than 4096 characters", "shorten it");
    }
    String list = Words.lower(text).replaceAll("[\\\\\"'\\[\\]]", "").strip();
    List<Image> images =
        list.startsWith("-") || list.contains("=")
            ? NvccFlags.images(list, cuda)
            : Words.split(list, "[,;\\s]+").stream()
                .flatMap(item -> item(item, cuda).stream())
                .toList();
    if (images.isEmpty()) {
      throw Fail.because("the architecture list is empty", "write it like 80,90");
    }
    return images.stream().distinct().toList();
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

  static List<Image> item(String item, Cuda cuda) {
    return switch (item) {
      case "all" -> Targets.all(cuda, false);
      case "all-major" -> Targets.all(cuda, true);
      case "native" -> ofThisMachine();
      default ->
          Words.split(GENERATIONS.getOrDefault(item, item), " ").stream()
              .flatMap(name -> named(name).stream())
              .toList();
    };
  }

  /**
   * CMake's {@code 90} has PTX unless told not to. PyTorch's {@code 9.0} and the image's name
   * {@code sm_90} have it only if told to.
   */
  private static List<Image> named(String item) {
    Arch arch = Arch.parse(item.replaceFirst("(-real|-virtual|\\+ptx)$", ""));
    if (item.endsWith("-virtual") || item.startsWith("compute_")) {
      return List.of(Image.ptx(arch));
    }
    boolean machineCodeOnly = item.endsWith("-real") || item.contains(".") || item.startsWith("sm");
    return machineCodeOnly && !item.endsWith("+ptx")
        ? List.of(Image.machineCode(arch))
        : List.of(Image.machineCode(arch), Image.ptx(arch));
  }

  private static List<Image> ofThisMachine() {
    List<Arch> gpus = LocalGpus.gpus();
    if (gpus.isEmpty()) {
      throw Fail.because(
          "can't tell what 'native' stands for, as nvidia-smi finds no GPU on this machine",
          "name the architectures, like 80,90");
    }
    return gpus.stream().map(Image::machineCode).toList();
  }
}
