package dev.kernelgen.internal.render;

import dev.kernelgen.internal.catalog.CatalogErrors;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.catalog.NamedPlans;
import dev.kernelgen.internal.plan.PlanInput;
import dev.kernelgen.schedule.internal.table.StepTable;
import dev.kernelgen.schedule.internal.table.StepTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads and verifies the plan files that a catalog names, and turns them into step tables. */
final class PlanTables {
  /** The table of one of a schedule's files. */
  record Lowered(NamedPlans schedule, StepTable table) {}

  private PlanTables() {}

  /** The tables, in the catalog's order. What is wrong with any file is thrown at once. */
  static List<Lowered> of(List<NamedPlans> schedules) {
    CatalogErrors problems = new CatalogErrors();
    List<Lowered> tables = new ArrayList<>();
    for (NamedPlans schedule : schedules) {
      if (StepTables.names().contains(schedule.name())) {
        problems.add(
            schedule.source(),
            "'" + schedule.name() + "' is the name of a built-in schedule",
            "choose another");
      }
      Map<String, Location> fileFor = new HashMap<>();
      for (Location file : schedule.files()) {
        problems
            .attempt(schedule.source(), () -> PlanInput.read(file.path()).attempt(StepTables::of))
            .ifPresent(
                table -> {
                  String call = table.collective() + " on " + table.ranks() + " ranks";
                  Location earlier = fileFor.putIfAbsent(call, file);
                  if (earlier != null) {
                    problems.add(
                        schedule.source(),
                        earlier + " and " + file + " are both for " + call,
                        "give one of them a name of its own");
                  }
                  tables.add(new Lowered(schedule, table));
                });
      }
    }
    problems.throwIfAny();
    return List.copyOf(tables);
  }
}
