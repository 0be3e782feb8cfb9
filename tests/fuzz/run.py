"""Runs the fuzzers of the sanitizer build. What they learn and find stays in build/fuzz."""

import argparse
import hashlib
import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import ROOT, TARGETS

LONGEST = {"source": 3000, "schema": 600, "archive": 12000, "exported": 60000, "program": 160}
QUICKER = "malloc_context_size=2:quarantine_size_mb=32"


def write_seeds(target, folder):
    corpus = folder / target
    corpus.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        for seed in TARGETS[target]():
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    return corpus


def fuzz(corpus, options):
    target = corpus.name
    log = corpus.with_suffix(".log")
    command = [
        ROOT / "build" / "sanitize" / "fuzz",
        f"--{target}",
        corpus,
        f"-artifact_prefix={corpus}-",
        f"-max_total_time={options.seconds}",
        f"-runs={len(os.listdir(corpus)) + options.runs if options.runs else -1}",
        f"-seed={options.seed}",
        f"-max_len={LONGEST.get(target, 2000)}",
        # Far past the limits that the targets set, so passing these means ignoring those.
        "-timeout=20",
        "-malloc_limit_mb=512",
        "-close_fd_mask=3",
        "-print_funcs=0",
        # That schedule takes most of the time in a program this large.
        "-entropic=0",
        # Leaks are still found, at the exit.
        "-detect_leaks=0",
    ]
    with log.open("w") as output:
        environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "ASAN_OPTIONS": QUICKER}
        done = subprocess.run(command, stderr=output, env=environment, check=False)
    lines = log.read_text(errors="replace").splitlines()
    report = [line for line in lines if not line.startswith(("#", '"'))]
    print(f"{target}:", "\n".join(report[-1:] if done.returncode == 0 else report), flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=900, help="for each target")
    parser.add_argument("--runs", type=int, help="stop after so many inputs past the seeds")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "fuzz")
    parser.add_argument("--seed", type=int, default=0, help="0 for a new one each time")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    corpora = [write_seeds(target, options.folder) for target in options.targets]
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda path: fuzz(path, options), corpora))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
