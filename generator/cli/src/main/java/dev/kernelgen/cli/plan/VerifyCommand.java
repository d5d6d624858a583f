package dev.kernelgen.cli.plan;

import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.mscclpp.PlanFile;
import dev.kernelgen.schedule.verify.Verdict;
import dev.kernelgen.schedule.verify.Verifier;
import picocli.CommandLine.Command;

@Command(
    name = "verify",
    description =
        "Prove a plan free of deadlocks and races, within the executor's limits, and right.",
    footer = "Exit code: 0 verified; 1 wrong; 2 malformed or not modelled.")
final class VerifyCommand extends PlanFileAction {
  @Override
  boolean run(PlanFile file) {
    Verdict verdict = Verifier.verify(file.plan());
    report(verdict, finding -> where(file, finding), out(), "");
    if (verdict.verified()) {
      Schedule schedule = file.plan().schedule();
      out()
          .println(
              subject()
                  + ": verified: "
                  + schedule.collective()
                  + ", "
                  + schedule.ranks().size()
                  + " ranks, "
                  + schedule.operations()
                  + " operations");
    }
    return verdict.verified();
  }
}
