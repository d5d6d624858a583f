#!/usr/bin/env python3
"""Times `g++ -O2` on the dispatchers of 1,000 and 10,000 kernels, and `generate` where each has its own header.

Exits with 1 if the larger dispatcher takes more than 5 times as long, or the larger `generate` more than 10 times.
It needs nvcc on the PATH, to find CUDA's headers.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import HEADING, JAR, Cost, measure, report

RUNS = 3
SIZES = (1_000, 10_000)
HEADER = "#pragma once\nstruct Params {};\ntemplate <int A, int B, int Size> void run(Params&) {}\n"
ONE_HEADER = """
extends: instantiate
vars: {prefix: k, header: k.h, round_up: size}
axes: {a: 1..COUNT, b: 1..10, size: 8..80 by 8}
kernels: {all: {a: all, b: all, size: all}}
names: {default: {file: "k{a}.cu", line: "template void run<{a}, {b}, {size}>(Params&)"}}
"""
HEADER_EACH = """
extends: instantiate
axes: {a: 1..COUNT}
kernels: {all: {a: all}}
names: {default: {header: "k{a}.h", line: "template void run<{a}>(Params&)"}}
"""


def generate(out: Path, text: str, count: int) -> Cost:
    catalog = out.with_suffix(".yaml")
    catalog.write_text(text.replace("COUNT", str(count)))
    return measure(["java", "-jar", JAR, "generate", str(out), "--catalog", str(catalog)])


def time_dispatcher(scratch: Path, kernels: int, cuda_headers: Path) -> Cost:
    out = scratch / f"one-{kernels}"
    generate(out, ONE_HEADER, kernels // 100)
    (scratch / "k.h").write_text(HEADER)
    command = ["g++", "-O2", "-x", "c++", f"-I{scratch}", f"-I{cuda_headers}", "-c", f"{out}/k_dispatch.cu"]
    return report(f"g++ -O2, {kernels} kernels", [measure([*command, "-o", f"{out}.o"]) for _ in range(RUNS)])


def time_header_each(scratch: Path, kernels: int) -> Cost:
    runs = [generate(scratch / f"each-{kernels}-{run}", HEADER_EACH, kernels) for run in range(RUNS)]
    return report(f"generate, {kernels} headers", runs)


def within(limit: float, small: Cost, large: Cost) -> bool:
    wall, cpu = large.wall / small.wall, large.cpu / small.cpu
    print(f"ten times the kernels take {wall:.1f} times as long, and {cpu:.1f} times the CPU")
    return wall <= limit


def main() -> int:
    nvcc = shutil.which("nvcc")
    if nvcc is None:
        sys.exit("nvcc is not on the PATH")
    cuda_headers = next(Path(nvcc).resolve().parents[1].rglob("cuda_runtime_api.h")).parent
    print(HEADING)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        compiles = within(5, *(time_dispatcher(scratch, kernels, cuda_headers) for kernels in SIZES))
        generates = within(10, *(time_header_each(scratch, kernels) for kernels in SIZES))
    return 0 if compiles and generates else 1


if __name__ == "__main__":
    sys.exit(main())
