"""Where NVIDIA's libraries are found. Only the driver is emulated here."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import torch
from embedding_support import BUILD, run
from torch import nn

pytestmark = pytest.mark.any_build
SITE = Path(sysconfig.get_path("purelib"))
needs_pip_libraries = pytest.mark.skipif(
    not list(SITE.glob("nvidia/cudnn/lib/libcudnn.so.9")), reason="pip has installed no cuDNN"
)
DOUBLE = "def forward(x):\n    return x * 2"


@pytest.fixture
def bare(stand_in):
    """An environment in which the dynamic linker's path has the driver alone."""
    folder = stand_in.folder / "driver"
    folder.mkdir()
    driver = BUILD / "cuda-stand-in" / "libcuda.so.1"
    # A copy, which the other libraries' names do not lead to.
    (folder / driver.name).write_bytes(driver.read_bytes())
    return stand_in.env | {"LD_LIBRARY_PATH": str(folder), "XDG_CACHE_HOME": str(folder)}


def without_the_system(env, *words):
    """The command's error, and the NVIDIA libraries that it loaded, with no cache of the linker."""
    linker = re.search(r"/\S+/ld-linux\S+", Path("/proc/self/maps").read_text())[0]
    line = [linker, "--inhibit-cache", BUILD / "rushlight", "run", *words, "--device", "cuda"]
    done = subprocess.run(line, env=env | {"LD_DEBUG": "files"}, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr[-2000:]
    loaded = re.findall(r"calling init: (\S+/lib(?:cudnn|nvrtc|cublas)\S+)", done.stderr)
    return done.stderr[done.stderr.index("error: ") :], {Path(each).resolve() for each in loaded}


@needs_pip_libraries
def test_a_kernel_compiles_with_only_pips_packages(stand_in, bare, events):
    words = stand_in.save(DOUBLE), "f32[3]"
    error, loaded = without_the_system(bare | {"VIRTUAL_ENV": sys.prefix}, *words)
    # The emulated GPU cannot run real machine code.
    assert "cubin" in events() and "cannot load a kernel" in error
    assert loaded and all(SITE.resolve() in path.parents for path in loaded)


@needs_pip_libraries
def test_cudnn_loads_whole_from_pips_folder(stand_in, bare):
    folder = SITE.resolve() / "nvidia/cudnn/lib"
    for part in folder.iterdir():
        if part.name != "libcudnn.so.9":
            Path(bare["LD_LIBRARY_PATH"], part.name).write_text("of another version")
    words = stand_in.save(nn.Conv2d(16, 32, 3)), "f32[1,16,34,34]"
    error, loaded = without_the_system(bare | {"RUSHLIGHT_SITE_PACKAGES": str(SITE)}, *words)
    # The real cuDNN answers that it has no GPU.
    assert "cuDNN cannot start" in error
    assert set(folder.glob("libcudnn*")) <= loaded
    assert all(SITE.resolve() in path.parents for path in loaded)


def install(site, package, file):
    """A copy of the stand-in, as one of pip's libraries."""
    path = site / "nvidia" / package / "lib" / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((BUILD / "cuda-stand-in" / "libcuda.so.1").read_bytes())
    return path


@pytest.mark.parametrize(
    "capability, preloads, expected", [(90, False, 0), (90, True, 1), (70, False, 1)]
)
def test_python_takes_a_loaded_copy_or_the_newest_for_its_gpu(
    stand_in, bare, capability, preloads, expected
):
    site = stand_in.folder / "site [1]"
    files = install(site, "cu13", "libnvrtc.so.13"), install(site, "cuda_nvrtc", "libnvrtc.so.12")
    Path(bare["LD_LIBRARY_PATH"], files[1].name).symlink_to(files[1])
    code = f"""
import ctypes, numpy, rushlight
if {preloads}:
    ctypes.CDLL("libnvrtc.so.12")
try:
    rushlight.compile({DOUBLE!r}, device="cuda")(numpy.ones(3, "float32"))
except rushlight.Error as error:
    assert "does not compile for compute capability 7.0" in str(error), error
print(open("/proc/self/maps").read())
"""
    env = bare | {"PYTHONPATH": f"{site}:{BUILD / 'python'}"}
    maps = run(sys.executable, "-c", code, env=env | {"CUDA_STAND_IN_CAPABILITY": capability})
    assert set(re.findall(r"/.*libnvrtc.*", maps)) == {str(files[expected])}


def test_the_stub_is_named(stand_in):
    stand_in.env["CUDA_STAND_IN_IS_STUB"] = "1"
    stand_in.fails(DOUBLE, torch.ones(3), device="cuda", words=["libcuda.so.1", "stub"])
