package dev.kernelgen.internal.audit;

import dev.kernelgen.internal.gpu.Image;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * What each GPU gets of each kernel of one catalog, or of one built file.
 *
 * @param assumed what the host needs in order to pick some kernels, which the machines may lack
 */
public record Audit(
    Subject subject,
    List<Integer> gpus,
    List<Entry> rows,
    List<String> notes,
    List<String> assumed) {
  /**
   * What was audited.
   *
   * @param facts the fields that describe it in JSON, in order
   * @param byImage empty for a catalog, as is {@code byFamily}
   */
  public record Subject(
      String name,
      Map<String, String> facts,
      List<Image> images,
      List<Size> byImage,
      List<Size> byFamily) {
    public boolean isBuilt() {
      return !byImage.isEmpty();
    }
  }

  /** The unpacked bytes of some of a file's code. */
  public record Size(String name, long bytes) {}

  /**
   * One kernel, with a cell for each GPU.
   *
   * @param mangled its name in a built file; empty where it is in none
   */
  public record Entry(String symbol, String mangled, List<Cell> cells) {}

  /**
   * One kernel on one GPU.
   *
   * @param picked the host may launch it there
   * @param image the code that the GPU loads
   */
  public record Cell(
      int gpu, Status status, boolean picked, Optional<Image> image, Optional<Diagnosis> fault) {}

  /** Why some kernels fail on a GPU, and what to do. */
  public record Diagnosis(Status verdict, String cause, String fix) {}

  /** The kernels that fail for one reason on some GPUs. */
  public record Fault(Subject in, Diagnosis diagnosis, List<Integer> gpus, List<String> symbols) {}

  public List<Fault> faults() {
    return faults((row, cell) -> true);
  }

  /** Groups those of the faulty cells that count. */
  List<Fault> faults(BiPredicate<Entry, Cell> counts) {
    record Key(Diagnosis diagnosis, List<Integer> gpus) {}
    Map<Key, List<String>> symbols = new LinkedHashMap<>();
    for (Entry row : rows) {
      Map<Diagnosis, List<Integer>> where = new LinkedHashMap<>();
      for (Cell cell : row.cells) {
        if (cell.fault.isPresent() && counts.test(row, cell)) {
          where.computeIfAbsent(cell.fault.get(), key -> new ArrayList<>()).add(cell.gpu);
        }
      }
      where.forEach(
          (diagnosis, on) ->
              symbols
                  .computeIfAbsent(new Key(diagnosis, on), key -> new ArrayList<>())
                  .add(row.symbol));
    }
    return symbols.entrySet().stream()
        .map(
            group ->
                new Fault(subject, group.getKey().diagnosis, group.getKey().gpus, group.getValue()))
        .toList();
  }
}
