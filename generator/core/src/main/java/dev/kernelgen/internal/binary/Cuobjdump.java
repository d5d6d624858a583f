package dev.kernelgen.internal.binary;

import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.process.Subprocess;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs NVIDIA's cuobjdump to unpack a file's images, and reads and deletes each one as it appears.
 */
final class Cuobjdump {
  private static final Pattern EXTRACTED =
      Pattern.compile("Extracting [^:]*: (.*?sm_(\\d+[af]?)\\.(?:cubin|ptx))(?: .*)?");
  private static final Pattern LISTED = Pattern.compile("arch = sm_(\\d+[af]?)");

  private static final List<String> EVERYTHING = List.of("-xelf", "all", "-xptx", "all");

  /**
   * cuobjdump keeps its input and all that it has unpacked in memory, so it gets a part at a time.
   */
  private static final long BATCH_BYTES = 16 << 20;

  private final ScratchDirectory scratch;
  private final Diagnostics diagnostics;
  private final BuiltFile input;
  private final IntConsumer progress;
  private int unpacked;

  private record Name(String file, Arch arch) {
    boolean isPtx() {
      return file.endsWith(".ptx");
    }
  }

  Cuobjdump(
      ScratchDirectory scratch, Diagnostics diagnostics, BuiltFile input, IntConsumer progress) {
    this.scratch = scratch;
    this.diagnostics = diagnostics;
    this.input = input;
    this.progress = progress;
  }

  /** The images that the driver chooses among. */
  List<UnpackedImage> pieces() throws IOException {
    List<UnpackedImage> pieces = new ArrayList<>();
    try (FileChannel channel = FileChannel.open(input.file())) {
      List<FileSlice> batches = input.batches(channel, BATCH_BYTES);
      if (batches.isEmpty()) {
        return extract(input.file(), EVERYTHING);
      }
      Path copy = scratch.newDirectory().resolve("batch.fatbin");
      for (FileSlice batch : batches) {
        batch.copyTo(copy);
        pieces.addAll(extract(copy, EVERYTHING));
        Files.delete(copy);
      }
    }
    return pieces;
  }

  /** The PTX, with that of relocatable code, which the driver compiles and links if it must. */
  List<UnpackedImage> allPtx() throws IOException {
    return extract(input.file(), List.of("-all", "-xptx", "all"));
  }

  /**
   * The images of PTX that {@link #allPtx} would give, which is far quicker than unpacking them.
   */
  Set<Image> listAllPtx() throws IOException {
    for (InstalledTool tool : InstalledTool.required("cuobjdump")) {
      List<String> lines = new ArrayList<>();
      if (tool.run(scratch.newDirectory(), arguments(input.file(), List.of("-all")), lines::add)
          .ok()) {
        Set<Image> images = new HashSet<>();
        for (int i = 2; i < lines.size(); i++) {
          Matcher arch = LISTED.matcher(lines.get(i));
          if (arch.matches() && lines.get(i - 2).startsWith("Fatbin ptx")) {
            images.add(Image.ptx(Arch.parse(arch.group(1))));
          }
        }
        return images;
      }
    }
    throw Fail.at(
        input.label(), "cuobjdump can't list its relocatable code", InstalledTool.OTHER_TOOLKIT);
  }

  private List<UnpackedImage> extract(Path file, List<String> flags) throws IOException {
    String errors = "";
    for (InstalledTool tool : InstalledTool.required("cuobjdump")) {
      Path directory = scratch.newDirectory();
      try {
        Unpacking unpacking = new Unpacking(directory);
        Subprocess.Exit ending = tool.run(directory, arguments(file, flags), unpacking::line);
        errors = ending.errors().replace(file.toString(), input.label());
        if (errors.contains("does not contain device code")) {
          return List.of();
        } else if (ending.ok()) {
          errors
              .lines()
              .filter(line -> line.contains("warning"))
              .findFirst()
              .ifPresent(line -> diagnostics.warn(input.label(), line.replaceAll(" +", " "), ""));
          return unpacking.finish(tool, arguments(file, flags));
        }
      } finally {
        ScratchDirectory.remove(directory);
      }
    }
    String why = errors.replaceFirst("(?s).*fatal\\s*:\\s*", "").replaceAll("\\s+", " ");
    throw why.contains("sm_")
        ? Fail.at(
            input.label(), "cuobjdump can't read it (" + why + ")", InstalledTool.OTHER_TOOLKIT)
        : Fail.at(
            input.label(),
            "cuobjdump can't read it (" + why + ")",
            "check that the file is whole, that the temporary folder has room, and that cuobjdump"
                + " is as new as the toolkit that built it");
  }

  private static List<String> arguments(Path file, List<String> flags) {
    return Stream.concat(flags.stream(), Stream.of(file.toString())).toList();
  }

  /** One run. An image is complete once cuobjdump has named the next one. */
  private final class Unpacking {
    private final Path directory;
    private final List<Name> names = new ArrayList<>();
    private final Map<Name, UnpackedImage> pieces = new LinkedHashMap<>();

    Unpacking(Path directory) {
      this.directory = directory;
    }

    void line(String line) throws IOException {
      Matcher extracted = EXTRACTED.matcher(line);
      if (extracted.matches()) {
        readLast();
        names.add(new Name(extracted.group(1), Arch.parse(extracted.group(2))));
        progress.accept(++unpacked);
      } else if (line.startsWith("Extracting")) {
        throw Fail.at(input.label(), "cuobjdump names no architecture in '" + line + "'", "");
      }
    }

    private void readLast() throws IOException {
      if (!names.isEmpty()) {
        Name name = names.get(names.size() - 1);
        Path path = directory.resolve(name.file);
        try (FileChannel file = FileChannel.open(path)) {
          pieces.put(name, read(FileSlice.of(file), name));
        } catch (EOFException | NoSuchFileException e) {
          // A later image of the same name got in the way, or this one is damaged: finish decides.
          pieces.remove(name);
        }
        Files.deleteIfExists(path);
      }
    }

    List<UnpackedImage> finish(InstalledTool tool, List<String> arguments) throws IOException {
      readLast();
      Map<Name, Integer> counts = new HashMap<>();
      names.forEach(name -> counts.merge(name, 1, Integer::sum));
      List<Name> clashing =
          names.stream().filter(name -> counts.getOrDefault(name, 0) > 1).toList();
      clashing.forEach(pieces::remove);
      if (pieces.size() + clashing.size() != names.size()) {
        throw new EOFException();
      }
      List<UnpackedImage> all = new ArrayList<>(pieces.values());
      if (!clashing.isEmpty()) {
        all.addAll(readClashing(tool, arguments, clashing));
      }
      return all;
    }

    /**
     * Code built with -lineinfo is named after its source file, so images overwrite each other
     * where two sources share a name. A second run writes those to a pipe, one after another.
     */
    private List<UnpackedImage> readClashing(
        InstalledTool tool, List<String> arguments, List<Name> clashing) throws IOException {
      for (Name name : Set.copyOf(names)) {
        Path path = directory.resolve(name.file);
        Files.deleteIfExists(path);
        Files.createSymbolicLink(
            path, Path.of(clashing.contains(name) ? "/dev/stderr" : "/dev/null"));
      }
      Path joined = directory.resolve("joined");
      Subprocess.watch(
          tool.command(directory, arguments).redirectOutput(ProcessBuilder.Redirect.DISCARD),
          InstalledTool.TIME_LIMIT,
          process -> Files.copy(process.getErrorStream(), joined));
      try (FileChannel file = FileChannel.open(joined)) {
        return split(FileSlice.of(file), clashing);
      }
    }
  }

  private static List<UnpackedImage> split(FileSlice joined, List<Name> names) throws IOException {
    List<Long> starts = new ArrayList<>();
    long cubinEnd = 0;
    for (long at : joined.find(Elf.MAGIC, "\n.version ")) {
      if (at >= cubinEnd) {
        starts.add(at);
        boolean isCubin = joined.upTo(at, Elf.MAGIC.length()).text().equals(Elf.MAGIC);
        cubinEnd = isCubin ? at + Elf.read(joined.upTo(at, joined.size())).length() : 0;
      }
    }
    if (starts.size() != names.size()) {
      throw new EOFException();
    }
    starts.add(joined.size());
    List<UnpackedImage> pieces = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      pieces.add(read(joined.part(starts.get(i), starts.get(i + 1) - starts.get(i)), names.get(i)));
    }
    return pieces;
  }

  private static UnpackedImage read(FileSlice file, Name name) throws IOException {
    return name.isPtx() ? Ptx.read(file, name.arch) : Cubin.read(Elf.read(file), name.arch);
  }
}
