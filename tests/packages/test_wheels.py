"""The sdist and the manylinux wheels of scripts/build-wheels. `make test-packages` runs these.

Each wheel is installed in a Python that has nothing else, and runs on glibc 2.28.
"""

import re
import subprocess
import sys
import tarfile
import zipfile
from functools import cache
from pathlib import Path

import pytest
from embedding_support import BUILD, EXAMPLES, PROGRAMS, assert_has_licences, run
from harness import ROOT

WORK = BUILD / "wheels"
PROCESSORS = ["x86_64", "aarch64"]
# A Python, and the tag of its wheel.
PYTHONS = {"3.10": "cp310-cp310", "3.11": "cp311-cp311", "3.12": "cp312-abi3", "3.14": "cp312-abi3"}


@cache
def build_wheels(processor):
    run(ROOT / "scripts" / "build-wheels", processor)


def wheel_of(processor, tag):
    build_wheels(processor)
    return max((BUILD / "packages").glob(f"*-{tag}-manylinux_*_{processor}.whl"))


def compiler_for(processor):
    return WORK / f"compiler-{processor}" / "bin" / f"{processor}-conda-linux-gnu-g++"


class Installed:
    def __init__(self, processor, version, prefix):
        wheel = wheel_of(processor, PYTHONS[version])
        system = Path(run(compiler_for(processor), "-print-sysroot").strip())
        if processor == "x86_64":
            platform = "linux-64"
            loader = system / "lib64" / "ld-linux-x86-64.so.2"
            self.launcher = [loader, "--inhibit-cache", "--library-path"]
            self.launcher.append(f"{system}/lib64:{prefix}/lib")
        else:
            platform = "linux-aarch64"
            self.launcher = ["qemu-aarch64", "-L", system, "-E", f"LD_LIBRARY_PATH={prefix}/lib"]
        options = ["--yes", "--no-pyc", "--platform", platform, "--channel", "conda-forge"]
        packages = [f"python={version}", "pip", "libstdcxx"]
        run("micromamba", "create", *options, "--prefix", prefix, *packages)
        self.python = [*self.launcher, prefix / "bin" / "python", "-I"]
        self.command = [*self.launcher, prefix / "bin" / "rushlight"]
        run(*self.python, "-m", "pip", "install", "--no-compile", wheel)


@pytest.fixture(scope="module", params=PROCESSORS)
def processor(request):
    return request.param


@pytest.fixture(scope="module", params=PYTHONS)
def installed(processor, request, tmp_path_factory):
    return Installed(processor, request.param, tmp_path_factory.mktemp("python") / "prefix")


@pytest.mark.parametrize("tag", sorted(set(PYTHONS.values())))
def test_what_a_wheel_needs_and_holds(processor, tag, tmp_path):
    wheel = wheel_of(processor, tag)
    verdict = " ".join(run(WORK / "tools" / "bin" / "auditwheel", "show", wheel).split())
    assert int(re.search(r'platform tag: "manylinux_2_(\d+)_', verdict)[1]) <= 28
    zipfile.ZipFile(wheel).extractall(tmp_path)
    (module,), (command,) = tmp_path.rglob("*.so*"), tmp_path.glob("*.data/scripts/*")
    for program in module, command:
        assert "PATH)" not in run("readelf", "--dynamic", program)
    (licences,) = tmp_path.glob("*.dist-info/licenses")
    assert_has_licences(licences, "Wenzel Jakob", "Thibaut Goetghebuer-Planchon")


def test_it_keeps_to_the_stable_abi(processor):
    wheel = wheel_of(processor, "cp312-abi3")
    assert "rushlight/_native.abi3.so" in zipfile.ZipFile(wheel).namelist()
    run(WORK / "tools" / "bin" / "abi3audit", "--strict", wheel)


def test_the_sdist_has_the_licence_and_nothing_built():
    build_wheels("x86_64")
    with tarfile.open(max((BUILD / "packages").glob("rushlight-*[0-9].tar.gz"))) as sdist:
        top = {name.split("/")[1] for name in sdist.getnames()}
    assert "LICENSE" in top and not top & {"build", ".git"}


def test_pip_builds_the_sdist_where_the_system_has_no_library(speech, tmp_path):
    build_wheels("x86_64")
    sdist = max((BUILD / "packages").glob("rushlight-*[0-9].tar.gz"))
    run(WORK / "python-3.12" / "bin" / "python", "-m", "venv", tmp_path / "venv")
    scripts, compiler = tmp_path / "venv" / "bin", str(compiler_for("x86_64"))
    env = {"CXX": compiler, "CC": compiler.replace("g++", "gcc"), "SKBUILD_BUILD_DIR": "build"}
    env["CMAKE_ARGS"] = "-DCMAKE_IGNORE_PREFIX_PATH=/usr;/usr/local;/"
    # This compiler is newer than the system's C++ runtime.
    env["LDFLAGS"] = "-static-libstdc++"
    run(scripts / "pip", "install", sdist, env=env)
    speech.check(scripts / "python", "-I", EXAMPLES / "python" / "detect_voice.py")
    speech.check_command(scripts / "rushlight")


def test_it_runs_an_archive(installed, speech):
    code = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'))"
    assert run(*installed.python, "-c", code) == "glibc 2.28\n"
    speech.check(*installed.python, EXAMPLES / "python" / "detect_voice.py")
    speech.check_command(*installed.command)


def test_the_codecs_that_it_builds_agree_with_pil(tmp_path):
    zipfile.ZipFile(wheel_of("x86_64", "cp312-abi3")).extractall(tmp_path)
    (command,) = tmp_path.glob("*.data/scripts/rushlight")
    command.chmod(0o755)
    tests = ROOT / "tests" / "oracle" / "test_media.py"
    run(sys.executable, "-m", "pytest", tests, cwd=ROOT, env={"RUSHLIGHT_BINARY": command})


@pytest.fixture(scope="module")
def library(processor, tmp_path_factory):
    """An operator library. Like any, it needs librushlight by name, and the shared libstdc++."""
    folder = tmp_path_factory.mktemp("library")
    wheel = zipfile.ZipFile(wheel_of(processor, "cp312-abi3"))
    module = wheel.extract("rushlight/_native.abi3.so", folder)
    headers = ["include", "include/rushlight/libtorch", "build/libtorch/include"]
    options = ["-shared", "-fPIC", *(f"-I{WORK}/source/{each}" for each in headers)]
    source, library = PROGRAMS / "drop_in" / "operators.cpp", folder / "liboperators.so"
    run(compiler_for(processor), *options, source, module, "-o", library)
    Path(module).unlink()
    needs = run("readelf", "--dynamic", library)
    assert "[librushlight.so." in needs and "[libstdc++.so." in needs
    return library


# The first error is thrown in the library. The second is rushlight's, and passes through it.
CALLS = """
import torch
def threads(): return torch.ops.sample.threads()
def inside(): return torch.ops.sample.power(torch.ones(99), -1)
def through(): return torch.ops.sample.first(torch.ones(()))
"""
ERRORS = {"inside": "the exponent is -1", "through": "sample::first"}


def test_an_operator_library_binds_to_the_command(installed, library, tmp_path):
    (tmp_path / "calls.py").write_text(CALLS)
    call = [
        *installed.command,
        "run",
        tmp_path / "calls.py",
        "--library",
        library,
        "--threads",
        "3",
    ]
    assert run(*call, "--method", "threads") == "3\n"
    for method, words in ERRORS.items():
        done = subprocess.run([*call, "--method", method], capture_output=True, text=True)
        assert done.returncode == 1 and words in done.stderr, done.stderr


def test_an_operator_library_binds_to_the_module(installed, library):
    code = f"""
import rushlight
rushlight.load_library("{library}")
rushlight.set_thread_count(3)
calls = rushlight.compile({CALLS!r})
assert calls.threads() == 3
for method, words in {ERRORS}.items():
    try:
        getattr(calls, method)()
    except rushlight.Error as error:
        print(words in str(error))
"""
    assert run(*installed.python, "-c", code) == "True\nTrue\n"


def test_the_tensors_methods_and_numpys_values(installed):
    code = """
import sys, rushlight
same = rushlight.compile("from typing import Any\\ndef same(x: Any): return x").same
assert same([1, 2]) == [1, 2] and "numpy" not in sys.modules
import numpy
x = same(numpy.arange(6, dtype=numpy.float32)).view(2, 3)
print(x.T.shape, x.max(dim=1).indices.tolist(), x.neg().numpy().min(), repr(same(numpy.int8(3))))
"""
    assert run(*installed.python, "-c", code) == "(3, 2) [2, 2] -5.0 3\n"
