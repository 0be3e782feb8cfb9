"""Shows whether loading and compiling grow in step with their input.

Each kind of program or file is made at a large size and at ten times that. Growth near 10 is
linear, and near 100 quadratic. The time is the processor's, from start to exit.
"""

import argparse
import os
import subprocess
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

BINARY = Path(__file__).resolve().parent.parent / "build" / "rushlight"
HEADER = "import torch\nfrom enum import Enum\nfrom typing import List, NamedTuple, Optional\n"
MOST_GROWTH = 25


def each(line: str, count: int, between: str = "\n") -> str:
    return between.join(line.replace("#", str(i)).replace("$", str(i + 1)) for i in range(count))


def forward(body: str, before: str = "") -> str:
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"{HEADER}{before}\ndef forward(x):\n    n = x.size(0)\n{lines}    return x\n"


SOURCES: dict[str, Callable[[int], str]] = {
    "elementwise chain": lambda n: forward(each("x = (x * 0.5 + #).tanh()", n)),
    "products": lambda n: forward(each("x = (x @ x.t()).softmax(-1) @ x", n)),
    "writes through views": lambda n: forward(each("x[# % 2].add_(x[$ % 2] * 0.0)", n)),
    "live variables": lambda n: forward(each("a# = x + #", n) + "\n" + each("x = x + a#", n)),
    "branches": lambda n: forward(each("a# = x\nif n > #:\n    x = a# + 1", n)),
    "early returns": lambda n: forward(each("if n > # + 9:\n    return x + #", n // 4)),
    "assertions": lambda n: forward(each("assert n != -$, 'message #'\nx = x + 1", n)),
    "loops": lambda n: forward(each("for i# in range(n):\n    x = x + i#", n)),
    "one long loop": lambda n: forward("for i in range(n):\n" + each("    x = x + (n + #)", n)),
    "loop with exits": lambda n: forward(
        "for i in range(n):\n" + each("    if n > # + 9:\n        continue", n // 4)
    ),
    "refinements": lambda n: forward(
        each("a#: Optional[int] = n if n > 0 else None\nassert a# is not None\nx = x + a#", n)
    ),
    "list display": lambda n: forward(f"x = torch.stack([{each('x + #', n, ', ')}])"),
    "appends": lambda n: forward("a = [x]\n" + each("a.append(a[#] + 1)", n) + "\nx = a[-1]"),
    "tuple": lambda n: forward(f"a = {each('x', n, ', ')}, 0\n" + each("x = x + a[#]", n)),
    "dict": lambda n: forward(
        "a = {" + each("'k#': n", n, ", ") + "}\n" + each("x = x + a['k#']", n)
    ),
    "functions": lambda n: forward(each("x = f#(x)", n), each("def f#(x):\n    return x + #", n)),
    "classes": lambda n: forward(
        each("x = C#(x).x", n), each("class C#:\n    def __init__(self, x):\n        self.x = x", n)
    ),
    "attributes": lambda n: forward(
        "c = C(x)\n" + each("x = x + c.a#", n),
        "class C:\n    def __init__(self, x):\n" + each("        self.a# = x", n),
    ),
    "enum members": lambda n: forward(
        each("x = x + E.m#.value", n), "class E(Enum):\n" + each("    m# = #", n)
    ),
    "arguments": lambda n: forward(
        f"x = f({each('x', n, ', ')})", f"def f({each('a#', n, ', ')}):\n    return a0"
    ),
    "gradient tape": lambda n: forward(
        "x = x.requires_grad_()\n" + each("x = x.sin() + x.sum()", n) + "\nx.sum().backward()"
    ),
}


class Shelf(nn.Module):
    def __init__(self, count: int) -> None:
        super().__init__()
        self.tensors = [torch.ones(1) for _ in range(count)]
        self.words = {f"word{i}": i for i in range(10 * count)}

    def forward(self, x: Tensor) -> Tensor:
        return x + self.tensors[-1] + self.words["word0"]


def layers(count: int) -> nn.Module:
    return nn.Sequential(*(nn.Linear(2, 2) for _ in range(count)))


def with_buffers(count: int) -> nn.Module:
    model = nn.Identity()
    for i in range(count):
        model.register_buffer(f"buffer{i}", torch.ones(1))
    return model


ARCHIVES: dict[str, Callable[[int], torch.jit.ScriptModule]] = {
    "traced layers": lambda n: torch.jit.trace(layers(n // 10), torch.ones(2), check_trace=False),
    "scripted layers": lambda n: torch.jit.script(layers(n // 10)),
    "buffers": lambda n: torch.jit.script(with_buffers(n)),
    "tensors and words": lambda n: torch.jit.script(Shelf(n)),
}


def write(name: str, size: int, folder: Path) -> Path:
    if name in SOURCES:
        (folder / "model.py").write_text(SOURCES[name](size))
        return folder / "model.py"
    ARCHIVES[name](size).save(str(folder / "model.pt"))
    with zipfile.ZipFile(folder / "model.pt", "a") as archive:
        for i in range(size):
            archive.writestr(f"model/extra/note{i}", "")
    return folder / "model.pt"


def cost(*words: str | Path) -> tuple[float, float]:
    """The seconds and the peak MiB of one command, which must succeed."""
    # A child's peak starts from its parent's, so a small program stands between.
    line = ["/usr/bin/time", "-f", "%M", BINARY, *words]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        assert child.stderr is not None
        report = child.stderr.read().decode()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(report[:500])
    return usage.ru_utime + usage.ru_stime, int(report.split()[-1]) / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=[*SOURCES, *ARCHIVES])
    parser.add_argument("--size", type=int, default=2000, help="the smaller count of statements")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    worst = 0.0
    print(f"{'':22}{'':9}{'seconds':>17}{'growth':>8}{'MiB':>13}")
    for name in options.kinds:
        costs: dict[str, list[tuple[float, float]]] = {"run": [], "convert": []}
        with tempfile.TemporaryDirectory() as folder:
            for size in (options.size, 10 * options.size):
                model = write(name, size, Path(folder))
                costs["run"].append(cost("run", model, "f32[2,2]", "--threads", "1"))
                costs["convert"].append(cost("convert", model, "-o", Path(folder, "saved.pt")))
        for command, ((before, small), (after, large)) in costs.items():
            worst = max(worst, after / before)
            print(
                f"{name:22}{command:9}{before:8.3f} {after:8.3f}{after / before:8.1f}"
                f"{small:7.0f}{large:6.0f}",
                flush=True,
            )
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    raise SystemExit(main())
