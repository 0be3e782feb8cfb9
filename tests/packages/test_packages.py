"""Each way to get rushlight runs Silero VAD outside the checkout. `make test-packages` runs these.

Those that use git take the last commit.
"""

import re
import shutil
import sys
import venv

import pytest
import torch
from drop_in_support import files_in
from embedding_support import (
    BUILD,
    EXAMPLES,
    PROGRAMS,
    Twin,
    assert_has_licences,
    assert_same_text,
    build_project,
    classifier_case,
    run,
)
from harness import ROOT

SCRIPT = EXAMPLES / "python" / "detect_voice.py"


def bare_environment(folder):
    venv.create(folder, with_pip=True)
    return folder / "bin"


def check_python_package(scripts, speech):
    speech.check(scripts / "python", "-I", SCRIPT)
    speech.check_command(scripts / "rushlight")
    listing = run(scripts / "pip", "show", "--files", "rushlight")
    assert "rushlight/_native.pyi" in listing and "rushlight/py.typed" in listing
    (licences,) = scripts.parent.glob("lib/*/site-packages/rushlight-*.dist-info/licenses")
    assert_has_licences(licences, "Wenzel Jakob")
    assert "torch" not in run(scripts / "pip", "list").lower().split()


def test_pip_from_git_and_the_wheel_that_it_builds(speech, tmp_path):
    # pip keeps the wheel that it builds from a commit, which spares a second build.
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    env = {"PIP_CACHE_DIR": tmp_path / "cache", "PIP_NO_CACHE_DIR": ""}
    # With the folder, batches and compiler of the checkout's build, it finds its objects in ccache.
    settings = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M))
    env["SKBUILD_BUILD_DIR"] = "build"
    env["SKBUILD_CMAKE_DEFINE"] = f"CMAKE_UNITY_BUILD={settings['CMAKE_UNITY_BUILD']}"
    env["CXX"] = settings["CMAKE_CXX_COMPILER"]
    first = bare_environment(tmp_path / "first")
    run(first / "pip", "install", f"git+{ROOT.as_uri()}@{commit}", cwd=tmp_path, env=env)
    check_python_package(first, speech)

    (wheel,) = (tmp_path / "cache").rglob("rushlight-*.whl")
    second = bare_environment(tmp_path / "second")
    run(second / "pip", "install", wheel, cwd=tmp_path)
    check_python_package(second, speech)


@pytest.mark.parametrize("kind", ["deb", "tar.gz"])
def test_a_package_serves_find_package(speech, tmp_path, kind):
    (package,) = (BUILD / "packages").glob("*.deb" if kind == "deb" else "*-linux-*.tar.gz")
    if kind == "deb":
        assert "libc6" in run("dpkg-deb", "--field", package, "Depends")
        run("dpkg-deb", "--extract", package, tmp_path / "root")
    else:
        shutil.unpack_archive(package, tmp_path / "root")
    (prefix,) = (tmp_path / "root").iterdir()
    speech.check_command(prefix / "bin" / "rushlight")
    assert_has_licences(prefix / "share" / "doc" / "rushlight")
    project = tmp_path / "project"
    shutil.copytree(EXAMPLES / "voice", project)
    (project / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.21)
        project(listener LANGUAGES C)
        find_package(rushlight 0.1 REQUIRED)
        add_executable(on_shared detect_voice.c)
        target_link_libraries(on_shared PRIVATE rushlight::rushlight)
        add_executable(on_static detect_voice.c)
        target_link_libraries(on_static PRIVATE rushlight::static)
    """)
    built = build_project(project, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    speech.check(built / "on_shared")
    speech.check(built / "on_static")


def test_fetch_content(speech, tmp_path):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    shutil.copy(PROGRAMS / "streams.cpp", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(listener LANGUAGES CXX)
        include(FetchContent)
        FetchContent_Declare(rushlight GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {commit})
        FetchContent_MakeAvailable(rushlight)
        add_executable(streams streams.cpp)
        target_link_libraries(streams PRIVATE rushlight::torch)
    """)
    built = build_project(tmp_path, tmp_path / "build", "-DCMAKE_UNITY_BUILD=ON")
    speech.check(built / "streams", "native")


def against_libtorch(source, folder, *more):
    root, program = torch.__path__[0], folder / source.stem
    includes = [f"-I{root}/include", f"-I{root}/include/torch/csrc/api/include"]
    libraries = [f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-ltorch_cpu", "-lc10"]
    run("g++", "-std=c++20", source, *more, "-o", program, *includes, *libraries)
    return program


def test_libtorch_prints_what_the_twin_expects(tmp_path):
    printed = run(against_libtorch(PROGRAMS / "twin.cpp", tmp_path), Twin.saved_in(tmp_path))
    assert_same_text(printed, (PROGRAMS / "twin.txt").read_text())


@pytest.mark.parametrize("names", ["habits", "details", "extensions operators"])
def test_libtorch_prints_what_the_drop_in_expects(tmp_path, names):
    source, *more = (PROGRAMS / "drop_in" / f"{name}.cpp" for name in names.split())
    printed = run(against_libtorch(source, tmp_path, *more), files_in(tmp_path))
    assert_same_text(printed, source.with_suffix(".txt").read_text())


def test_the_libtorch_example_builds_against_libtorch(tmp_path):
    model, image, expected = classifier_case(tmp_path)
    program = against_libtorch(EXAMPLES / "libtorch" / "classify.cpp", tmp_path)
    assert_same_text(run(program, model, image), expected)


def test_aarch64_under_qemu(speech, tmp_path):
    folder = BUILD / "aarch64"
    run(ROOT / "scripts" / "fetch-arm-libraries", folder / "libraries")
    options = [
        f"--toolchain={ROOT}/cmake/aarch64.cmake",
        f"-DCMAKE_PREFIX_PATH={folder}/libraries/usr",
    ]
    run("cmake", "--preset", "release", "-S", ROOT, "-B", folder, *options)
    run(
        "cmake",
        "--build",
        folder,
        "--target",
        "rushlight",
        "rushlight_shared",
        "unit_tests",
        "--parallel",
        2,
    )
    qemu = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
    assert "N_NEON" in run("aarch64-linux-gnu-nm", "--demangle", folder / "rushlight")
    # qemu 7.2 fails an assertion of its own when a forked child starts a thread.
    run(*qemu, folder / "unit_tests", "--gtest_filter=-ThreadPool.WorksInAForkedChild")
    speech.check_command(*qemu, folder / "rushlight")

    command = tmp_path / "rushlight"
    command.write_text(f'#!/bin/sh\nexec {" ".join(qemu)} {folder}/rushlight "$@"\n')
    command.chmod(0o755)
    kernels = ["models", "convolution_and_pooling", "recurrent", "layers", "quantized"]
    tests = [ROOT / "tests" / "oracle" / f"test_{name}.py" for name in kernels]
    run(sys.executable, "-m", "pytest", *tests, cwd=ROOT, env={"RUSHLIGHT_BINARY": command})
