"""The baseline of plan_ring.py: a ring AllReduce in MSCCL++'s Python DSL.

Usage: dsl_ring.py PACKAGE RANKS, where PACKAGE is MSCCL++ v0.10.0's python/mscclpp folder.

It has the steps and synchronization of `plan emit ring-allreduce`, in one thread block.
"""

import importlib
import sys
import types


def main(package: str, ranks: int) -> None:
    # The DSL is pure Python, but its parent package would load the native library.
    parent = types.ModuleType("mscclpp")
    parent.__path__ = [package]
    sys.modules["mscclpp"] = parent
    channel, collectives, program, rank, kinds = (
        importlib.import_module(f"mscclpp.language.{name}")
        for name in ("channel", "collectives", "program", "rank", "internal.types")
    )
    sync = kinds.SyncType

    with program.CollectiveProgram("ring", collectives.AllReduce(ranks, 1, True), ranks) as ring:
        data = [rank.Rank(r).get_input_buffer() for r in range(ranks)]
        ahead = [channel.MemoryChannel((r + 1) % ranks, r) for r in range(ranks)]
        behind = [channel.MemoryChannel((r - 1) % ranks, r) for r in range(ranks)]
        last = 2 * ranks - 2
        for step in range(last + 1):
            for r in range(ranks):
                chunk = slice((r - step) % ranks, (r - step) % ranks + 1)
                if step > 0:
                    behind[r].wait(tb=0, data_sync=sync.after)
                if 0 < step < ranks:
                    behind[r].reduce(data[r][chunk], [data[r - 1][chunk]], tb=0)
                if ranks - 1 <= step < last:
                    ahead[r].put(data[(r + 1) % ranks][chunk], data[r][chunk], tb=0)
                if step < last:
                    ahead[r].signal(tb=0, data_sync=sync.before)
        print(ring.to_json())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
