#!/usr/bin/env python3
"""Times `plan emit ring-allreduce`, which verifies too, against MSCCL++'s DSL, which does not.

Exits with 1 if a target is missed: a third of the DSL's time and 1 GB at 128 ranks, and time that
grows no faster than the plan's size times its ranks.
"""

import argparse
import sys

from measure import HEADING, JAR, ROOT, measure, report

LAUNCHER = [str(ROOT / "src/bin/kernelgen")]
PLAIN_JAVA = ["java", "-jar", JAR]


def emit(program: list[str], ranks: int, instances: int) -> list[str]:
    shape = ["--ranks", str(ranks), "--instances", str(instances)]
    return [*program, "plan", "emit", "ring-allreduce", *shape]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dsl", required=True, help="MSCCL++ v0.10.0's python/mscclpp folder")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    args = parser.parse_args()

    print(HEADING)
    baseline = [sys.executable, "-B", str(ROOT / "src/bench/dsl_ring.py"), args.dsl, "128"]
    commands = (baseline, emit(LAUNCHER, 128, 1), emit(PLAIN_JAVA, 128, 1))
    rounds = [[measure(command) for command in commands] for _ in range(args.runs)]
    labels = ("DSL, 128 ranks", "kernelgen, 128 ranks", "java -jar, 128 ranks")
    dsl, ours, plain = (report(label, list(runs)) for label, runs in zip(labels, zip(*rounds)))

    growth = []
    for ranks, instances in ((256, 1), (512, 1), (128, 4)):
        runs = [measure(emit(LAUNCHER, ranks, instances)) for _ in range(args.runs)]
        cost = report(f"kernelgen, {ranks} ranks x {instances}", runs)
        allowed = cost.output_mb / ours.output_mb * ranks / 128
        growth.append(cost.cpu / ours.cpu / allowed)

    for name, cost in (("kernelgen", ours), ("java -jar", plain)):
        print(f"{name} over DSL: wall {cost.wall / dsl.wall:.2f}, CPU {cost.cpu / dsl.cpu:.2f}")
    print("CPU growth over that of size x ranks:", ", ".join(f"{ratio:.2f}" for ratio in growth))
    return 0 if ours.wall <= dsl.wall / 3 and ours.peak_mb < 1000 and max(growth) <= 1 else 1


if __name__ == "__main__":
    sys.exit(main())
