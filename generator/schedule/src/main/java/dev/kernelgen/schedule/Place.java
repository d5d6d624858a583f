package dev.kernelgen.schedule;

/**
 * Where an operation stands in a schedule. All positions count from 0.
 *
 * @param inner the position inside the pipeline at {@code op}, or -1
 */
public record Place(int rank, int block, int op, int inner, OpKind kind) {
  /** The position in the block, such as {@code 5} or, inside a pipeline, {@code 5.2}. */
  public String position() {
    return inner < 0 ? Integer.toString(op) : op + "." + inner;
  }

  @Override
  public String toString() {
    return "rank " + rank + ", block " + block + ", operation " + position() + " (" + kind + ")";
  }
}
