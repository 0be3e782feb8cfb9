"""Times each model as a program from torch.export, in both forms, beside its TorchScript archive.

All three run in `rushlight bench`, in turns. A figure is the least of the turns' median calls.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import torch
from compare import BINARY
from models import MODELS, Workload
from torch.fx.experimental.proxy_tensor import make_fx

TURNS = 5


def exported_forms(workload: Workload, folder: Path) -> list[Path]:
    """As exported, and decomposed to core ATen. Nothing if the model does not export."""
    if workload.module is None:
        return []
    module = workload.module.requires_grad_(False)
    # Export keeps a backward pass only once it has been traced into operators.
    if not workload.fits_onnx:
        trace = make_fx(module, tracing_mode="symbolic", _allow_non_fake_inputs=True)
        module = trace(*workload.args)
    program = torch.export.export(module, workload.args)
    paths = [folder / "exported.pt2", folder / "core.pt2"]
    torch.export.save(program, paths[0])
    torch.export.save(program.run_decompositions(), paths[1])
    return paths


def compare(models: list[Path], args: Path, options: argparse.Namespace) -> list[float]:
    """Milliseconds for each, once it has given the answer of the first."""

    def median_ms(model: Path) -> float:
        command = [BINARY, "bench", model, "--args", args, "--json", "-o", f"{model}.result.pt"]
        command += ["--threads", str(options.threads), "--seconds", str(options.seconds)]
        done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE)
        return float(json.loads(done.stdout)["median_ms"])

    turns = [[median_ms(model) for model in models] for _ in range(TURNS)]
    first, *others = (torch.load(f"{model}.result.pt") for model in models)
    for other in others:
        torch.testing.assert_close(other, first, rtol=1e-3, atol=1e-3)
    return [min(times) for times in zip(*turns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MODEL", help=f"of {', '.join(MODELS)}")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=0.3, help="of each turn")
    options = parser.parse_args()
    if unknown := set(options.names) - set(MODELS):
        parser.error(f"there is no model {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore")
    print("| model | TorchScript | as exported | ratio | decomposed | ratio |")
    print("|---|---|---|---|---|---|")
    for name in options.names or MODELS:
        with tempfile.TemporaryDirectory() as scratch:
            torch.manual_seed(0)
            workload = MODELS[name](Path(scratch))
            forms = exported_forms(workload, Path(scratch))
            if not forms:
                print(f"  ({name} comes only as an archive)", file=sys.stderr)
                continue
            torch.save(workload.args, args := Path(scratch) / "args.pt")
            script, *times = compare([workload.archive, *forms], args, options)
        cells = "".join(f" {each:.3g} | {each / script:.2f} |" for each in times)
        print(f"| {name} | {script:.3g} |{cells}", flush=True)


if __name__ == "__main__":
    main()
