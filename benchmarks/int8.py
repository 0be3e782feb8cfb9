"""Times int8 models beside the float32 ones that they were quantized from, both in rushlight.

The two take turns, so that a change in the machine's load falls on both alike. Each figure is the
median over the turns of `rushlight bench`'s median call.
"""

import argparse
import json
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch
from models import Encoder
from torch import Tensor, nn
from torch.ao import quantization

BINARY = Path(__file__).resolve().parent.parent / "build" / "rushlight"

# The float32 model, the int8 one, and their input.
Pair = tuple[nn.Module, nn.Module, Tensor]


def dynamic(model: nn.Module, x: Tensor) -> Pair:
    return model.eval(), quantization.quantize_dynamic(model), x


def linear(rows: int, inputs: int, outputs: int) -> Pair:
    return dynamic(nn.Sequential(nn.Linear(inputs, outputs)), torch.randn(rows, inputs))


def static_classifier(name: str) -> Pair:
    import torchvision

    model, x = torchvision.models.get_model(f"quantized_{name}"), torch.randn(1, 3, 224, 224)
    # Untrained statistics let the activations fade to subnormals, which would be timed instead.
    torch.optim.swa_utils.update_bn([torch.randn(4, 3, 224, 224)], model)
    model.eval().fuse_model()
    model.qconfig = quantization.get_default_qconfig("x86")
    observed = quantization.prepare(model)
    observed(x)
    return model, quantization.convert(observed), x


SHAPES = [(1, 256, 256), (1, 1024, 1024), (1, 4096, 4096), (16, 768, 768), (128, 768, 3072)]
PAIRS: dict[str, Callable[[], Pair]] = {
    **{"linear-{}x{}x{}".format(*shape): partial(linear, *shape) for shape in SHAPES},
    "minilm": lambda: dynamic(Encoder(), torch.randint(30522, (1, 128))),
    "resnet18": partial(static_classifier, "resnet18"),
    "mobilenet-v2": partial(static_classifier, "mobilenet_v2"),
}


def time_pair(pair: Pair, options: argparse.Namespace, folder: Path) -> list[float]:
    *models, x = pair
    torch.save((x,), folder / "args.pt")
    archives = [folder / "float32.pt", folder / "int8.pt"]
    for model, archive in zip(models, archives):
        torch.jit.trace(model, x, check_trace=False).save(archive)

    def median_ms(archive: Path) -> float:
        line = [options.binary, "bench", archive, "--args", folder / "args.pt", "--json"]
        line += ["--threads", options.threads, "--seconds", options.seconds]
        return json.loads(subprocess.check_output([str(word) for word in line]))["median_ms"]

    turns = [[median_ms(archive) for archive in archives] for _ in range(options.turns)]
    return [median(times) for times in zip(*turns)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", nargs="*", metavar="MODEL", help=f"any of {', '.join(PAIRS)}")
    add("--threads", type=int, default=1, help="default 1")
    add("--turns", type=int, default=5, help="for each form (default 5)")
    add("--seconds", type=float, default=0.3, help="of one turn (default 0.3)")
    add("--binary", type=Path, default=BINARY, help="default: build/rushlight")
    options = parser.parse_args()
    if unknown := set(options.models) - set(PAIRS):
        parser.error(f"there is no model {unknown.pop()}")
    warnings.simplefilter("ignore")
    torch.set_grad_enabled(False)
    line = "{:<22} {:>10} {:>10} {:>8}".format
    print(f"Milliseconds a call on {options.threads} thread(s). A ratio is float32's over int8's.")
    print(line("model", "float32", "int8", "ratio"))
    with tempfile.TemporaryDirectory() as folder:
        for name in options.models or PAIRS:
            torch.manual_seed(0)
            wide, narrow = time_pair(PAIRS[name](), options, Path(folder))
            print(line(name, f"{wide:.4g}", f"{narrow:.4g}", f"{wide / narrow:.2f}x"), flush=True)


if __name__ == "__main__":
    main()
