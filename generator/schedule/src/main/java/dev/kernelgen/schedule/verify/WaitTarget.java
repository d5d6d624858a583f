package dev.kernelgen.schedule.verify;

/** What a block can be stuck on. Each is equal only to itself. */
sealed interface WaitTarget permits Counter, Cell, Barriers.Gate {}
