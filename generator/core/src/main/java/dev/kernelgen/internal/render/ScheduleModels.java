package dev.kernelgen.internal.render;

import static dev.kernelgen.internal.render.Models.flag;
import static dev.kernelgen.internal.render.Models.hash;
import static dev.kernelgen.internal.render.Models.list;
import static dev.kernelgen.internal.render.Models.number;
import static dev.kernelgen.internal.render.Models.text;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.NamedPlans;
import dev.kernelgen.internal.text.Words;
import dev.kernelgen.schedule.internal.table.Step;
import dev.kernelgen.schedule.internal.table.StepTable;
import dev.kernelgen.schedule.internal.table.StepTables;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Hands templates the step tables of built-in schedules and of plans. */
final class ScheduleModels {
  private static final Pattern COUNT_OR_RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
  private static final int MAX_TOTAL_RANKS = 1024;

  private ScheduleModels() {}

  /** {@code stepTables(schedule, "2-8, 16")}: a verified table for each count of ranks, rising. */
  static TemplateMethodModelEx stepTables() {
    return arguments -> {
      if (arguments.size() != 2) {
        throw new TemplateModelException("write stepTables(\"schedule\", \"2-8, 16\")");
      }
      String schedule = Models.string(arguments.get(0));
      NavigableSet<Integer> counts = rankCounts(Models.string(arguments.get(1)));
      try {
        List<StepTable> tables = counts.stream().map(n -> StepTables.of(schedule, n)).toList();
        return list(tables, table -> table(schedule, table));
      } catch (IllegalArgumentException e) {
        throw new KernelgenException(String.valueOf(e.getMessage()), e);
      }
    };
  }

  private static NavigableSet<Integer> rankCounts(String text) {
    NavigableSet<Integer> counts = new TreeSet<>();
    for (String item : Words.split(text.replaceAll(" ?- ?", "-"), "[,\\s]+")) {
      Matcher match = COUNT_OR_RANGE.matcher(item);
      int first = match.matches() ? Integer.parseInt(match.group(1)) : 0;
      int last =
          match.matches() && match.group(2) != null ? Integer.parseInt(match.group(2)) : first;
      if (first < 2 || last < first || last > StepTables.MAX_RANKS) {
        throw new KernelgenException(
            "the catalog's ranks hold '%s'; write counts and ranges from 2 to %d, as in \"2-8, 16\""
                .formatted(item, StepTables.MAX_RANKS));
      }
      IntStream.rangeClosed(first, last).forEach(counts::add);
    }
    if (counts.stream().mapToInt(Integer::intValue).sum() > MAX_TOTAL_RANKS) {
      throw new KernelgenException(
          "the catalog's ranks add up to more than the limit of %d; name only the sizes you run"
              .formatted(MAX_TOTAL_RANKS));
    }
    return counts;
  }

  /** A plan's table. The two sizes are text, since they may exceed a template's integers. */
  static TemplateModel planTable(PlanTables.Lowered plan) {
    Optional<NamedPlans.Range> range = plan.schedule().range();
    return hash(
        key ->
            switch (key) {
              case "minBytes" -> text(range.map(r -> Long.toString(r.minBytes())).orElse(null));
              case "maxBytes" -> text(range.map(r -> Long.toString(r.maxBytes())).orElse(null));
              default -> table(plan.schedule().name(), plan.table()).get(key);
            });
  }

  private static Models.Hash table(String schedule, StepTable table) {
    return key ->
        switch (key) {
          case "schedule" -> text(schedule);
          case "collective" -> text(table.collective().toString());
          case "ranks" -> number(table.ranks());
          case "directInPlace" -> flag(StepTables.worksDirectlyInPlace(table));
          case "extents" ->
              list(List.of(Step.Space.values()), space -> extent(table.extent(space)));
          case "programs" -> list(table.programs(), steps -> list(steps, ScheduleModels::step));
          case "programOfRank" -> list(table.programOfRank(), Models::number);
          default -> null;
        };
  }

  private static TemplateModel extent(StepTable.Extent extent) {
    return hash(
        key ->
            switch (key) {
              case "chunks" -> number(extent.chunks());
              case "rotates" -> flag(extent.rotates());
              default -> null;
            });
  }

  private static TemplateModel step(Step step) {
    return hash(
        key ->
            switch (key) {
              case "action" -> text(step.action().toString());
              case "chunks" -> list(step.chunks(), ScheduleModels::chunk);
              case "peer" -> number(step.peer());
              case "ordinal" -> number(step.ordinal());
              default -> null;
            });
  }

  private static TemplateModel chunk(Step.Chunk chunk) {
    return hash(
        key ->
            switch (key) {
              case "space" -> text(chunk.space().toString());
              case "index" -> number(chunk.index());
              default -> null;
            });
  }
}
