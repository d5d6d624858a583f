package dev.kernelgen;

import dev.kernelgen.internal.plan.EmitCommand;
import dev.kernelgen.internal.plan.OptionRanges;
import dev.kernelgen.internal.plan.VerifyCommand;
import dev.kernelgen.internal.text.Words;
import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.verify.Conditions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@link Plans}. Each method gives a new object, and means what the command line's
 * option of the same name means.
 */
public final class PlanOptions {
  private int ranks = 2;
  private int instances = 1;
  private @Nullable String channel;
  private boolean outOfPlace;
  private @Nullable String name;
  private int threadsPerBlock = EmitCommand.MAX_THREADS;
  private long minMessageSize;
  private long maxMessageSize = Plan.Settings.ANY_SIZE;
  private @Nullable Integer ranksPerNode;
  private @Nullable Integer launches;
  private String format = "text";

  private PlanOptions() {}

  /** Two ranks on one node, in place, on memory channels, for messages of any size. */
  public static PlanOptions defaults() {
    return new PlanOptions();
  }

  public PlanOptions ranks(int ranks) {
    return with(copy -> copy.ranks = ranks);
  }

  public PlanOptions instances(int instances) {
    return with(copy -> copy.instances = instances);
  }

  /** {@code memory} or {@code port}. */
  public PlanOptions channel(String type) {
    return with(copy -> copy.channel = type);
  }

  public PlanOptions outOfPlace(boolean apart) {
    return with(copy -> copy.outOfPlace = apart);
  }

  public PlanOptions name(String name) {
    return with(copy -> copy.name = name);
  }

  public PlanOptions threadsPerBlock(int threads) {
    return with(copy -> copy.threadsPerBlock = threads);
  }

  /** The size is unsigned. */
  public PlanOptions minMessageSize(long bytes) {
    return with(copy -> copy.minMessageSize = bytes);
  }

  /** The size is unsigned. */
  public PlanOptions maxMessageSize(long bytes) {
    return with(copy -> copy.maxMessageSize = bytes);
  }

  public PlanOptions ranksPerNode(int ranks) {
    return with(copy -> copy.ranksPerNode = ranks);
  }

  /** Without this, a plan must be right for any number of launches in a row. */
  public PlanOptions launches(int launches) {
    return with(copy -> copy.launches = launches);
  }

  /** {@code text} or {@code json}. */
  public PlanOptions format(String format) {
    return with(copy -> copy.format = format);
  }

  Conditions conditions() {
    return OptionRanges.conditions(launches, ranksPerNode);
  }

  VerifyCommand verification() {
    return new VerifyCommand(
        conditions(), Words.parse(VerifyCommand.Format.class, "format", format));
  }

  EmitCommand emission(String algorithm) {
    return new EmitCommand(
        algorithm,
        ranks,
        instances,
        ranksPerNode,
        channel,
        !outOfPlace,
        Plan.Settings.simple(
            name == null ? Words.lower(algorithm) : name,
            threadsPerBlock,
            minMessageSize,
            maxMessageSize));
  }

  private PlanOptions with(Consumer<PlanOptions> change) {
    PlanOptions copy = new PlanOptions();
    copy.ranks = ranks;
    copy.instances = instances;
    copy.channel = channel;
    copy.outOfPlace = outOfPlace;
    copy.name = name;
    copy.threadsPerBlock = threadsPerBlock;
    copy.minMessageSize = minMessageSize;
    copy.maxMessageSize = maxMessageSize;
    copy.ranksPerNode = ranksPerNode;
    copy.launches = launches;
    copy.format = format;
    change.accept(copy);
    return copy;
  }
}
