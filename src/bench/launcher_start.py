#!/usr/bin/env python3
"""Times repeated runs through the launcher beside an earlier release's, taking turns.

Usage: launcher_start.py EARLIER_LAUNCHER. Exits with 1 if a job takes more than 0.8 of the earlier one's time.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from measure import HEADING, ROOT, measure, report

RUNS = 15
LAUNCHER = str(ROOT / "src/bin/kernelgen")
JOBS = {
    "19 files": [],
    "a subset": ["--catalog=device", "--nccl=2.30.7", "--layout=packed", "--arch=90", "--preset=training"],
    "own catalog": [f"--catalog={ROOT}/src/starter/catalog.yaml"],
}


def make_archive(cache: Path) -> None:
    """Runs the launcher once with an empty cache, and waits for the archive that it makes."""
    os.environ["XDG_CACHE_HOME"] = str(cache)
    measure([LAUNCHER, "--version"])
    deadline = time.monotonic() + 600
    while not any(cache.rglob("checksum")):
        if time.monotonic() > deadline:
            sys.exit("the launcher made no archive")
        time.sleep(0.1)


def compare(job: str, earlier: str, scratch: Path) -> float:
    rounds = [
        [
            measure(["sh", launcher, "generate", str(scratch / f"{job} {side}"), *JOBS[job]])
            for side, launcher in enumerate((earlier, LAUNCHER))
        ]
        for _ in range(RUNS)
    ]
    before, now = (report(f"{job}, {side}", list(runs)) for side, runs in zip(("earlier", "now"), zip(*rounds)))
    print(f"time {now.wall / before.wall:.2f}, CPU {now.cpu / before.cpu:.2f}")
    return now.wall / before.wall


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        make_archive(Path(scratch))
        print(HEADING)
        ratios = [compare(job, sys.argv[1], Path(scratch)) for job in JOBS]
    return 0 if max(ratios) <= 0.8 else 1


if __name__ == "__main__":
    sys.exit(main())
