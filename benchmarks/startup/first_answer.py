"""Times a whole process that loads Silero VAD and gives one answer: rushlight's and libtorch's.

The libtorch program is built against the installed torch package, and links only its CPU library.
The two take turns, after one run each to bring their files into the page cache.
"""

import argparse
import os
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"


def build_libtorch_program() -> Path:
    torch = metadata.distribution("torch")
    root = torch.locate_file("torch")
    source = HERE / "libtorch_silero.cpp"
    program = BUILD / f"libtorch_silero-{torch.version}"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        print(f"Building {program}", flush=True)
        BUILD.mkdir(exist_ok=True)
        command = ["g++", "-std=c++20", "-O2", str(source), "-o", str(program)]
        command += [f"-I{root}/include", f"-L{root}/lib", f"-Wl,-rpath,{root}/lib"]
        subprocess.run([*command, "-ltorch_cpu", "-lc10"], check=True)
    return program


def run_once(command: list[str]) -> tuple[float, float]:
    """Milliseconds, and peak MiB. Linux counts this script's own memory as a floor for that."""
    start = time.perf_counter()
    silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    _, status, usage = os.wait4(
        os.posix_spawn(command[0], command, os.environ, file_actions=[silence]), 0
    )
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return (time.perf_counter() - start) * 1000, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21, help="of each program (default 21)")
    parser.add_argument("--binary", type=Path, default=BUILD / "rushlight")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be positive")
    if not options.binary.is_file():
        parser.error(f"there is no {options.binary}: run make")

    model = str(metadata.distribution("silero-vad").locate_file("silero_vad/data/silero_vad.jit"))
    commands = [
        [str(options.binary.resolve()), "run", model, "f32[1,512]", "16000"],
        [str(build_libtorch_program()), model],
    ]
    turns = [[run_once(command) for command in commands] for _ in range(1 + options.runs)]
    ours, theirs = ([median(each) for each in zip(*runs[1:])] for runs in zip(*turns))
    print(f"rushlight {ours[0]:8.1f} ms {ours[1]:7.1f} MiB")
    print(f"libtorch  {theirs[0]:8.1f} ms {theirs[1]:7.1f} MiB")
    print(f"ratio     {theirs[0] / ours[0]:8.1f}    {theirs[1] / ours[1]:7.1f}")


if __name__ == "__main__":
    main()
