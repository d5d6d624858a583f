"""What the benchmarks share: the cost of one run of a program."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
JAR = str(ROOT / "generator/cli/target/kernelgen.jar")
HEADING = f"{'':<28}{'wall s':>10}{'CPU s':>10}{'peak MB':>10}{'output MB':>10}"


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float
    output_mb: float


def measure(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            sys.exit(f"failed: {' '.join(command)}\n{errors.read().decode()}")
        size = os.fstat(output.fileno()).st_size
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, size / 1e6)


def report(label: str, runs: list[Cost]) -> Cost:
    """Prints and gives the median of some runs."""
    cost = Cost(*(statistics.median(column) for column in zip(*runs)))
    print(f"{label:<28}" + "".join(f"{value:>10.2f}" for value in cost), flush=True)
    return cost
