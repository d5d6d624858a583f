package dev.kernelgen.internal.nccl.host;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.Set;

/**
 * A source or a header, with its includes followed. Sets of files hold their places in the tree.
 *
 * @param includeClosure itself and the headers that it may include, directly or not
 * @param sureIncludes the same, without the headers that its own {@code #if} lines may skip
 * @param foreignHeaders the headers from outside the checkout that it includes directly
 */
record HostFile(
    int index,
    Path path,
    FileOutline outline,
    Declarations declarations,
    BitSet includeClosure,
    BitSet sureIncludes,
    Set<String> foreignHeaders) {}
