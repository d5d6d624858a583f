package dev.kernelgen.cli.plan;

import dev.kernelgen.schedule.mscclpp.PlanFile;
import dev.kernelgen.schedule.picture.Picture;
import picocli.CommandLine.Command;

@Command(
    name = "draw",
    description = "Write an SVG picture of a plan to standard output, with any fault marked.",
    footer = "Exit code: 0 verified; 1 wrong, and still drawn; 2 malformed or not modelled.")
final class DrawCommand extends PlanFileAction {
  @Override
  boolean run(PlanFile file) {
    Picture picture = Picture.of(file.plan());
    out().print(picture.svg());
    report(picture.verdict(), finding -> where(file, finding), err(), "kernelgen: ");
    return picture.verdict().verified();
  }
}
