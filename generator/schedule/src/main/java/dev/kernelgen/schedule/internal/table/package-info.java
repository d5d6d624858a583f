/**
 * Turns a verified plan into a step table, which is what the ring library's interpreter runs.
 *
 * <p>{@code DataFlow} finds which data the plan moves and adds. {@code StepWriter} writes steps
 * that do the same with puts alone. {@code StepTableDecoder} reads those steps back as a schedule,
 * so that the verifier proves the table too. {@link
 * dev.kernelgen.schedule.internal.table.StepTables} does all three.
 */
package dev.kernelgen.schedule.internal.table;
