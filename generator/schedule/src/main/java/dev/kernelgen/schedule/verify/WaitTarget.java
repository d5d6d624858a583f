package dev.kernelgen.schedule.verify;

/**
 * Something that a simulated thread block can wait for: a signal, a barrier or a packet. Each is
 * equal only to itself.
 */
sealed interface WaitTarget permits Counter, Cell, Barriers.Gate {}
