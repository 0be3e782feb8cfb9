"""Times a whole process that loads Silero VAD and gives one answer: rushlight's and libtorch's.

The libtorch program is built against the installed torch package, and links only its CPU library.
The two take turns, after one run each to bring their files into the page cache.
"""

import argparse
import subprocess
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


def elapsed_ms(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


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
    turns = [[elapsed_ms(command) for command in commands] for _ in range(1 + options.runs)]
    ours, theirs = (median(times[1:]) for times in zip(*turns))
    print(f"rushlight {ours:8.1f} ms")
    print(f"libtorch  {theirs:8.1f} ms, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
