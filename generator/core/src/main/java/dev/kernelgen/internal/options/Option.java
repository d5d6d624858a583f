package dev.kernelgen.internal.options;

import dev.kernelgen.internal.text.Words;
import java.util.Set;

/** The options of a run, each with the traits that decide how it is collected and stored. */
public enum Option {
  CATALOG(Trait.STORED, Trait.REPEATABLE, Trait.PATH),
  NCCL,
  BUILD(Trait.STORED),
  OS(Trait.STORED),
  LAYOUT(Trait.STORED),
  HOST_LAYOUT(Trait.STORED),
  JOBS(Trait.STORED),
  MEMORY(Trait.STORED),
  ARCH(Trait.STORED),
  CUDA(Trait.STORED),
  GPU(Trait.STORED),
  DRIVER,
  WITHOUT(Trait.STORED, Trait.REPEATABLE),
  ACCEPT(Trait.STORED),
  WRITE_ACCEPT(Trait.STORED),
  ONLY(Trait.STORED, Trait.REPEATABLE),
  ONLY_FILE(Trait.STORED, Trait.REPEATABLE, Trait.PATH),
  PRESET(Trait.STORED, Trait.REPEATABLE),
  EXCEPT(Trait.STORED, Trait.REPEATABLE),
  MISSING(Trait.STORED),
  SET(Trait.STORED, Trait.REPEATABLE),
  ONLY_FUNCS,
  EXACT_KERNEL_NAMES(Trait.STORED),
  INPUTS,
  FORCE,
  STRICT(Trait.STORED);

  /** What an option may be. */
  public enum Trait {
    /** {@code attach} takes it, and stores it under its name. */
    STORED,
    /** A second value adds to the first, rather than replacing it. */
    REPEATABLE,
    /** It names a file that builds read, which is stored so that it moves with its checkout. */
    PATH
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<Trait> traits;

  Option(Trait... traits) {
    this.traits = Set.of(traits);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** As it is typed, such as {@code --only-file}. */
  public String flag() {
    return "--" + Words.spelling(this);
  }
}
