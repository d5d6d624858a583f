package dev.kernelgen.internal.kernel;

import dev.kernelgen.internal.catalog.Rule;
import dev.kernelgen.internal.catalog.Rules;
import java.util.List;

/**
 * Code that is compiled once, and does the work of many rows that are not built.
 *
 * @param kernel stands for it in a layout. Its index follows those of the rows, and it has the
 *     rule's names.
 * @param sample the row with the weakest guard among its users, which gives it its guard and values
 * @param users every row that needs it when that row is shared
 */
public record SharedFunction(Row kernel, Rule<Rules.Sharing> rule, Row sample, List<Row> users) {}
