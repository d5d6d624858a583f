"""The build back end (PEP 517) that packs the jar, a Java runtime and the Python module into a wheel.

It needs only the standard library, so a build fetches nothing but what Maven does. The setting
`jar=PATH` packs a jar that is already built, and then Maven is not needed either.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import kernelgen_runtime

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = ElementTree.parse(ROOT / "pom.xml").findtext("{*}properties/{*}revision", "").replace("-SNAPSHOT", ".dev0")
STEM = f"kernelgen-{VERSION}"

TOOL = "kernelgen/tool"
GLUE = ("src/bin/kernelgen", "src/make/kernelgen.mk", "src/cmake/Kernelgen.cmake", "templates/catalog.schema.json")
LICENSES = PROJECT["license-files"]
SOURCES = (*LICENSES, "README.md", "pom.xml", "pyproject.toml", ".mvn", "generator", "src", "templates")


class Entry(NamedTuple):
    """A file in the wheel."""

    name: str
    content: bytes
    executable: bool = False


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    given_jar = (config_settings or {}).get("jar")
    with tempfile.TemporaryDirectory() as scratch:
        runtime = Path(scratch, "runtime")
        try:
            kernelgen_runtime.link(runtime, ROOT / "licenses/OpenJDK.txt")
            jar = Path(given_jar) if given_jar else _package_jar()
            tag = f"py3-none-{kernelgen_runtime.platform_tag(runtime)}"
            entries = [
                *_tree(ROOT / "src/python/kernelgen", "kernelgen"),
                *_tree(runtime, f"{TOOL}/runtime"),
                *(_entry(ROOT / path, f"{TOOL}/{Path(path).name}") for path in GLUE),
                _entry(jar, f"{TOOL}/kernelgen.jar"),
                *_dist_info(tag),
            ]
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"kernelgen: can't build the wheel: {error}")
    name = f"{STEM}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for entry in [*entries, _record(entries)]:
            header = zipfile.ZipInfo(entry.name)
            header.external_attr = (0o100755 if entry.executable else 0o100644) << 16
            wheel.writestr(header, entry.content, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    def unless_built(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if Path(member.name).name in ("target", "__pycache__") else member

    name = f"{STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path in SOURCES:
            archive.add(ROOT / path, f"{STEM}/{path}", filter=unless_built)
        metadata = _metadata()
        header = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        header.size = len(metadata)
        archive.addfile(header, io.BytesIO(metadata))
    return name


def _package_jar() -> Path:
    maven = kernelgen_runtime.require("mvn")
    subprocess.run([maven, "-B", "-q", "-pl", "generator/cli", "-am", "-DskipTests", "package"], cwd=ROOT, check=True)
    return ROOT / "generator/cli/target/kernelgen.jar"


def _entry(file: Path, name: str) -> Entry:
    return Entry(name, file.read_bytes(), os.access(file, os.X_OK))


def _tree(directory: Path, name: str) -> Iterator[Entry]:
    for file in sorted(directory.rglob("*")):
        if file.is_file() and file.parent.name != "__pycache__":
            yield _entry(file, f"{name}/{file.relative_to(directory).as_posix()}")


def _metadata() -> bytes:
    licenses = "".join(f"License-File: {name}\n" for name in LICENSES)
    headers = (
        f"Metadata-Version: 2.4\nName: kernelgen\nVersion: {VERSION}\nSummary: {PROJECT['description']}\n"
        f"License-Expression: {PROJECT['license']}\n{licenses}"
        f"Requires-Python: {PROJECT['requires-python']}\nDescription-Content-Type: text/markdown\n\n"
    )
    return headers.encode() + (ROOT / "README.md").read_bytes()


def _dist_info(tag: str) -> Iterator[Entry]:
    directory = f"{STEM}.dist-info"
    groups = {"console_scripts": PROJECT["scripts"], **PROJECT["entry-points"]}
    entry_points = "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
        for group, points in groups.items()
    )
    wheel = f"Wheel-Version: 1.0\nGenerator: {__name__}\nRoot-Is-Purelib: false\nTag: {tag}\n"
    yield Entry(f"{directory}/METADATA", _metadata())
    yield Entry(f"{directory}/WHEEL", wheel.encode())
    yield Entry(f"{directory}/entry_points.txt", entry_points.encode())
    yield from (_entry(ROOT / name, f"{directory}/licenses/{name}") for name in LICENSES)


def _record(entries: list[Entry]) -> Entry:
    """The wheel's list of its own files, with their digests."""
    name = f"{STEM}.dist-info/RECORD"
    lines = []
    for entry in entries:
        digest = base64.urlsafe_b64encode(hashlib.sha256(entry.content).digest()).rstrip(b"=").decode()
        lines.append(f"{entry.name},sha256={digest},{len(entry.content)}\n")
    return Entry(name, "".join([*lines, f"{name},,\n"]).encode())
