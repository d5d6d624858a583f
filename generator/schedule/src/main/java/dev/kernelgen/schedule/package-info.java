/**
 * The model of a schedule, which says what every thread block of every rank does in a collective.
 * {@link dev.kernelgen.schedule.ScheduleBuilder} builds one, and {@link
 * dev.kernelgen.schedule.internal.builtin.Schedules} has the built-in ones. This package is API.
 */
package dev.kernelgen.schedule;
