/** Draws a plan as SVG, with its faults marked. This package is API. */
package dev.kernelgen.schedule.internal.picture;
