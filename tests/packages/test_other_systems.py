"""The commands for Windows and WebAssembly beside PyTorch, and the build for macOS."""

import sys
from pathlib import Path

import pytest
from embedding_support import BUILD, run
from harness import ROOT

# Kernels, the C library's mathematics, and values where a pointer is narrower than an int.
COMPARISONS = "models layers recurrent quantized builtins complex exactness special replays".split()


@pytest.mark.parametrize(("wrapper", "target"), [("windows", "windows"), ("wasm", "wasm-command")])
def test_the_command_agrees_with_pytorch(wrapper, target):
    run("make", "-C", ROOT, target)
    command = Path(__file__).parent / "wrappers" / wrapper
    tests = [ROOT / "tests" / "oracle" / f"test_{name}.py" for name in COMPARISONS]
    run(sys.executable, "-m", "pytest", *tests, cwd=ROOT, env={"RUSHLIGHT_BINARY": command})


def test_macos_links_against_its_system_library_alone():
    run("make", "-C", ROOT, "macos")
    for name in "rushlight", "librushlight.dylib":
        path = BUILD / "macos" / name
        assert "ARM64" in run("llvm-objdump", "--macho", "--private-header", path)
        lines = run("llvm-objdump", "--macho", "--dylibs-used", path).splitlines()[1:]
        needs = {line.split()[0] for line in lines if "librushlight" not in line}
        assert needs == {"/usr/lib/libSystem.B.dylib"}
    exports = run("llvm-nm", "--extern-only", "--defined-only", path)
    assert "_rushlight_model_load\n" in exports
