/** The built-in schedules, which {@code plan emit} writes and the ring library runs. */
package dev.kernelgen.schedule.internal.builtin;
