package dev.kernelgen.schedule.verify;

import dev.kernelgen.schedule.Op;
import dev.kernelgen.schedule.Place;
import dev.kernelgen.schedule.Schedule;
import java.util.List;
import java.util.function.BiConsumer;

/** Visits every operation of a schedule once: a pipeline, then its body. */
final class OperationWalker {
  private OperationWalker() {}

  static void over(Schedule schedule, BiConsumer<Place, Op> visitor) {
    for (int rank = 0; rank < schedule.ranks().size(); rank++) {
      List<Schedule.Block> blocks = schedule.ranks().get(rank).blocks();
      for (int block = 0; block < blocks.size(); block++) {
        List<Op> ops = blocks.get(block).ops();
        for (int at = 0; at < ops.size(); at++) {
          Op op = ops.get(at);
          visitor.accept(new Place(rank, block, at, -1, op.kind()), op);
          List<Op> body = op instanceof Op.Pipeline pipeline ? pipeline.body() : List.of();
          for (int inner = 0; inner < body.size(); inner++) {
            visitor.accept(
                new Place(rank, block, at, inner, body.get(inner).kind()), body.get(inner));
          }
        }
      }
    }
  }
}
