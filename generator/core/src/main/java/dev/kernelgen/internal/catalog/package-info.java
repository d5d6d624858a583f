/** The facts of a catalog, as immutable values. Every fact keeps its line, for messages. */
package dev.kernelgen.internal.catalog;
