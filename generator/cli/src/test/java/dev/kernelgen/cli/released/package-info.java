/**
 * The two promises to users of earlier releases: their programs keep working, and so do their
 * stored files. The resources in the {@code release-*} folders record them, so never edit them to
 * make a test pass.
 */
package dev.kernelgen.cli.released;
