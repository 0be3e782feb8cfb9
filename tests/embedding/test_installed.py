"""The installed libraries, from programs that are built against them."""

import ctypes
import re
import shutil
import sys

import pytest
import torch
from embedding_support import (
    BUILD,
    EXAMPLES,
    PROGRAMS,
    Twin,
    assert_same_text,
    build_project,
    classifier_case,
    run,
)
from torch import nn

pytestmark = pytest.mark.any_build


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    return build_project(
        EXAMPLES, tmp_path_factory.mktemp("examples"), f"-DCMAKE_PREFIX_PATH={prefix}"
    )


@pytest.fixture(scope="module")
def programs(prefix, tmp_path_factory):
    return build_project(
        PROGRAMS, tmp_path_factory.mktemp("programs"), f"-DCMAKE_PREFIX_PATH={prefix}"
    )


def library_in(prefix):
    return next(prefix.rglob("librushlight.so"))


def test_the_recordings_tell_streams_and_states_apart(speech):
    low, high = (torch.tensor(chances) for chances in speech.expected.values())
    assert (low - high).abs().max() > 0.1
    assert low.max() - low.min() > 0.1


def test_two_streams_through_c(examples, speech):
    speech.check(examples / "detect_voice")


@pytest.mark.parametrize("api", ["native", "torch"])
def test_two_streams_through_cpp(programs, speech, api):
    speech.check(programs / "streams", api)


def test_two_streams_through_python(speech):
    script = EXAMPLES / "python" / "detect_voice.py"
    speech.check(sys.executable, script, env={"PYTHONPATH": BUILD / "python"})


def test_the_installed_command(prefix, speech):
    speech.check_command(prefix / "bin" / "rushlight")


def test_the_control_loop(examples, tmp_path):
    policy = nn.Sequential(nn.Linear(48, 64), nn.ELU(), nn.Linear(64, 12)).requires_grad_(False)
    torch.jit.script(policy).save(tmp_path / "policy.pt")
    body = torch.tensor([0, 0, 0, 0, 0, 0, 0, 0, -1, 0.5, 0, 0])
    angles, speeds, action = torch.zeros(3, 12)
    for _ in range(200):
        action = policy(torch.cat([body, angles, speeds, action]))
        speeds = speeds + 0.02 * (20 * (action - angles) - 4 * speeds)
        angles = angles + 0.02 * speeds
    printed = run(examples / "control_loop", tmp_path / "policy.pt").splitlines()[0]
    assert_same_text(printed, "angles: " + " ".join(f"{angle:.5f}" for angle in angles))


def test_the_libtorch_example(examples, tmp_path):
    model, image, expected = classifier_case(tmp_path)
    assert_same_text(run(examples / "classify", model, image), expected)


def test_the_twin_prints_what_libtorch_does(programs, tmp_path):
    printed = run(programs / "twin", Twin.saved_in(tmp_path))
    assert_same_text(printed, (PROGRAMS / "twin.txt").read_text())


def libtorch_in(prefix):
    return library_in(prefix).parent / "rushlight" / "libtorch"


@pytest.mark.skipif(not shutil.which("clang++"), reason="needs Clang")
def test_libtorchs_flags_serve_clang(prefix, tmp_path):
    root, program = libtorch_in(prefix), tmp_path / "classify"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{root}/include"]
    flags += [f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-ltorch", "-ltorch_cpu", "-lc10"]
    run("clang++", EXAMPLES / "libtorch" / "classify.cpp", "-o", program, *flags)
    model, image, expected = classifier_case(tmp_path)
    assert_same_text(run(program, model, image), expected)


def test_the_prefix_alone_does_not_stand_in_for_libtorch(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(search NONE)\n"
        f"find_package(Torch QUIET PATHS {prefix} NO_DEFAULT_PATH)\n"
        "message(STATUS ${Torch_DIR})\n"
    )
    assert "Torch_DIR-NOTFOUND" in run("cmake", "-S", tmp_path, "-B", tmp_path / "build")
    assert not (prefix / "include" / "torch").exists()
    assert not list(library_in(prefix).parent.glob("libtorch*"))


@pytest.mark.parametrize("part", ["functions", "methods"])
def test_the_generated_headers_are_current(part):
    header = f"include/rushlight/libtorch/torch/rushlight/generated/{part}.h"
    is_current = run(BUILD / "torch_operators", part) == (EXAMPLES.parent / header).read_text()
    assert is_current, f"run: build/torch_operators {part} > {header}"


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_pkg_config(prefix, speech, tmp_path, linking):
    library = library_in(prefix)
    how = ["--static"] if linking == "static" else []
    env = {"PKG_CONFIG_PATH": library.parent / "pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", *how, "rushlight", env=env).split()
    if linking == "static":
        flags[flags.index("-lrushlight")] = "-l:librushlight.a"
    source, program = EXAMPLES / "voice" / "detect_voice.c", tmp_path / "detect_voice"
    run(
        "cc", "-std=c99", "-pedantic", "-Wall", "-Werror", source, "-o", program, *flags, "-pthread"
    )
    speech.check(program, env={"LD_LIBRARY_PATH": library.parent if linking == "shared" else ""})


def test_the_library_exports_its_api_and_nothing_else(prefix):
    table = run("nm", "-D", "--defined-only", "--demangle", library_in(prefix))
    names = [line.split(maxsplit=2)[2] for line in table.splitlines()]
    ours = re.compile(
        r"rushlight_\w+$|((typeinfo|typeinfo name|vtable) for )?rushlight::(?!detail)"
    )
    assert [name for name in names if not ours.match(name)] == []
    header = (prefix / "include" / "rushlight" / "c_api.h").read_text()
    declared = set(re.findall(r"\b(rushlight_\w+)\(", header))
    assert declared == {name for name in names if name.startswith("rushlight_")}


def test_the_headers_need_only_the_standard_library(prefix):
    for header in (prefix / "include").rglob("*.h"):
        for name in re.findall(r'#include [<"](.+)[>"]', header.read_text()):
            if f"#if __has_include(<{name}>)" in header.read_text():
                continue
            is_standard = "/" not in name and (not name.endswith(".h") or name.startswith("std"))
            assert is_standard or name.startswith(("rushlight/", "torch/")), (header, name)


def test_copies_live_in_one_process_with_each_other_and_with_libtorch(prefix, programs, tmp_path):
    def mark_of(library):
        """Through an operator that only this copy knows."""
        callback = ctypes.CFUNCTYPE(ctypes.c_char_p, *[ctypes.c_void_p] * 4)

        @callback
        def answer(context, arguments, count, result):
            library.rushlight_new_int(ctypes.c_int64(context), ctypes.c_void_p(result))

        handle, number = ctypes.c_void_p(), ctypes.c_int64()
        mark = ctypes.c_void_p(library._handle)
        assert library.rushlight_register_operator(b"copy::mark() -> int", answer, mark) == 0
        none = ctypes.c_size_t(0)
        assert (
            library.rushlight_call_operator(b"copy::mark", None, None, none, ctypes.byref(handle))
            == 0
        )
        assert library.rushlight_value_int(handle, ctypes.byref(number)) == 0
        return number.value

    def load_copy(source, name):
        return ctypes.CDLL(shutil.copy(source, tmp_path / name), ctypes.RTLD_GLOBAL)

    libraries = [load_copy(library_in(prefix), name) for name in ("a.so", "b.so")]
    assert [mark_of(library) for library in libraries] == [x._handle for x in libraries]
    plug_ins = [load_copy(programs / "libplug_in.so", name) for name in ("c.so", "d.so")]
    for plug_in, count in zip(plug_ins, (5, 7)):
        plug_in.plug_in_threads(count)
    assert [plug_in.plug_in_threads(0) for plug_in in plug_ins] == [5, 7]
    assert torch.jit.load(Twin.saved_in(tmp_path)).eval()(torch.ones(1, 4)).shape == (1, 3)


def test_the_command_holds_its_cpp_runtime(prefix):
    """It starts sooner so, and a manylinux wheel could not ask for a recent one."""
    needs = run("readelf", "--dynamic", prefix / "bin" / "rushlight")
    assert "libc.so" in needs and "libstdc++" not in needs and "libgcc" not in needs
