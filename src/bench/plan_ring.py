#!/usr/bin/env python3
"""Times `plan emit ring-allreduce`, which verifies too, against MSCCL++'s DSL, which does not.

Exits with 1 if a target is missed: a third of the DSL's time and 1 GB at 128 ranks, and time that
grows no faster than the plan's size times its ranks.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LAUNCHER = [str(HERE.parent / "bin/kernelgen")]
PLAIN_JAVA = ["java", "-jar", str(HERE.parents[1] / "generator/cli/target/kernelgen.jar")]


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float
    output_mb: float


def measure(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            sys.exit(f"failed: {' '.join(command)}")
        size = os.fstat(output.fileno()).st_size
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, size / 1e6)


def emit(program: list[str], ranks: int, instances: int) -> list[str]:
    shape = ["--ranks", str(ranks), "--instances", str(instances)]
    return [*program, "plan", "emit", "ring-allreduce", *shape]


def report(label: str, runs: list[Cost]) -> Cost:
    cost = Cost(*(statistics.median(column) for column in zip(*runs)))
    print(f"{label:<28}" + "".join(f"{value:>10.2f}" for value in cost), flush=True)
    return cost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dsl", required=True, help="MSCCL++ v0.10.0's python/mscclpp folder")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    args = parser.parse_args()

    print(f"{'':<28}{'wall s':>10}{'CPU s':>10}{'peak MB':>10}{'plan MB':>10}")
    baseline = [sys.executable, "-B", str(HERE / "dsl_ring.py"), args.dsl, "128"]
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
