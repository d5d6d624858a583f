package dev.kernelgen.internal.render;

import static dev.kernelgen.internal.render.Models.flag;
import static dev.kernelgen.internal.render.Models.hash;
import static dev.kernelgen.internal.render.Models.list;
import static dev.kernelgen.internal.render.Models.text;
import static dev.kernelgen.internal.render.Models.texts;

import dev.kernelgen.internal.catalog.Axis;
import dev.kernelgen.internal.catalog.Value;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Kernel;
import dev.kernelgen.internal.layout.Arrangement;
import dev.kernelgen.internal.layout.FunctionTable;
import dev.kernelgen.internal.layout.Unit;
import dev.kernelgen.internal.select.Preset;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.select.Selector;
import dev.kernelgen.internal.text.Words;
import freemarker.template.TemplateModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables that a template can read. docs/templates.md describes each. */
final class TemplateData {
  private static final Set<String> OFF = Set.of("false", "no", "off", "0");

  private final Selection selection;
  private final Inventory inventory;
  private final KernelModels models;
  private final List<Kernel> slots;
  private final UnitLists units;
  private final List<SourceFile> sources = new ArrayList<>();
  private boolean readFlags;
  private final List<PlanTables.Lowered> plans;
  private boolean readPlans;
  private final DispatchModels dispatch;
  private @Nullable InstanceModels instances;
  private final Set<String> variablesRead = new HashSet<>();

  TemplateData(Arrangement arrangement) {

    this.selection = arrangement.selection();
    this.inventory = arrangement.inventory();
    this.models = new KernelModels(selection);
    this.dispatch = new DispatchModels(selection, models);
    this.slots = selection.slots();
    this.units = new UnitLists(arrangement);
    units.compiled().forEach(unit -> sources.add(new SourceFile(unit.file(), unit.kernels())));
    this.plans = PlanTables.of(inventory.catalog().plans());
  }

  void addSource(SourceFile source) {
    sources.add(source);
  }

  List<SourceFile> sources() {
    return List.copyOf(sources);
  }

  /** The axes and names that templates have asked any kernel for. */
  Set<String> namesRead() {
    Set<String> names = new HashSet<>(models.namesRead());
    names.addAll(instances == null ? Set.of() : Instances.NAMES);
    return names;
  }

  Set<String> variablesRead() {
    return Set.copyOf(variablesRead);
  }

  /** Whether any template has asked for a file's own flags. */
  boolean readFlags() {
    return readFlags;
  }

  /** Whether any template has asked what a call does. */
  boolean readOutcomes() {
    return models.readOutcomes();
  }

  /** Whether any template has asked for the tables of the catalog's plans. */
  boolean readPlans() {
    return readPlans;
  }

  /** The top-level variables; {@code unit} is there only while a unit is rendered. */
  TemplateModel root(@Nullable Unit unit) {
    return hash(
        key ->
            switch (key) {
              case "unit" -> unit == null ? null : unit(unit);
              case "units" -> list(units.byName(), this::unit);
              case "buildOrder" -> list(units.inBuildOrder(), this::unit);
              case "compiled" -> list(units.compiled(), this::unit);
              case "sources" -> list(sources, this::source);
              case "variantSets" -> list(units.variantSets(), set -> list(set, this::unit));
              case "compiledByVariant" -> list(units.compiledByVariant(), this::unit);
              case "kernels" -> list(slots, models::kernel);
              case "stubs" ->
                  list(slots.stream().filter(selection::isStub).toList(), models::kernel);
              case "rows" -> list(inventory.rows(), models::kernel);
              case "functions" -> list(models.table().functions(), models::function);
              case "sharedFunctions" -> models.sharedFunctions(selection.sharedFunctions().all());
              case "launchers" -> list(models.table().launchers(), models::entry);
              case "axes" ->
                  list(List.copyOf(inventory.catalog().axes().values()), TemplateData::axis);
              case "vars" -> hash(name -> text(variable(name).orElse(null)));
              case "switches" ->
                  hash(name -> flag(!OFF.contains(Words.lower(variable(name).orElse("off")))));
              case "packed" -> flag(inventory.settings().packed());
              case "loud" -> flag(selection.isLoud());
              case "missing" -> text(Words.spelling(selection.subset().missing()));
              case "steered" -> flag(selection.subset().missing().steers());
              case "only" ->
                  texts(selection.subset().only().stream().map(Selector::typed).toList());
              case "except" ->
                  texts(selection.subset().except().stream().map(Selector::typed).toList());
              case "filter" -> text(selection.filter().name());
              case "presets" -> texts(Preset.namesIn(selection.subset()));
              case "release" -> text(inventory.catalog().origin().release());
              case "version" ->
                  text(
                      Objects.requireNonNullElse(
                          getClass().getPackage().getImplementationVersion(), "(unpackaged)"));
              case "groups" -> Models.groups();
              case "instantiations" -> Instantiation.method();
              case "instances" -> instances();
              case "dispatchByEnum" -> dispatch.byEnum();
              case "dispatchByValue" -> dispatch.byValue();
              case "fail" -> Models.failAt(inventory.catalog().origin());
              case "stepTables" -> ScheduleModels.stepTables();
              case "planTables" -> {
                readPlans = true;
                yield list(plans, ScheduleModels::planTable);
              }
              default -> text(inventory.settings().choice(key));
            });
  }

  private Optional<String> variable(String name) {
    variablesRead.add(name);
    return Optional.ofNullable(inventory.catalog().vars().get(name));
  }

  private TemplateModel instances() {
    if (instances == null) {
      instances = new InstanceModels(selection, models);
    }
    return instances;
  }

  private static TemplateModel axis(Axis axis) {
    List<Value> values = List.copyOf(axis.values().values());
    return new Models.Named(
        axis.name(), key -> key.equals("values") ? list(values, Models::value) : null);
  }

  private Models.Hash source(SourceFile source) {
    return key ->
        switch (key) {
          case "file" -> text(source.file());
          case "gencode" -> texts(source.compilation(selection.reach()).gencode());
          case "flags" -> {
            readFlags = true;
            yield texts(source.compilation(selection.reach()).flags());
          }
          default -> null;
        };
  }

  private TemplateModel unit(Unit unit) {
    return hash(
        key ->
            switch (key) {
              case "kernels" -> list(unit.kernels(), models::kernel);
              case "functions" ->
                  list(
                      unit.kernels().stream()
                          .map(models.table()::entryOf)
                          .sorted(Comparator.comparingInt(FunctionTable.Entry::id))
                          .toList(),
                      models::function);
              case "sample" -> models.kernel(unit.sample());
              case "targets" -> texts(unit.targets().stream().map(Image::nvccFlag).toList());
              default -> source(new SourceFile(unit.file(), unit.kernels())).get(key);
            });
  }
}
