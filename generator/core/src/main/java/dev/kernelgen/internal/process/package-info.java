/** The one way in which kernelgen runs another program. */
package dev.kernelgen.internal.process;
