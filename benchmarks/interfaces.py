"""Times short calls through each interface: beside libtorch, or from Python beside PyTorch.

The tensors have 64 elements and the model two small layers, so this measures the way in and out.
The programs take turns on one thread, and a figure is the least time.
"""

import argparse
import functools
import os
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import rushlight
import torch

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
Times = dict[str, float]

# Each row as rushlight has it, and as PyTorch does.
PYTHON_ROWS = {
    "view": ("call('aten::view', x, [8, 8])", "x.view([8, 8])"),
    "narrow": ("call('aten::narrow', x, 1, 2, 8)", "x.narrow(1, 2, 8)"),
    "add": ("call('aten::add', x, y)", "x.add(y)"),
    "add_": ("call('aten::add_', y, x)", "y.add_(x)"),
    "cat": ("call('aten::cat', [x, y], 1)", "torch.cat([x, y], 1)"),
    "x[rows]": ("call('aten::index', x, [rows])", "x[rows]"),
    "from an array": ("rushlight.from_dlpack(array)", "torch.from_numpy(array)"),
    "x.to(float64)": ("x.to(float64)",) * 2,
    **{name: (name, name) for name in ("x.numpy()", "x.tolist()", "x.shape", "x.dtype")},
    **{name: (name, name) for name in ("x.clone()", "x.detach()", "x.to('cpu')", "one.item()")},
    "forward": ("model(x)",) * 2,
    "forward of a torch.Tensor": ("model(theirs)",) * 2,
    "load": ("rushlight.load(path)", "torch.jit.load(path)"),
    "save": ("model.save(saved); os.remove(saved)",) * 2,
    "model.to(cpu)": ("model.to('cpu')",) * 2,
    "model.to(float64), and back": ("model.to(float64).to(float32)",) * 2,
}


def built(name: str, source: str, flags: list[str], inputs: list[Path]) -> str:
    """A program in build/, made again if any of its inputs is newer."""
    program, folder = BUILD / name, ROOT / "benchmarks" / "calls"
    newest = max(path.stat().st_mtime for path in [folder / source, folder / "timing.h", *inputs])
    if not program.exists() or program.stat().st_mtime < newest:
        print(f"Building {program}", flush=True)
        command = ["g++", "-std=c++20", "-O2", str(folder / source), "-o", str(program)]
        subprocess.run([*command, *flags], check=True)
    return str(program)


def commands(archive: str) -> dict[str, list[str]]:
    root, include = Path(torch.__file__).parent, ROOT / "include"
    theirs = [
        f"-I{root}/include",
        f"-L{root}/lib",
        f"-Wl,-rpath,{root}/lib",
        "-ltorch_cpu",
        "-lc10",
    ]
    ours = [f"-I{include}", f"-I{include}/rushlight/libtorch"]
    ours += [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lrushlight"]
    headers = list(include.rglob("*.h"))
    native = built("native_calls", "native_calls.cpp", ours, headers)
    libtorch = built(f"libtorch_calls-{torch.__version__}", "script_calls.cpp", theirs, [])
    return {
        "libtorch": [libtorch, archive],
        "<torch/script.h>": [built("script_calls", "script_calls.cpp", ours, headers), archive],
        "C++": [native, archive],
        "C": [native, archive, "C"],
    }


def program_times(command: list[str]) -> Times:
    lines = subprocess.check_output(command, text=True).splitlines()
    return {name: float(ns) for name, ns in (line.split("\t") for line in lines)}


def python_names(archive: str, wrap: Callable[[Any], Any], load: Any, dtypes: Any) -> Any:
    x = torch.randn(4, 16)
    tensors = dict(x=x, y=x, one=x.sum(), rows=torch.arange(2))
    return (
        {name: wrap(tensor).clone() for name, tensor in tensors.items()}
        | dict(rushlight=rushlight, torch=torch, call=rushlight.call_operator, theirs=x)
        | dict(path=archive, saved=f"{archive}.new", os=os)
        | dict(model=load(archive), array=numpy.zeros((1, 48), numpy.float32))
        | dict(float32=dtypes.float32, float64=dtypes.float64)
    )


def python_times(side: int, names: dict[str, Any]) -> Times:
    times = {}
    for name, statements in PYTHON_ROWS.items():
        timer = timeit.Timer(statements[side], globals=names)
        count = 1 + int(1e-4 / min(timer.repeat(4, 1)))
        times[name] = min(timer.repeat(20, count)) / count * 1e9
    return times


def least_times(runners: dict[str, Callable[[], Times]], turns: int) -> dict[str, Times]:
    least: dict[str, Times] = {side: {} for side in runners}
    for _ in range(turns):
        for side, run in runners.items():
            for name, ns in run().items():
                least[side][name] = min(ns, least[side].get(name, ns))
    return least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5)
    turns = parser.parse_args().turns
    torch.set_num_threads(1)
    rushlight.set_thread_count(1)
    layers = torch.nn.Linear(16, 16), torch.nn.ReLU(), torch.nn.Linear(16, 4)
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        archive = f"{folder}/tiny.pt"
        torch.jit.script(torch.nn.Sequential(*layers).eval()).save(archive)
        ours = python_names(archive, rushlight.from_dlpack, rushlight.load, rushlight.DType)
        theirs = python_names(archive, torch.clone, torch.jit.load, torch)
        runners: dict[str, Callable[[], Times]] = {
            side: functools.partial(program_times, command)
            for side, command in commands(archive).items()
        }
        runners["Python"] = functools.partial(python_times, 0, ours)
        runners["PyTorch"] = functools.partial(python_times, 1, theirs)
        least = least_times(runners, turns)
    for side in ("<torch/script.h>", "C++", "C", "Python"):
        peer = "PyTorch" if side == "Python" else "libtorch"
        print(f"\n{side:28} {'ns':>9} {peer:>9}  ratio")
        for name, ns in least[side].items():
            print(f"{name:28} {ns:9.0f} {least[peer][name]:9.0f} {ns / least[peer][name]:6.2f}")


if __name__ == "__main__":
    main()
