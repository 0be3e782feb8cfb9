"""Compiles every kernel of the CUDA tests with NVIDIA's own compiler, where that is installed."""

import ctypes
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import ROOT

pytestmark = pytest.mark.any_build

# `make test` runs build/cuda_tests with this as its cache folder, which then holds their sources.
CACHE = ROOT / "build" / "cuda-cache" / "rushlight" / "kernels"


@pytest.fixture(scope="module")
def nvrtc():
    for release in (13, 12):
        try:
            return ctypes.CDLL(f"libnvrtc.so.{release}")
        except OSError:
            pass
    pytest.skip("NVRTC is not installed")


@pytest.fixture(scope="module")
def kernels():
    """The options and the source in each entry of the cache."""
    entries = [path.read_bytes().partition(b"\0")[0] for path in CACHE.glob("*")]
    if not entries:
        pytest.skip("build/cuda_tests has not been run")
    keys = [entry.partition(b"\n") for entry in entries]
    return [(re.findall(rb"--\S+", target), source) for target, _, source in keys]


def compile_to_ptx(nvrtc, options, source):
    program = ctypes.c_void_p()
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"k.cu", 0, None, None) == 0

    def fetch(what):
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, text)
        return text.value.decode()

    status = nvrtc.nvrtcCompileProgram(
        program, len(options), (ctypes.c_char_p * len(options))(*options)
    )
    assert status == 0, fetch("ProgramLog")
    ptx = fetch("PTX")
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return ptx


def test_the_tests_reach_every_kernel_file(kernels):
    files = Path(ROOT, "src/backends/cuda/kernels").glob("*.cuh")
    entry = re.compile(rb"rushlight_\w+")
    written = {name for path in files for name in entry.findall(path.read_bytes())}
    assert {name for _, source in kernels for name in entry.findall(source)} == written


@pytest.mark.parametrize("architecture", [80, 90])
def test_every_kernel_compiles(nvrtc, kernels, architecture):
    def check(kernel):
        options, source = kernel
        ptx = compile_to_ptx(nvrtc, [*options, b"--gpu-architecture=sm_%d" % architecture], source)
        if b"kLanes = 4" in source:
            assert re.search(r"ld\.global\S*\.v[24]", ptx), "its loads are not vectors"
        # Only the math library's slow paths may need a stack.
        if not re.search(rb"= (sin|cos|tan)f?\(", source):
            assert ".local" not in ptx, f"it spills its arguments:\n{source[-3000:].decode()}"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(check, kernels))
