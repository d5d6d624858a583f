"""Makes the trimmed Java runtime that the wheel carries."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

# FreeMarker loads java.beans, which is part of java.desktop, and a logger as it starts.
MODULES = "java.base,java.desktop,java.logging"
# Nothing uses java.desktop's native libraries, and they would need X11, fonts and sound.
UNUSED_FILES = "regex:/java.desktop/(lib|conf)/.*,regex:.*/(keytool|jrt-fs.jar|cacerts|public_suffix_list.dat)"


def require(program: str, search: str | None = None) -> str:
    found = shutil.which(program, path=search)
    if found is None:
        sys.exit(
            f"kernelgen: building the wheel needs a JDK (17 or later) and Maven, and there is no {program} in"
            f" {search or 'the PATH'}; install them, or install a wheel that is already built"
        )
    return found


def link(runtime: Path, license_text: Path) -> None:
    """Writes the runtime with the JDK that Maven uses too: that of JAVA_HOME, or else that of the PATH."""
    home = os.environ.get("JAVA_HOME") or Path(require("javac")).resolve().parents[1]
    jlink = require("jlink", str(Path(home, "bin")))
    trim = ["--strip-java-debug-attributes", "--no-header-files", "--no-man-pages", "--exclude-files", UNUSED_FILES]
    # The wheel is compressed already, and a compressed runtime would start more slowly.
    subprocess.run(
        [jlink, "-J-XX:TieredStopAtLevel=1", "--add-modules", MODULES, *trim, "--output", runtime], check=True
    )
    # This archive of parsed classes, which a full JDK has too, shortens every start.
    subprocess.run([runtime / "bin/java", "-Xshare:dump"], check=True, stdout=subprocess.DEVNULL)
    # attach and init copy the runtime into projects, whose repositories should not take it in.
    (runtime / ".gitignore").write_text("*\n")
    # Debian's JDK leaves the licence's text out, and every copy of the runtime must carry it.
    shutil.copyfile(license_text, runtime / "legal/LICENSE")
    (runtime / "legal/SOURCE").write_text(_source_notice(Path(home)), "utf-8")


def _source_notice(jdk: Path) -> str:
    """Says where the runtime's source code is, with the JDK's own record of its vendor and version."""
    facts = re.findall(
        r"(?m)^(?:IMPLEMENTOR|JAVA_(?:RUNTIME_)?VERSION=|SOURCE).*\n", (jdk / "release").read_text("utf-8")
    )
    return (
        "This runtime is a part of the OpenJDK build below. OpenJDK's source code is at https://github.com/openjdk,\n"
        "and the implementor publishes that of this exact version.\n\n" + "".join(facts)
    )


def platform_tag(runtime: Path) -> str:
    """The wheel's platform. On Linux it names the newest version of glibc that the runtime asks for."""
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
    binaries = [runtime / "bin/java", *runtime.rglob("*.so")]
    minors = [int(minor) for file in binaries for minor in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes())]
    # pip knows no tag older than manylinux_2_17 on every processor.
    return platform.replace("linux", f"manylinux_2_{max(17, *minors)}") if minors else platform
