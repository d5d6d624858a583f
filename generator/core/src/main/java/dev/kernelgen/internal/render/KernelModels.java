package dev.kernelgen.internal.render;

import static dev.kernelgen.internal.render.Models.flag;
import static dev.kernelgen.internal.render.Models.hash;
import static dev.kernelgen.internal.render.Models.list;
import static dev.kernelgen.internal.render.Models.number;
import static dev.kernelgen.internal.render.Models.text;
import static dev.kernelgen.internal.render.Models.texts;
import static java.util.stream.Collectors.joining;

import dev.kernelgen.internal.catalog.AxisValue;
import dev.kernelgen.internal.catalog.Guard;
import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import dev.kernelgen.internal.gpu.Arch;
import dev.kernelgen.internal.gpu.Image;
import dev.kernelgen.internal.gpu.SmRange;
import dev.kernelgen.internal.kernel.GpuCoverage;
import dev.kernelgen.internal.kernel.Holes;
import dev.kernelgen.internal.kernel.Inventory;
import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.kernel.SharedFunction;
import dev.kernelgen.internal.layout.FunctionTable;
import dev.kernelgen.internal.select.Outcome;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.text.Words;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of rows, kernels and functions, as templates see them.
 *
 * <p>A row has two namespaces. The catalog's axes and names start with a letter, as in {@code
 * k.type}, and kernelgen's own fields start with an underscore, as in {@code k._outcome}. So a new
 * field never collides with anyone's catalog.
 */
final class KernelModels {
  /**
   * Version 1 wrote these fields with no underscore, which works where a catalog leaves them free.
   */
  private static final Set<String> BARE =
      Set.of(
          "arch",
          "cuda",
          "dropped",
          "function",
          "guarded",
          "guards",
          "has",
          "index",
          "label",
          "message",
          "needsArch",
          "optional",
          "runs",
          "sms");

  /** All that decides on which GPUs a row has a body. Hundreds of rows agree on it. */
  private record Compiled(Guard guard, SmRange picked, List<Image> images) {}

  private final Outcomes outcomes;
  private final Inventory inventory;
  private final Set<String> declared;
  private final Set<String> namesRead = new HashSet<>();
  private final Map<Compiled, List<SmRange>> gpusWithoutBody = new HashMap<>();
  private boolean readOutcomes;
  private @Nullable FunctionTable table;

  KernelModels(Outcomes outcomes) {
    this.outcomes = outcomes;
    this.inventory = outcomes.inventory();
    this.declared = Holes.of(inventory.catalog()).declared();
  }

  Set<String> namesRead() {
    return Set.copyOf(namesRead);
  }

  boolean readOutcomes() {
    return readOutcomes;
  }

  Models.Hash kernel(Row row) {
    return key -> {
      if (key.startsWith("_")) {
        Optional<SharedFunction> shared = outcomes.sharedFunctions().behind(row);
        return shared.isPresent() ? field(shared.get(), key) : field(row, key);
      } else if (BARE.contains(key) && !declared.contains(key)) {
        return field(row, "_" + key);
      }
      AxisValue value = row.point().values().get(key);
      if (value != null) {
        return Models.value(value);
      }
      return inventory.catalog().axes().containsKey(key) ? null : name(row, key);
    };
  }

  private @Nullable TemplateModel name(Row row, String name) {
    namesRead.add(name);
    return text(row.names().get(name));
  }

  /** An implicit guard is written out only where that makes an empty kernel stop. */
  private Guard writtenGuard(Row row) {
    if (!row.guard().implicit() || outcomes.withoutBody(row) == Outcome.Effect.STOPS) {
      return row.guard();
    }
    return inventory.matching(Rules::requires, row).stream()
        .map(Rule::fact)
        .filter(guard -> !guard.implicit())
        .reduce(Guard.NONE, Guard::and);
  }

  /** A shared function has the fields of the row that stands for its users, and two more. */
  private @Nullable TemplateModel field(SharedFunction function, String key) {
    return switch (key) {
      case "_rule" -> text(function.rule().name());
      case "_users" -> list(function.users(), this::kernel);
      default -> field(function.sample(), key);
    };
  }

  TemplateModel sharedFunctions(List<SharedFunction> functions) {
    return list(functions, function -> kernel(function.kernel()));
  }

  private @Nullable TemplateModel field(Row row, String key) {
    Guard guard = writtenGuard(row);
    Row primary = inventory.primary(row);
    return switch (key) {
      case "_label" -> text(row.label());
      case "_names" -> hash(name -> name(row, name));
      case "_index" -> number(row.index());
      case "_has" ->
          (TemplateMethodModelEx)
              arguments ->
                  flag(
                      row.point()
                          .has(Models.string(arguments.size() == 1 ? arguments.get(0) : null)));
      case "_cuda" -> number(guard.cuda().code());
      case "_arch" -> number(10 * guard.sm());
      case "_sms" -> list(guard.sms(), KernelModels::arch);
      case "_guards" -> texts(guard.expressions());
      case "_optional" -> flag(guard.cuda().code() > 0 || !guard.expressions().isEmpty());
      case "_needsArch" -> flag(guard.needsArch());
      case "_lastArch" -> guard.range().hasEnd() ? number(10 * guard.range().last()) : null;
      case "_gpus" -> gpus(outcomes.coverage().gpus(row));
      case "_gencode" -> texts(outcomes.coverage().compilation(row).gencode());
      case "_fail" -> Models.failAt(row.source());
      case "_alias" -> flag(!inventory.isPrimary(row));
      case "_guarded" -> flag(!guard.isNone());
      case "_withoutBody" -> text(Words.spelling(outcomes.withoutBody(row)));
      case "_outcome" -> text(Words.spelling(outcome(row).effect()));
      case "_reason" -> text(Words.spelling(outcome(row).reason()));
      case "_server" -> outcome(row).server().map(this::kernel).orElse(null);
      case "_shared" -> sharedFunctions(outcomes.sharedFor(row));
      case "_missingOn" -> list(missingOn(row), KernelModels::range);
      case "_exists" -> flag(row.exclusion().isEmpty());
      case "_dropped" -> flag(outcomes.isStub(row));
      case "_selector" -> text(outcomes.selectorFor(primary));
      case "_message" -> text(outcomes.message(row));
      case "_runs" -> outcomes.hasSlot(primary) ? kernel(primary) : null;
      case "_function" -> table().functionOf(row).map(this::function).orElse(null);
      default -> null;
    };
  }

  /** The GPUs on which the host may pick a row that has no body there. */
  private List<SmRange> missingOn(Row row) {
    GpuCoverage coverage = outcomes.coverage();
    if (!outcome(row).hasCode()) {
      return List.of(coverage.picked(row));
    }
    return gpusWithoutBody.computeIfAbsent(
        new Compiled(row.guard(), coverage.picked(row), coverage.images(row)),
        alike -> coverage.gpusWithoutBody(row));
  }

  private Outcome outcome(Row row) {
    readOutcomes = true;
    return outcomes.outcome(row);
  }

  TemplateModel function(FunctionTable.Entry function) {
    return hash(
        key ->
            switch (key) {
              case "launcher" -> entry(table().launcherOf(function));
              case "specialized" ->
                  flag(function.kernel().filter(outcomes::hasOwnLauncher).isPresent());
              default -> entry(function).get(key);
            });
  }

  Models.Hash entry(FunctionTable.Entry entry) {
    return key ->
        switch (key) {
          case "id" -> number(entry.id());
          case "kernel" -> entry.kernel().map(this::kernel).orElse(null);
          default -> null;
        };
  }

  FunctionTable table() {
    if (table == null) {
      table = new FunctionTable(outcomes);
    }
    return table;
  }

  private static @Nullable TemplateModel gpus(List<SmRange> ranges) {
    if (ranges.equals(List.of(SmRange.ANY))) {
      return null;
    }
    return new Models.Named(
        ranges.isEmpty() ? "no GPU" : ranges.stream().map(SmRange::toString).collect(joining(", ")),
        key -> key.equals("ranges") ? list(ranges, KernelModels::range) : null);
  }

  private static TemplateModel range(SmRange range) {
    return hash(
        key ->
            switch (key) {
              case "first" -> number(range.first());
              case "last" -> range.hasEnd() ? number(range.last()) : null;
              default -> null;
            });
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
}
