package dev.kernelgen.internal.layout;

import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.select.Outcomes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts each kernel into the file that the catalog names for it. */
public final class ReferenceLayout {
  private ReferenceLayout() {}

  /** The units, in the order of their first kernels. */
  public static List<Unit> of(Outcomes outcomes, Costs costs) {
    Map<String, List<Row>> files = new LinkedHashMap<>();
    List<Row> built = outcomes.compiled();
    built.forEach(
        kernel ->
            files.computeIfAbsent(kernel.name(Row.FILE), name -> new ArrayList<>()).add(kernel));
    Map<String, Unit> units = new LinkedHashMap<>();
    files.forEach(
        (file, kernels) ->
            units.put(
                file,
                new Unit(
                    file,
                    List.copyOf(kernels),
                    kernels.get(0),
                    outcomes.coverage().fitted(kernels.get(0)).orElse(List.of()),
                    costs.ofUnit(kernels))));
    for (Row kernel : built) {
      String depfile = kernel.name(Row.DEPFILE);
      if (!depfile.isEmpty()) {
        units.putIfAbsent(depfile, new Unit(depfile, List.of(), kernel, List.of(), 0));
      }
    }
    return List.copyOf(units.values());
  }
}
