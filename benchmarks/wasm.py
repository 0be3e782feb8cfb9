"""Times models in the npm package under Node, beside the native command on one thread, and gives
the package's download size.

The two take turns. A figure is the least of the turns' median calls. Node's includes copying the
arguments in and the result out.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
import warnings
from pathlib import Path
from typing import Any

import brotli
import torch
from compare import BINARY
from models import MODELS, Workload

TURNS = 5
PACKAGE = BINARY.parent / "packages" / "npm"
TIMER = Path(__file__).parent / "calls" / "time_in_node.mjs"


def report_of(*command: object) -> dict[str, Any]:
    done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE)
    return dict(json.loads(done.stdout))


def to_json(tensor: torch.Tensor) -> dict[str, object]:
    dtype = str(tensor.dtype).removeprefix("torch.")
    return {"dtype": dtype, "shape": tensor.shape, "numbers": tensor.flatten().tolist()}


def compare(workload: Workload, folder: Path, options: argparse.Namespace) -> list[float]:
    """Milliseconds: a native call, a call in Node, and Node's time to its first answer."""
    torch.save(workload.args, folder / "args.pt")
    (folder / "args.json").write_text(json.dumps(workload.args, default=to_json))
    native = [options.binary, "bench", workload.archive, "--args", folder / "args.pt", "--json"]
    native += ["--threads", 1, "--seconds", options.seconds]
    node = [options.node, TIMER, PACKAGE / "index.js", workload.archive, folder / "args.json"]
    expected = torch.jit.load(workload.archive)(*workload.args).detach().flatten()
    turns = []
    for _ in range(TURNS):
        report = report_of(*node, options.seconds)
        actual = torch.tensor(report["result"], dtype=expected.dtype)
        torch.testing.assert_close(actual, expected, rtol=1e-3, atol=1e-3)
        turns.append((report_of(*native)["median_ms"], report["median_ms"], report["first_ms"]))
    return [min(times) for times in zip(*turns)]


def print_sizes() -> None:
    print("| files | bytes | gzip -9 | brotli -11 |\n|---|---|---|---|")
    for pattern in ("*.wasm", "*.js"):
        files = [path.read_bytes() for path in PACKAGE.glob(pattern)]
        forms = (bytes, gzip.compress, brotli.compress)
        sizes = [sum(len(form(file)) for file in files) for form in forms]
        print(f"| `{pattern}` |" + "".join(f" {size:,} |" for size in sizes), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MODEL", help=f"of {', '.join(MODELS)}")
    parser.add_argument("--binary", type=Path, default=BINARY, help="the native command")
    parser.add_argument("--node", default="node")
    parser.add_argument("--seconds", type=float, default=1, help="of each turn")
    options = parser.parse_args()
    if unknown := set(options.names) - set(MODELS):
        parser.error(f"there is no model {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore")
    print("| model | native, ms | Node, ms | ratio | Node's first answer, ms |")
    print("|---|---|---|---|---|")
    for name in options.names or ["silero-vad", "mobilenet-v3"]:
        with tempfile.TemporaryDirectory() as scratch:
            torch.manual_seed(0)
            native, node, first = compare(MODELS[name](Path(scratch)), Path(scratch), options)
        print(f"| {name} | {native:.3g} | {node:.3g} | {node / native:.1f} | {first:.0f} |")
    print()
    print_sizes()


if __name__ == "__main__":
    main()
