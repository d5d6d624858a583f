package dev.kernelgen.schedule.verify;

import java.util.List;

/**
 * What the verifier found. The lists hold the first few findings of each sort.
 *
 * @param faultsLeftOut how many more faults there were
 */
public record Verdict(List<Finding> faults, long faultsLeftOut, List<Finding> warnings) {
  public Verdict {
    faults = List.copyOf(faults);
    warnings = List.copyOf(warnings);
  }

  public boolean verified() {
    return faults.isEmpty();
  }
}
