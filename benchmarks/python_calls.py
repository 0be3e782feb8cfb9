"""Times a call of the policy MLP from Python, beside the same call from C++.

The two take turns in one process. Where the weights lie in memory changes the time by more than
Python does, so each turn loads the model anew, and a figure is the median of the turns' medians.
"""

import argparse
import ctypes
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import models
import rushlight

ROOT = Path(__file__).resolve().parent.parent
CALLS = 1000


def build_cpp_timer(folder: Path) -> Any:
    library, build = folder / "policy.so", ROOT / "build"
    command = ["g++", "-std=c++20", "-O2", "-shared", "-fPIC", f"-I{ROOT}/include"]
    command += [f"{ROOT}/benchmarks/calls/policy.cpp", "-o", str(library)]
    subprocess.run([*command, f"-L{build}", f"-Wl,-rpath,{build}", "-lrushlight"], check=True)
    timer = ctypes.CDLL(str(library)).time_policy
    timer.argtypes = [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int]
    timer.restype = ctypes.c_double
    return timer


def python_us(call: Callable[[Any], object], argument: Any) -> float:
    clock, times = time.perf_counter_ns, []
    for _ in range(CALLS):
        start = clock()
        call(argument)
        times.append(clock() - start)
    return median(times) / 1000


def one_turn(time_cpp: Any, archive: Path, tensor: Any, kept: list[object]) -> dict[str, float]:
    model, array = rushlight.load(archive), tensor.numpy()
    kept.append(model)
    return {
        "C++": time_cpp(bytes(archive), array.ctypes.data, CALLS),
        "model(array)": python_us(model, array),
        "model(array).numpy()": python_us(lambda x: model(x).numpy(), array),
        "model(torch_tensor)": python_us(model, tensor),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=101)
    count = parser.parse_args().turns
    rushlight.set_thread_count(1)
    kept: list[object] = []
    with tempfile.TemporaryDirectory() as folder:
        workload, time_cpp = models.policy_mlp(Path(folder)), build_cpp_timer(Path(folder))
        turns = [one_turn(time_cpp, workload.archive, workload.args[0], kept) for _ in range(count)]
    cpp = median(turn["C++"] for turn in turns)
    for name in turns[0]:
        us = median(turn[name] for turn in turns)
        print(f"{name:22} {us:6.2f} us  {us - cpp:+5.2f}")


if __name__ == "__main__":
    main()
