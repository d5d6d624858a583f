package dev.kernelgen.internal.render;

import static dev.kernelgen.internal.render.Models.flag;
import static dev.kernelgen.internal.render.Models.hash;
import static dev.kernelgen.internal.render.Models.list;
import static dev.kernelgen.internal.render.Models.number;
import static dev.kernelgen.internal.render.Models.text;
import static dev.kernelgen.internal.render.Models.texts;

import dev.kernelgen.internal.catalog.Axis;
import dev.kernelgen.internal.catalog.Guard;
import dev.kernelgen.internal.catalog.Value;
import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.FunctionTable;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.select.Selection;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that a template can read. docs/templates.md describes each field. */
final class TemplateData {
  private final Arrangement arrangement;
  private final Selection selection;
  private final Inventory inventory;
  private final List<Kernel> slots;
  private final List<Unit> unitsByName;
  private final Set<String> asked = new HashSet<>();
  private @Nullable FunctionTable table;

  TemplateData(Arrangement arrangement) {
    this.arrangement = arrangement;
    this.selection = arrangement.selection();
    this.inventory = arrangement.inventory();
    this.slots = selection.slots();
    this.unitsByName =
        arrangement.units().stream().sorted(Comparator.comparing(Unit::file)).toList();
  }

  /** The axes and names that templates have asked any kernel for. */
  Set<String> asked() {
    return Set.copyOf(asked);
  }

  /** The top-level variables; {@code unit} is there only while a unit is rendered. */
  TemplateModel root(@Nullable Unit unit) {
    return hash(
        key ->
            switch (key) {
              case "unit" -> unit == null ? null : unit(unit);
              case "units" -> list(unitsByName, this::unit);
              case "buildOrder" ->
                  list(
                      inventory.settings().packed() ? arrangement.units() : unitsByName,
                      this::unit);
              case "kernels" -> list(slots, this::kernel);
              case "rows" -> list(inventory.rows(), this::row);
              case "functions" -> list(table().functions(), this::function);
              case "launchers" -> list(table().launchers(), this::entry);
              case "axes" ->
                  list(List.copyOf(inventory.catalog().axes().values()), TemplateData::axis);
              case "vars" -> hash(name -> text(inventory.catalog().vars().get(name)));
              case "packed" -> flag(inventory.settings().packed());
              case "loud" -> flag(selection.isLoud());
              case "groups" -> Models.groups();
              case "stepTables" -> ScheduleModels.stepTables();
              default -> text(inventory.settings().choice(key));
            });
  }

  private static TemplateModel axis(Axis axis) {
    List<Value> values = List.copyOf(axis.values().values());
    return new Models.Named(
        axis.name(), key -> key.equals("values") ? list(values, Models::value) : null);
  }

  private TemplateModel unit(Unit unit) {
    return hash(
        key ->
            switch (key) {
              case "file" -> text(unit.file());
              case "kernels" -> list(unit.kernels(), this::kernel);
              case "functions" ->
                  list(
                      unit.kernels().stream()
                          .map(table()::entryOf)
                          .sorted(Comparator.comparingInt(FunctionTable.Entry::id))
                          .toList(),
                      this::function);
              case "sample" -> kernel(unit.sample());
              case "targets" -> texts(unit.targets().stream().map(Image::nvccFlag).toList());
              default -> null;
            });
  }

  private TemplateModel row(Kernel row) {
    return hash(
        key ->
            switch (key) {
              case "function" -> table().functionOf(row).map(this::function).orElse(null);
              case "runs" ->
                  selection.isBuilt(inventory.primary(row))
                          || selection.isStub(inventory.primary(row))
                      ? kernel(inventory.primary(row))
                      : null;
              default -> kernel(row).get(key);
            });
  }

  private TemplateModel function(FunctionTable.Entry function) {
    return hash(
        key ->
            switch (key) {
              case "launcher" -> entry(table().launcherOf(function));
              case "specialized" ->
                  flag(function.kernel().filter(selection::hasOwnLauncher).isPresent());
              default -> entry(function).get(key);
            });
  }

  private Models.Hash entry(FunctionTable.Entry entry) {
    return key ->
        switch (key) {
          case "id" -> number(entry.id());
          case "kernel" -> entry.kernel().map(this::kernel).orElse(null);
          default -> null;
        };
  }

  private Models.Hash kernel(Kernel kernel) {
    Guard guard = kernel.guard();
    return key ->
        switch (key) {
          case "label" -> text(kernel.label());
          case "index" -> number(kernel.index());
          case "cuda" -> number(guard.cuda().code());
          case "arch" -> number(10 * guard.sm());
          case "sms" -> list(guard.sms(), TemplateData::arch);
          case "guards" -> texts(guard.expressions());
          case "optional" -> flag(guard.cuda().code() > 0 || !guard.expressions().isEmpty());
          case "needsArch" -> flag(guard.sm() > 0 || !guard.sms().isEmpty());
          case "guarded" -> flag(!guard.isNone());
          case "dropped" -> flag(selection.isStub(kernel));
          case "message" -> text(selection.message(kernel));
          case "has" ->
              (TemplateMethodModelEx)
                  arguments ->
                      flag(
                          kernel
                              .point()
                              .has(Models.string(arguments.size() == 1 ? arguments.get(0) : null)));
          default -> {
            asked.add(key);
            Value value = kernel.point().values().get(key);
            yield value != null ? Models.value(value) : text(kernel.names().get(key));
          }
        };
  }

  private static TemplateModel arch(Arch arch) {
    return new Models.Named(
        arch.toString(),
        key ->
            switch (key) {
              case "arch" -> number(10 * arch.sm());
              case "family" -> flag(arch.scope() == Arch.Scope.FAMILY);
              case "specific" -> flag(arch.scope() == Arch.Scope.SPECIFIC);
              default -> null;
            });
  }

  private FunctionTable table() {
    if (table == null) {
      table = new FunctionTable(selection);
    }
    return table;
  }
}
