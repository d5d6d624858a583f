#!/usr/bin/env python3
"""Times `select` on 1 GB of log with a 128 MB heap, beside `grep -c` on the same file.

Exits with 1 below 100 MB a second.
"""

import random
import sys
import tempfile

from measure import HEADING, JAR, measure, report

RUNS = 3
MEGABYTES = 1000


def block_of_log() -> bytes:
    """Calls and their tuning lines, some with a launcher's colours."""
    chance = random.Random(1)
    lines = []
    for count in range(5000):
        name = chance.choice(["AllReduce", "ReduceScatter", "AllGather", "Broadcast", "Send", "Recv"])
        prefix = chance.choice(["", "[rank3]:", "\x1b[36m(worker pid=77)\x1b[0m "]) + "node7:4242:4242 [3] NCCL INFO "
        lines.append(
            f"{prefix}{name}: opCount {count:x} sendbuff 0x7f01a0000000 recvbuff 0x7f01a0000000 count 1048576"
            f" datatype {chance.randrange(12)} op {chance.randrange(5)} root 0 comm 0x55d0 [nranks=8] stream 0x56e0\n"
            f"{prefix}{name}: 2097152 Bytes -> Algo RING proto LL128 channel{{Lo..Hi}}={{0..7}}\n"
        )
    return "".join(lines).encode()


def main() -> int:
    block = block_of_log()
    with tempfile.NamedTemporaryFile() as log:
        while log.tell() < MEGABYTES * 1e6:
            log.write(block)
        log.flush()
        print(HEADING)
        grep = report("grep -c", [measure(["grep", "-c", "opCount", log.name]) for _ in range(RUNS)])
        select = ["java", "-Xmx128m", "-jar", JAR, "select", log.name]
        ours = report("kernelgen select", [measure(select) for _ in range(RUNS)])
    print(f"{MEGABYTES / ours.wall:.0f} MB a second; {ours.wall / grep.wall:.1f} times grep's time")
    return 0 if MEGABYTES / ours.wall >= 100 else 1


if __name__ == "__main__":
    sys.exit(main())
