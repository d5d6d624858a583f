package dev.kernelgen.internal.catalog;

import dev.kernelgen.internal.gpu.Cuda;
import dev.kernelgen.internal.gpu.Image;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;

/** Every rule of a catalog, by section. */
public record Rules(
    List<Rule<String>> tags,
    List<Rule<Exclusion>> exclude,
    List<Rule<Guard>> requires,
    List<Rule<Map<String, NamePattern>>> names,
    List<Rule<Map<String, NamePattern>>> aliases,
    List<Rule<Map<String, NamePattern>>> launchers,
    List<Rule<Map<String, List<String>>>> answers,
    List<Rule<Pick>> host,
    List<Rule<OwnTargets>> targets,
    List<Rule<Cost>> costs) {

  /**
   * Why a combination has no kernel.
   *
   * @param launchable the host accepts the call all the same
   */
  public record Exclusion(String why, boolean launchable, String fix) {}

  /**
   * When the host can pick a kernel.
   *
   * @param needs what else it takes, which no audit can know
   */
  public record Pick(int fromSm, Cuda cuda, String needs) {}

  /**
   * The architectures that a kernel's file is compiled for, in place of the build's.
   *
   * @param fit those of the kernel's {@code sms} that serve the build's GPUs
   * @param byCuda otherwise, the list under the highest toolkit version reached
   */
  public record OwnTargets(boolean fit, NavigableMap<Cuda, List<Image>> byCuda) {}

  /** The last {@code seconds} that matches, multiplied by every {@code times}. */
  public record Cost(Optional<Double> seconds, double times) {}

  public List<Rule<?>> all() {
    List<Rule<?>> all = new ArrayList<>();
    Stream.of(tags, exclude, requires, names, aliases, launchers, answers, host, targets, costs)
        .forEach(all::addAll);
    return all;
  }
}
