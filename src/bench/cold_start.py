#!/usr/bin/env python3
"""Times the main job, from a cold JVM to its 19 files, beside a bare picocli and FreeMarker jar.

Exits with 1 if it takes more than twice the bare jar's time, or more than 200 MB.
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import HEADING, JAR, ROOT, measure, report

RUNS = 21


def pack_bare_jar(scratch: Path) -> str:
    """Packs Bare.java with the same picocli and FreeMarker that kernelgen.jar has."""
    subprocess.run(["javac", "-cp", JAR, "-d", str(scratch), str(ROOT / "src/bench/Bare.java")], check=True)
    jar = scratch / "bare.jar"
    with zipfile.ZipFile(JAR) as whole, zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as bare:
        bare.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMain-Class: Bare\nMulti-Release: true\n")
        bare.write(scratch / "Bare.class", "Bare.class")
        for name in whole.namelist():
            if "picocli/" in name or "freemarker/" in name:
                bare.writestr(name, whole.read(name))
    return str(jar)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        bare_jar = pack_bare_jar(Path(scratch))
        rounds = [
            (
                measure(["java", "-jar", bare_jar, f"{scratch}/bare{run}"]),
                measure(["java", "-jar", JAR, "generate", f"{scratch}/jar{run}"]),
                measure([str(ROOT / "src/bin/kernelgen"), "generate", f"{scratch}/launcher{run}"]),
            )
            for run in range(RUNS)
        ]
    print(HEADING)
    labels = ("bare jar", "java -jar kernelgen.jar", "the launcher")
    bare, jar, launcher = (report(label, list(runs)) for label, runs in zip(labels, zip(*rounds)))
    print(f"against the bare jar: {jar.wall / bare.wall:.2f}; through the launcher: {launcher.wall / bare.wall:.2f}")
    return 0 if jar.wall <= 2 * bare.wall and jar.peak_mb <= 200 else 1


if __name__ == "__main__":
    sys.exit(main())
