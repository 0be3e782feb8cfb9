"""Times the first call of a warm model at each new batch size, over its later calls there."""

import argparse
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import rushlight
import torch
from models import MODELS

BATCHES = (2, 8, 3)
LOADS = 3
WARM_CALLS = 5


def seconds(model: Callable[..., Any], args: Sequence[Any]) -> float:
    start = time.perf_counter()
    model(*args)
    return time.perf_counter() - start


def ratios(archive: Path, args: Sequence[torch.Tensor]) -> list[float]:
    model = rushlight.load(archive)
    for _ in range(WARM_CALLS):
        model(*args)
    found = []
    for batch in BATCHES:
        larger = [torch.cat([tensor] * batch).numpy() for tensor in args]
        first = seconds(model, larger)
        found.append(first / median(seconds(model, larger) for _ in range(WARM_CALLS)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    batched = ["policy-mlp", "resnet18", "mobilenet-v3", "minilm"]
    parser.add_argument("names", nargs="*", metavar="MODEL", default=batched)
    options = parser.parse_args()
    if unknown := set(options.names) - set(MODELS):
        parser.error(f"there is no model {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore")
    rushlight.set_thread_count(1)
    print("| model |", *(f"batch {batch} |" for batch in BATCHES))
    print("|---" * (1 + len(BATCHES)) + "|")
    for name in options.names:
        with tempfile.TemporaryDirectory() as scratch:
            workload = MODELS[name](Path(scratch))
            loads = [ratios(workload.archive, workload.args) for _ in range(LOADS)]
        print(f"| {name} |", *(f"{median(column):.2f} |" for column in zip(*loads)))


if __name__ == "__main__":
    main()
