package dev.kernelgen;

import dev.kernelgen.internal.plan.PlanInput;
import dev.kernelgen.schedule.internal.builtin.Algorithm;
import dev.kernelgen.schedule.internal.picture.Picture;
import dev.kernelgen.schedule.verify.Conditions;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The commands for MSCCL++ execution plans. A wrong plan is a {@link Result#finding}. A plan that
 * gets no verdict, because it is malformed or not modelled, is a {@link KernelgenException}. The
 * file {@code -} stands for standard input.
 */
public final class Plans {
  private Plans() {}

  /** The names that {@link #emit} takes. */
  public static List<String> algorithms() {
    return Stream.of(Algorithm.values()).map(Algorithm::toString).toList();
  }

  /** Gives a built-in algorithm as a plan's JSON. A plan that does not verify gives no output. */
  public static Result emit(PlanOptions options, String algorithm) {
    return options.emission(algorithm).run();
  }

  /**
   * Gives each plan's faults, or else says that it is verified and what it costs. If some files get
   * no verdict, the exception's {@link KernelgenException#partial} holds the report on the others.
   */
  public static Result verify(PlanOptions options, List<Path> files) {
    return options.verification().run(files);
  }

  /** Gives an SVG picture of a plan, with its faults marked. */
  public static Result draw(PlanOptions options, Path file) {
    Conditions conditions = options.conditions();
    PlanInput input = PlanInput.read(file);
    Picture picture = input.attempt(plan -> Picture.of(plan, conditions));
    return input.result(picture.svg(), picture.verdict());
  }
}
