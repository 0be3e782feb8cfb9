"""A project for libtorch, built against the folder in its layout, and its library of operators."""

import json
import subprocess
import sys

import pytest
import torch
from drop_in_support import files_in
from embedding_support import BUILD, PROGRAMS, assert_same_text, build_project, run

pytestmark = pytest.mark.any_build
SOURCE = PROGRAMS / "drop_in"
COMMAND = BUILD / "rushlight"


@pytest.fixture(scope="module")
def libtorch(prefix):
    return next(prefix.rglob("librushlight.so")).parent / "rushlight" / "libtorch"


@pytest.fixture(scope="module")
def built(libtorch, tmp_path_factory):
    return build_project(
        SOURCE, tmp_path_factory.mktemp("built"), f"-DCMAKE_PREFIX_PATH={libtorch}"
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return files_in(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="module")
def library(built):
    return built / "liboperators.so"


def failure_of(*words) -> str:
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return done.stderr


def in_python(code: str, *arguments) -> str:
    script = f"import sys{code}"
    return run(sys.executable, "-c", script, *arguments, env={"PYTHONPATH": BUILD / "python"})


@pytest.mark.parametrize("program", ["habits", "details", "extensions"])
def test_it_prints_what_it_does_with_libtorch(built, files, program):
    assert_same_text(run(built / program, files), (SOURCE / f"{program}.txt").read_text())


def test_guards_and_kernels_on_two_gpus(built):
    printed = run(built / "extensions", "gpus", env={"LD_LIBRARY_PATH": BUILD / "cuda-stand-in"})
    assert printed.split() == ["cuda:1", "cuda:1", "cuda:0", "cuda:0", "1", "cuda:0", "cuda"]


def test_python_reads_the_tensors_that_it_saves(built, files):
    run(built / "details", files)
    saved = dict(torch.jit.load(files / "left.pt").named_parameters())
    assert list(saved) == ["0", "1", "2"]
    assert saved["0"].tolist() == [[0, 3], [1, 4], [2, 5]] and saved["0"].stride() == (1, 3)
    assert saved["1"].data_ptr() == saved["0"].data_ptr() + 3 * 4
    assert saved["2"].dtype == torch.int16 and saved["2"].tolist() == [7, 8]


def test_each_command_takes_a_library(library, files, tmp_path):
    model = [files / "extended.pt", "--library", library]
    assert "sample::power" in failure_of(COMMAND, "run", model[0], "f32[3]")
    torch.save(torch.tensor([1.0, 2.0]), tmp_path / "x.pt")
    run(COMMAND, "run", *model, tmp_path / "x.pt", "-o", tmp_path / "y.pt")
    assert torch.load(tmp_path / "y.pt").tolist() == [3, 12]
    assert json.loads(run(COMMAND, "bench", *model, "f32[99]", "--seconds", 0.01, "--json"))
    assert "sample::" in run(COMMAND, "inspect", model[0])
    assert "sample::" not in run(COMMAND, "inspect", *model)
    assert "[5, 2]" in run(COMMAND, "check", *model, "f32[5,2]", "--device", "cuda")
    run(COMMAND, "convert", *model, "-o", tmp_path / "copy.pt")
    run(COMMAND, "run", tmp_path / "copy.pt", *model[1:], "f32[3]")


def test_the_library_shares_the_commands_threads_and_errors(library, tmp_path):
    source = tmp_path / "calls.py"
    source.write_text(
        "import torch\n"
        "def threads():\n    return torch.ops.sample.threads()\n"
        "def power(x, n: int):\n    return torch.ops.sample.power(x, n)\n"
        "def misuse(x):\n    return torch.ops.sample.first(x)\n"
    )
    call = [COMMAND, "run", source, "--library", library, "--method"]
    assert run(*call, "threads", "--threads", 5) == "5\n"
    assert "the exponent is -1" in failure_of(*call, "power", "f32[99]", -1, "--threads", 3)
    # This one is thrown in the command, and passes through the library.
    assert "sample::first" in failure_of(*call, "misuse", "f32[]")


def test_python_loads_it(library, files):
    code = """
import numpy, rushlight
rushlight.load_library(sys.argv[1])
rushlight.load_library(sys.argv[1])
x = rushlight.from_dlpack(numpy.array([1, 2], numpy.float32)).requires_grad_()
print(rushlight.gradients(rushlight.load(sys.argv[2])(x), x)[0].numpy().tolist())
rushlight.set_thread_count(5)
with rushlight.no_grad():
    print([rushlight.call_operator(f"sample::{name}") for name in ("threads", "keeps_history")])
print("librushlight" in open("/proc/self/maps").read())
"""
    printed = in_python(code, library, files / "extended.pt")
    assert printed.splitlines() == ["[6.0, 12.0]", "[5, False]", "False"]


def test_only_the_copy_that_it_would_bind_to_loads_it(libtorch, library):
    code = """
import ctypes
first = ctypes.CDLL(sys.argv[2])
import rushlight
try:
    rushlight.load_library(sys.argv[1])
except rushlight.Error as error:
    print(error)
print(first.rushlight_load_library(sys.argv[1].encode()), first.rushlight_load_library(None) != 0)
"""
    refusal, statuses = in_python(code, library, libtorch / "lib" / "libtorch.so").splitlines()
    assert "another copy of rushlight" in refusal and statuses == "0 True"


def test_what_cannot_be_loaded_is_refused_by_name(library, files, tmp_path):
    def refusal(*libraries):
        options = [word for each in libraries for word in ("--library", each)]
        return failure_of(COMMAND, "inspect", files / "extended.pt", *options)

    theirs, copy, cut = tmp_path / "theirs.so", tmp_path / "copy.so", tmp_path / "cut.so"
    needs = ["-Wl,--no-as-needed", f"-L{torch.__path__[0]}/lib", "-lc10"]
    run("cc", "-shared", "-xc", "/dev/null", "-o", theirs, *needs)
    copy.write_bytes(library.read_bytes())
    cut.write_bytes(library.read_bytes()[:5000])
    assert "PyTorch's own libtorch (libc10.so). Rebuild it" in refusal(theirs)
    assert "there is already an operator sample::power" in refusal(library, copy)
    assert "not a shared library" in refusal(files / "extended.pt")
    assert "cannot load" in refusal(cut) and "No such file" in refusal(tmp_path / "absent.so")
