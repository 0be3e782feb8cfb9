"""Times the two examples of exported models, with their trained weights, beside PyTorch.

The first answer is timed from the start of a Python process, beside one that calls
`torch.export.load`. Warm calls are timed beside AOTInductor, which first compiles the program.
The runtimes take turns, and each figure is a median.
"""

import argparse
import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import rushlight
import torch
from compare import assert_agree, median_ms
from torch.utils._pytree import tree_map_only

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "exported"
TURNS = 5
# Each reads its arguments from a pickle of NumPy arrays.
FIRST_ANSWERS = [
    "import rushlight; rushlight.load(model)(*args)",
    "import torch; torch.set_grad_enabled(False); "
    "torch.export.load(model).module()(*torch.utils._pytree.tree_map(torch.from_numpy, args))",
]


def sentence(_model: Path) -> tuple[Any, ...]:
    """One of 128 tokens."""
    return torch.randint(1000, 30000, (1, 128)), torch.ones(1, 128, dtype=torch.int64)


def next_token(model: Path) -> tuple[Any, ...]:
    """After 64 others."""
    empty = json.loads(rushlight.load(model).extra_files()["settings.json"])["cache"]
    return torch.tensor([[1000]]), [
        torch.randn(1, heads, 64, width) for _, heads, _, width in empty
    ]


MODELS = {
    "sentence-transformers/all-MiniLM-L6-v2": ("export_embedder.py", sentence),
    "HuggingFaceTB/SmolLM2-135M": ("export_generator.py", next_token),
}


def first_answer_ms(code: str, model: Path, args: Path) -> float:
    start = time.perf_counter()
    setup = "import pickle, sys; model, args = sys.argv[1], pickle.load(open(sys.argv[2], 'rb'))"
    subprocess.run(
        [sys.executable, "-W", "ignore", "-c", f"{setup}; {code}", model, args], check=True
    )
    return (time.perf_counter() - start) * 1000


def measure(name: str, folder: Path, seconds: float) -> list[float]:
    script, make_args = MODELS[name]
    model, saved_args = folder / "model.pt2", folder / "args.pickle"
    subprocess.run([sys.executable, EXAMPLES / script, name, model], check=True)
    args = make_args(model)
    arrays = tree_map_only(torch.Tensor, torch.Tensor.numpy, args)
    saved_args.write_bytes(pickle.dumps(arrays))
    firsts = [
        [first_answer_ms(code, model, saved_args) for code in FIRST_ANSWERS] for _ in range(TURNS)
    ]

    package = torch._inductor.aoti_compile_and_package(
        torch.export.load(model),
        package_path=str(folder / "compiled.pt2"),
        inductor_configs={"freezing": True},
    )
    ours = partial(rushlight.load(model), *arrays)
    theirs = partial(torch._inductor.aoti_load_package(package), *args)
    assert_agree(tree_map_only(rushlight.Tensor, torch.utils.dlpack.from_dlpack, ours()), theirs())
    warm = [[median_ms(call, seconds) for call in (ours, theirs)] for _ in range(TURNS)]
    return [median(times) for turns in (firsts, warm) for times in zip(*turns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1, help="of each turn of warm calls")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(options.threads)
    torch.set_num_threads(options.threads)
    rushlight.set_thread_count(options.threads)
    print("| model | first answer | PyTorch | ratio | warm call | AOTInductor | ratio |")
    print("|---|---|---|---|---|---|---|")
    for name in MODELS:
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            first, loaded, warm, compiled = measure(name, Path(folder), options.seconds)
        cells = f"{first:.0f} | {loaded:.0f} | {loaded / first:.1f} | {warm:.3g} | {compiled:.3g}"
        print(f"| {name.partition('/')[2]} | {cells} | {compiled / warm:.2f} |", flush=True)


if __name__ == "__main__":
    main()
