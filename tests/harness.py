"""Runs the rushlight command and compares it with PyTorch.

Tests reach it through the `rushlight` fixture:

    def test_scaling(rushlight):
        def scale(x: Tensor, by: float):
            return x * by

        rushlight.check(scale, torch.randn(2, 3), 0.5, meta=True)
        rushlight.fails(scale, torch.randn(2, 3), "half", words=["by", "float"])

A model is a Python function or module (which is scripted), a scripted or traced one, an exported
program, source text, the bytes of a file, or the Path that `save` returned.
"""

from __future__ import annotations

import cmath
import copy
import importlib.util
import itertools
import os
import random
import re
import subprocess
import sys
import textwrap
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("RUSHLIGHT_BINARY", ROOT / "build" / "rushlight")).resolve()
# The sanitizer build has none. For any other, a package that does not import fails the tests.
HAS_PACKAGE = BINARY.parent.name != "sanitize"
LEVELS = ((), ("-O0",))

# (rtol, atol): room for another order of summation, but not for another formula.
ROUNDING = {
    torch.float16: (2e-3, 2e-3),
    torch.bfloat16: (2e-2, 2e-2),
    torch.float32: (1e-4, 1e-5),
    torch.float64: (1e-9, 1e-10),
    torch.complex64: (1e-4, 1e-5),
    torch.complex128: (1e-9, 1e-10),
}

_SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+: runtime error: ")
# ASan says this of any program that switches stacks, even one that tells it of each switch.
_SANITIZER_NOTICE = re.compile(r"==\d+==WARNING: ASan doesn't fully support makecontext.*\n")
_serial = itertools.count()


def map_tensors(value: Any, change: Callable[[torch.Tensor], Any]) -> Any:
    """`value` with each tensor changed, and named tuples as plain ones."""
    if isinstance(value, torch.Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: map_tensors(item, change) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [map_tensors(item, change) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def assert_same(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    strides: bool = True,
    where: str = "result",
) -> None:
    """Structure, dtypes, shapes, strides and devices must be equal, and values close."""
    how = {"rtol": rtol, "atol": atol, "strides": strides}
    if isinstance(actual, torch.Tensor) and isinstance(expected, torch.Tensor):
        _assert_same_tensor(actual, expected, where=where, **how)
        return
    assert type(actual) is type(expected), f"{where}: {actual!r}, expected {expected!r}"
    if isinstance(expected, dict):
        assert_same(list(actual), list(expected), where=f"the keys of {where}")
        for (key, want), got in zip(expected.items(), actual.values()):
            assert_same(got, want, where=f"{where}[{key!r}]", **how)
    elif isinstance(expected, (list, tuple)):
        assert len(actual) == len(expected), f"{where}: {actual!r}, expected {expected!r}"
        for index, (got, want) in enumerate(zip(actual, expected)):
            assert_same(got, want, where=f"{where}[{index}]", **how)
    elif isinstance(expected, (float, complex)):
        close = cmath.isclose(actual, expected, rel_tol=rtol or 1e-6, abs_tol=atol or 1e-12)
        both_nan = cmath.isnan(actual) and cmath.isnan(expected)
        assert close or both_nan, f"{where}: {actual!r}, expected {expected!r}"
    else:
        assert actual == expected, f"{where}: {actual!r}, expected {expected!r}"


def _assert_same_tensor(actual, expected, *, rtol, atol, strides, where):
    def form(tensor):
        # The stride of a dimension of one element, or of an empty tensor, has no meaning.
        steps = [step for step, size in zip(tensor.stride(), tensor.shape) if size > 1]
        layout = steps if strides and tensor.numel() else None
        return tensor.dtype, list(tensor.shape), str(tensor.device), layout

    assert form(actual) == form(expected), f"{where}: {form(actual)}, expected {form(expected)}"
    if expected.is_meta:
        return
    usual_rtol, usual_atol = ROUNDING.get(expected.dtype, (0, 0))
    exact = expected.dtype not in ROUNDING
    torch.testing.assert_close(
        actual,
        expected,
        rtol=usual_rtol if rtol is None or exact else rtol,
        atol=usual_atol if atol is None or exact else atol,
        equal_nan=True,
        msg=lambda text: f"{where}: {text}",
    )


def import_source(path: Path) -> Any:
    """The Python module in a source file."""
    # TorchScript remembers classes by qualified name, so each import gets a new one.
    spec = importlib.util.spec_from_file_location(f"source_{next(_serial)}", path)
    sys.modules[spec.name] = source = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(source)
    return source


def pytorch_function(path: Path, method: str) -> Callable[..., Any]:
    """A saved model's method in PyTorch, with its optimizer off. It is given copies."""
    if path.suffix == ".py":
        function = torch.jit.script(getattr(import_source(path), method))
    elif path.suffix == ".pt2":
        function = torch.export.load(path).module().requires_grad_(False)
    else:
        module = torch.jit.load(path)
        for parameter in module.parameters():
            parameter.requires_grad_(False)
        function = getattr(module, method)

    def call(*args: Any) -> Any:
        with torch.jit.optimized_execution(False):
            result = function(*copy.deepcopy(args))
        return map_tensors(result, lambda tensor: tensor.detach().resolve_conj().resolve_neg())

    return call


def pytorch_result(path: Path, args: Sequence[Any], method: str = "forward") -> Any:
    return pytorch_function(path, method)(*args)


def _resized(args: tuple, change: Callable[[int], int]) -> tuple:
    """The arguments with another batch: the first size of the first tensor, wherever it leads."""
    tensors: list[torch.Tensor] = []
    map_tensors(args, tensors.append)
    batch = next((tensor.size(0) for tensor in tensors if tensor.dim()), 0)

    def resize(tensor: torch.Tensor) -> torch.Tensor:
        if not batch or tensor.shape[:1] != (batch,):
            return tensor
        rows = tensor.detach()[torch.arange(change(batch)) % batch]
        return rows.requires_grad_(tensor.requires_grad)

    return map_tensors(args, resize)


def _crosses_dlpack(value: Any) -> bool:
    tensors: list[torch.Tensor] = []
    map_tensors(value, tensors.append)
    return all(not t.is_quantized and t.device.type == "cpu" for t in tensors)


def compare_later_calls(path: Path, args: tuple, method: str, reshapes: bool, **tolerance) -> None:
    """Calls one loaded model several times, through the package, beside one in PyTorch."""
    package = importlib.import_module("rushlight")
    theirs = pytorch_function(path, method)
    ours = getattr(package.load(path), method)

    def given(tensor: torch.Tensor) -> Any:
        return package.from_dlpack(tensor.detach()).requires_grad_(tensor.requires_grad)

    def received(value: Any) -> Any:
        if isinstance(value, package.Tensor):
            return torch.from_dlpack(value)
        if isinstance(value, package.Device):
            return torch.device(str(value))
        if isinstance(value, dict):
            return {received(key): received(item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return (list if isinstance(value, list) else tuple)(map(received, value))
        return value

    others = [_resized(args, lambda n: n + 3), _resized(args, lambda n: (n + 1) // 2)]
    for number, each in enumerate([args, args, *(others if reshapes else []), args], 1):
        try:
            with torch.random.fork_rng():
                torch.manual_seed(number)
                expected = theirs(*each)
        except Exception:
            # The model does not take that shape, and PyTorch's state may be half written.
            assert number > 1
            return
        package.call_operator("aten::manual_seed", number)
        actual = received(ours(*map_tensors(copy.deepcopy(each), given)))
        assert_same(actual, expected, where=f"the result of call {number}", **tolerance)


def random_block(
    rng: random.Random, statements: Sequence[str], depth: int, length: int
) -> list[str]:
    """Lines over w, x, y and z, which take the places of a, b and c in `statements`."""
    lines = []
    for _ in range(length):
        names = dict(zip("abc", rng.choices("wxyz", k=3)))
        if depth < 2 and rng.random() < 0.15:
            header = rng.choice(["for _ in range(trips):", "if flag:", "if {a}.is_contiguous():"])
            body = random_block(rng, statements, depth + 1, rng.randint(1, 4))
            lines += [header.format(**names), *(f"    {line}" for line in body)]
        else:
            lines.append(rng.choice(statements).format(**names))
    return lines


def as_if_from_cuda(path: Path) -> Path:
    """The archive as it would be if it had been made on the first GPU."""
    moved = path.with_name("cuda.pt")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(moved, "w") as new:
        for name in old.namelist():
            contents = old.read(name).replace(b'device("cpu")', b'device("cuda:0")')
            new.writestr(name, contents.replace(b"X\3\0\0\0cpu", b"X\6\0\0\0cuda:0"))
    return moved


class Rushlight:
    """The command. Every run fails the test on a signal or a sanitizer's report."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.env: dict[str, str] = {}

    def new_path(self, stem: str, suffix: str) -> Path:
        return self.folder / f"{stem}{next(_serial)}{suffix}"

    def save(self, model: Any) -> Path:
        """Writes source text as a .py file, and any other model as an archive."""
        if isinstance(model, Path):
            return model
        if isinstance(model, torch.export.ExportedProgram):
            torch.export.save(model, path := self.new_path("model", ".pt2"))
            return path
        path = self.new_path("model", ".py" if isinstance(model, str) else ".pt")
        if isinstance(model, str):
            path.write_text(textwrap.dedent(model), encoding="utf-8")
        elif isinstance(model, bytes):
            path.write_bytes(model)
        else:
            torch.jit.save(torch.jit.script(model), str(path))
        return path

    def command(
        self, *words: Any, status: int = 0, env: dict[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Runs `rushlight WORDS...`, which must exit with `status`."""
        line = [str(BINARY), *map(str, words)]
        done = subprocess.run(
            line,
            cwd=self.folder,
            # A test that wants a GPU says so.
            env=os.environ | {"CUDA_VISIBLE_DEVICES": ""} | self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
            check=False,
        )
        done.stderr = _SANITIZER_NOTICE.sub("", done.stderr)
        story = f"{' '.join(line)}\nexit {done.returncode}\n{done.stderr}"
        assert not _SANITIZER_REPORT.search(done.stderr), story
        assert done.returncode == status, story
        return done

    def run(
        self,
        model: Any,
        *args: Any,
        method: str = "forward",
        device: str | None = None,
        options: Sequence[str] = (),
        env: dict[str, str] | None = None,
    ) -> Any:
        """The result of one call."""
        output = self.new_path("result", ".pt")
        self.command(*self._call(model, args, method, device), *options, "-o", output, env=env)
        return torch.load(output, weights_only=True)

    def check(
        self,
        model: Any,
        *args: Any,
        method: str = "forward",
        meta: bool = False,
        expected: Any = ...,
        env: dict[str, str] | None = None,
        reshapes: bool = True,
        **tolerance: Any,
    ) -> Any:
        """Compares with PyTorch, or with `expected`, both optimized and at -O0.

        Against PyTorch, later calls are compared too: with other batch sizes, if `reshapes`.
        `meta` also compares shapes and dtypes on that device. `tolerance` goes to `assert_same`.
        Returns the optimized result.
        """
        path = self.save(model)
        if expected is ...:
            expected = pytorch_result(path, args, method)
            if HAS_PACKAGE and not env and not self.env and _crosses_dlpack((args, expected)):
                compare_later_calls(path, args, method, reshapes, **tolerance)
        results = [self.run(path, *args, method=method, options=o, env=env) for o in LEVELS]
        for result, where in zip(results, ("result", "result at -O0")):
            assert_same(result, expected, where=where, **tolerance)
        if meta:
            shapes = self.run(path, *args, method=method, device="meta", env=env)
            assert_same(
                shapes,
                map_tensors(expected, lambda t: t.to("meta")),
                where="on meta",
                strides=False,
            )
        return results[0]

    def fails(
        self,
        model: Any,
        *args: Any,
        words: Sequence[str],
        method: str = "forward",
        device: str | None = None,
        options: Sequence[str] = (),
        levels: Sequence[Sequence[str]] = LEVELS,
    ) -> str:
        """The call must exit 1 and say all of `words`, in any case. Returns the message."""
        assert words and not isinstance(words, str), "give a list of the words to expect"
        call = self._call(model, args, method, device)
        for level in levels:
            message = self.command(*call, *options, *level, status=1).stderr
            missing = [word for word in words if word.lower() not in message.lower()]
            assert not missing, f"{missing} not in:\n{message}"
        return message

    def graph(self, model: Any, **env: str) -> str:
        """The optimized graph, as text."""
        return self.command("inspect", self.save(model), "--graph", env=env).stdout

    def plan(self, model: Any, *args: Any) -> str:
        """The plans of a call, as text."""
        torch.save(args, arguments := self.new_path("args", ".pt"))
        return self.command("inspect", self.save(model), "--plan", "--args", arguments).stdout

    def kernels(self, model: Any, *args: Any) -> list[str]:
        """For each kernel of a call, in order, the operators whose work it does."""
        return re.findall(r"  # (.*)", self.plan(model, *args))

    def _call(self, model: Any, args: tuple, method: str, device: str | None) -> list[Any]:
        arguments = self.new_path("args", ".pt")
        torch.save(args, arguments)
        words = ["run", self.save(model), "--method", method, "--args", arguments]
        return words + (["--device", device] if device else [])
