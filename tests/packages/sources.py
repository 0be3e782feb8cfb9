"""Local copies of the pinned releases, for the builds that these tests make."""

import hashlib
import re
import subprocess
import tempfile
import urllib.request
from functools import cache
from pathlib import Path

from embedding_support import run
from harness import ROOT

RELEASES = ROOT / "cmake" / "dependencies" / "releases.cmake"
PINS = re.findall(r"^pin_release\((\S+)\s+(\S+)\s+(\S+)\s+(\w+)\)", RELEASES.read_text(), re.M)
DEBIAN_NAMES = {
    "deflate": "libdeflate",
    "eigen": "eigen3",
    "fast_float": "fast-float",
    "fmt": "fmtlib",
    "jpeg": "libjpeg-turbo",
    "json": "nlohmann-json3",
    "png": "libpng1.6",
    "utf8": "utfcpp",
}


@cache
def apt_options(folder):
    """They give apt the source packages of three Debians, from the system's own mirror."""
    wanted = ["--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    mirror = run("apt-get", "indextargets", *wanted).split()[0]
    (folder / "lists" / "partial").mkdir(parents=True)
    lines = [f"deb-src {mirror} {suite} main\n" for suite in ("bookworm", "trixie", "sid")]
    (folder / "sources.list").write_text("".join(lines))
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": folder / "lists",
        "Dir::Cache": folder,
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    run("apt-get", *options, "update")
    return options


def from_debian(package, version, scratch):
    """Debian's archive of that version, or else the newest that the mirror has."""
    options = apt_options(scratch / "apt")
    records = run("apt-cache", *options, "showsrc", "--only-source", package)
    newest_first = reversed(re.findall(r"^Version: (\S+)", records, re.M))
    for each in sorted(newest_first, key=lambda each: version not in each):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        download = ["source", "--download-only", "--only-source", f"{package}={each}"]
        if subprocess.run(["apt-get", *options, *download], cwd=folder).returncode == 0:
            return next(path for path in folder.glob("*.orig.tar.*") if path.suffix != ".asc")
    raise RuntimeError(f"Neither upstream nor Debian gave {package}. Set RUSHLIGHT_SOURCES.")


def gather_sources(folder):
    """From upstream, or from Debian where the network does not reach that far."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        for library, archive, url, sha256 in PINS:
            unpacked = archive.partition(".tar.")[0]
            if (folder / archive).exists() or (folder / unpacked).exists():
                continue
            try:
                with urllib.request.urlopen(url, timeout=30) as response:
                    (scratch / archive).write_bytes(response.read())
                (scratch / archive).rename(folder / archive)
                continue
            except OSError:
                version = unpacked.rpartition("-")[2]
                copy = from_debian(DEBIAN_NAMES.get(library, library), version, scratch)
            if hashlib.sha256(copy.read_bytes()).hexdigest() == sha256:
                copy.rename(folder / archive)
            else:
                # Packed anew by Debian, or another version. Unpacked, it stands in for the release.
                (scratch / unpacked).mkdir()
                run("tar", "-xf", copy, "--strip-components=1", "-C", scratch / unpacked)
                (scratch / unpacked).rename(folder / unpacked)
    return folder
