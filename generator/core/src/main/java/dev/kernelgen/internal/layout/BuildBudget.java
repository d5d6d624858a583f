package dev.kernelgen.internal.layout;

import dev.kernelgen.Diagnostic;
import dev.kernelgen.internal.catalog.Packing;
import dev.kernelgen.internal.text.Diagnostics;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How many compiles a build may run at once, and how much memory they may take together.
 *
 * @param jobs how many compiles run at once
 * @param megabytes the memory that they share, if the user named an amount
 */
public record BuildBudget(int jobs, OptionalDouble megabytes) {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?([mgt])(i?)b?");

  /** With no budget, a unit may take this many times the memory of the largest kernel alone. */
  private static final double GROWTH_WITHOUT_BUDGET = 1.5;

  /** Reads an amount such as {@code 16G}, {@code 800MB} or {@code 1.5GiB}, as megabytes. */
  public static double parseMegabytes(String typed) {
    Matcher size = SIZE.matcher(Words.lower(typed.strip()));
    if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
      throw Fail.at(
          "--memory", "'" + typed + "' is no amount of memory", "write it like 16G or 800M");
    }
    int power = 2 + "mgt".indexOf(size.group(2));
    double base = size.group(3).isEmpty() ? 1000 : 1024;
    return Double.parseDouble(size.group(1)) * Math.pow(base, power) / 1e6;
  }

  /** This budget with no more jobs than can each hold a compile of some size. */
  public BuildBudget fitting(double megabytesEach) {
    double room = Math.floor(megabytes.orElse(Double.POSITIVE_INFINITY) / megabytesEach);
    return new BuildBudget((int) Math.max(1, Math.min(jobs, room)), megabytes);
  }

  /** The memory that one unit may take, where the largest kernel alone takes some amount. */
  double megabytesPerUnit(Packing packing, double largestKernel) {
    if (megabytes.isPresent()) {
      return megabytes.getAsDouble() / jobs;
    }
    return Double.isFinite(packing.maxMegabytes())
        ? packing.maxMegabytes()
        : Math.max(Packing.USUAL_MAX_MEGABYTES, GROWTH_WITHOUT_BUDGET * largestKernel);
  }

  /** Says so if a build of these arrangements on all the jobs could run out of memory. */
  public Optional<Diagnostic> check(List<Arrangement> arrangements) {
    if (megabytes.isEmpty()) {
      return Optional.empty();
    }
    if (!arrangements.stream().allMatch(one -> one.costs().knowMemory())) {
      return warning(
          "this catalog's memory use was never measured, so the budget has no effect",
          "run 'kernelgen measure'");
    }
    record Peak(String file, double megabytes) {}
    List<Peak> largest =
        arrangements.stream()
            .flatMap(
                one ->
                    one.units().stream()
                        .filter(unit -> !unit.kernels().isEmpty())
                        .map(unit -> new Peak(unit.file(), one.costs().megabytes(unit.kernels()))))
            .sorted(Comparator.comparingDouble(peak -> -peak.megabytes))
            .limit(jobs)
            .toList();
    double used = 0;
    for (int fit = 0; fit < largest.size(); fit++) {
      used += largest.get(fit).megabytes;
      if (Math.round(used) > Math.round(megabytes.getAsDouble())) {
        String need = " about " + Math.round(used) + " MB, which is over the budget";
        return fit == 0
            ? warning(
                largest.get(0).file + " alone needs" + need,
                "give the build more memory, or leave its largest kernels out")
            : warning(
                (fit + 1) + " compiles at once can need" + need,
                "run the build with at most " + Words.count(fit, "job"));
      }
    }
    return Optional.empty();
  }

  private static Optional<Diagnostic> warning(String cause, String fix) {
    return Optional.of(Diagnostics.warning("--memory", cause, fix));
  }
}
