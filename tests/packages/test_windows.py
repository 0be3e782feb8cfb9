"""The .zip of `make windows`, under Wine. Its hosts are built with MinGW-w64's own GCC."""

import re
import shutil
import subprocess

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

FOREIGN = "模型 é Ж 🕯"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    run("make", "-C", ROOT, "windows")
    folder = tmp_path_factory.mktemp("windows")
    shutil.unpack_archive(max((BUILD / "packages").glob("*-windows-*.zip")), folder)
    (unpacked,) = folder.iterdir()
    return unpacked


@pytest.fixture(scope="module")
def wine(prefix):
    """The words that run a program which finds the library and GCC's runtimes on its path."""
    files = ["libstdc++-6.dll", "libwinpthread-1.dll"]
    compiler = "x86_64-w64-mingw32-g++-posix"
    runtimes = [run(compiler, f"-print-file-name={name}").rpartition("/")[0] for name in files]
    path = ";".join([str(prefix / "bin"), *runtimes])
    settings = [f"WINEPREFIX={BUILD}/wine", "WINEDEBUG=-all", "LC_ALL=C.UTF-8", f"WINEPATH={path}"]
    return ["env", *settings, "setarch", "--addr-no-randomize", "wine"]


def build_for_windows(source, folder, found_in):
    options = ["-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_PREFIX_PATH={found_in}"]
    options += ["-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix"]
    options += ["-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix"]
    return build_project(source, folder, *options)


def test_it_needs_only_windows_own_libraries(prefix):
    for program in "rushlight.exe", "librushlight.dll":
        needs = re.findall(r"DLL Name: (\S+)", run("llvm-objdump", "-p", prefix / "bin" / program))
        assert {name.lower() for name in needs} <= {"kernel32.dll", "msvcrt.dll", "shell32.dll"}
    assert_has_licences(prefix / "share" / "doc" / "rushlight", "mingw-w64")


@pytest.mark.parametrize("depth", [1, 24])
def test_paths_may_be_long_and_in_any_script(prefix, wine, tmp_path, depth):
    folder = tmp_path.joinpath(*[f"{FOREIGN} and more"] * depth)
    folder.mkdir(parents=True)
    model, x, y = (folder / f"{FOREIGN}{end}" for end in (".pt", " x.pt", " y.pt"))
    torch.jit.script(Twin().eval()).save(tmp_path / "twin.pt")
    (tmp_path / "twin.pt").rename(model)
    command = [*wine, prefix / "bin" / "rushlight.exe", "run", model, x]
    # The second call replaces the first one's result.
    for rows in 2, 3:
        torch.save(batch := torch.randn(rows, 4), x)
        run(*command, "-o", y)
        torch.testing.assert_close(torch.load(y), Twin().eval()(batch))
    assert set(folder.iterdir()) == {model, x, y}
    x.unlink()
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and x.name in done.stderr


def test_paths_may_have_drives_and_backslashes(prefix, wine, tmp_path):
    def spelled(path):
        return "Z:" + str(path).replace("/", "\\")

    torch.save(x := torch.randn(2, 4), tmp_path / "x.pt")
    paths = map(spelled, [Twin.saved_in(tmp_path), tmp_path / "x.pt"])
    command = [*wine, prefix / "bin" / "rushlight.exe"]
    run(*command, "convert", next(paths), "-o", spelled(tmp_path / "copy.pt"))
    torch.testing.assert_close(torch.jit.load(tmp_path / "copy.pt").eval()(x), Twin().eval()(x))
    assert "[2, 3]" in run(*command, "check", "copy.pt", next(paths), cwd=tmp_path)


def test_the_examples(prefix, wine, speech, tmp_path):
    built = build_for_windows(EXAMPLES, tmp_path / "build", prefix)
    speech.check(*wine, built / "detect_voice.exe")
    model, image, expected = classifier_case(tmp_path)
    assert_same_text(run(*wine, built / "classify.exe", model, image), expected)
    torch.jit.script(torch.nn.Linear(48, 12)).save(tmp_path / "policy.pt")
    static = run(*wine, built / "control_loop.exe", tmp_path / "policy.pt")
    assert len(static.splitlines()[0].split()) == len(["angles:"]) + 12


def test_the_cpp_headers(prefix, wine, speech, tmp_path):
    built = build_for_windows(PROGRAMS, tmp_path / "build", prefix)
    for api in "native", "torch":
        speech.check(*wine, built / "streams.exe", api)
    printed = run(*wine, built / "twin.exe", Twin.saved_in(tmp_path))
    assert_same_text(printed, (PROGRAMS / "twin.txt").read_text())


def test_a_project_for_libtorch(prefix, wine, tmp_path):
    source, libtorch = PROGRAMS / "drop_in", prefix / "lib" / "rushlight" / "libtorch"
    built = build_for_windows(source, tmp_path / "build", libtorch)
    for program in "habits", "details":
        printed = run(*wine, built / f"{program}.exe", files_in(tmp_path))
        assert_same_text(printed, (source / f"{program}.txt").read_text())


def test_a_host_with_microsofts_abi_calls_the_c_api(prefix, wine, tmp_path):
    """It has no C runtime, as there is none of Microsoft's here, and exits with its answer."""
    (tmp_path / "host.c").write_text("""
        #include <rushlight/c_api.h>
        __declspec(dllimport) void ExitProcess(unsigned);
        void start(void) {
          rushlight_model* model;
          rushlight_method* method;
          rushlight_value *argument, *result;
          int64_t answer;
          if (!rushlight_model_compile("def f(n: int): return 6 // n", NULL, &model) &&
              !rushlight_model_method(model, "f", &method) && !rushlight_new_int(0, &argument) &&
              rushlight_method_call(method, &argument, NULL, 1, &result) == RUSHLIGHT_ERROR &&
              !rushlight_new_int(2, &argument) &&
              !rushlight_method_call(method, &argument, NULL, 1, &result) &&
              !rushlight_value_int(result, &answer)) ExitProcess(40 + (unsigned)answer);
          ExitProcess(1);
        }
    """)
    flags = ["/c", "/W4", "/WX", "/GS-", "/clang:-ffreestanding", f"/I{prefix}/include"]
    run("clang", "--driver-mode=cl", *flags, "host.c", cwd=tmp_path)
    kernel = run("x86_64-w64-mingw32-gcc-posix", "-print-file-name=libkernel32.a").strip()
    options = ["/entry:start", "/subsystem:console", "/nodefaultlib", "/lldmingw"]
    run(
        "lld-link",
        *options,
        "host.obj",
        prefix / "lib" / "librushlight.dll.a",
        kernel,
        cwd=tmp_path,
    )
    assert subprocess.run([*wine, tmp_path / "host.exe"]).returncode == 43
