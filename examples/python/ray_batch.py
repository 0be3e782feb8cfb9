"""Batch inference with Ray Data: adds a model's output to each row of some Parquet files.

    python ray_batch.py model.pt rows/ scored/ --column features --workers 4

It joins the cluster that RAY_ADDRESS names or that this machine runs, and else starts a local one.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import ray
import rushlight

Batch = dict[str, npt.NDArray[Any]]


class Scorer:
    """One for each worker process, which gets the model once."""

    def __init__(self, model: rushlight.Module, column: str, threads: int) -> None:
        # Ray counts the cores that it gives a worker, but does not confine the worker to them.
        rushlight.set_thread_count(threads)
        self.model = model
        self.column = column

    def __call__(self, batch: Batch) -> Batch:
        rows = np.stack(list(batch[self.column]), dtype=np.float32)
        return batch | {"output": self.model(rows).numpy()}


def score(options: argparse.Namespace) -> None:
    # A module pickles, so the workers need no copy of the file.
    model = rushlight.load(options.model)
    ray.data.read_parquet(options.source).map_batches(
        Scorer,
        fn_constructor_args=(model, options.column, options.threads),
        batch_size=options.batch_size,
        batch_format="numpy",
        num_cpus=options.threads,
        compute=ray.data.ActorPoolStrategy(size=options.workers),
    ).write_parquet(options.destination)


def parse(words: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("source", help="Parquet files, as a path or a URL")
    parser.add_argument("destination")
    parser.add_argument("--column", default="features", help="holds the model's input")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1, help="for each worker")
    parser.add_argument("--batch-size", type=int, default=256)
    return parser.parse_args(words)


if __name__ == "__main__":
    score(parse())
