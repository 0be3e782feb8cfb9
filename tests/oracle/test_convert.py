"""`rushlight convert`: what it writes gives the same results in PyTorch and in rushlight."""

import enum
import resource
import subprocess
import zipfile
from typing import Dict, List, NamedTuple, Optional, Tuple

import pytest
import torch
from harness import BINARY, assert_same, pytorch_result
from torch import Tensor, nn


def convert(rushlight, model, *options):
    archive = rushlight.new_path("converted", ".pt")
    rushlight.command("convert", rushlight.save(model), *options, "-o", archive)
    return archive


def check_round_trip(rushlight, model, *args):
    path = rushlight.save(model)
    expected = pytorch_result(path, args)
    archive = convert(rushlight, path)
    assert_same(pytorch_result(archive, args), expected, where="in PyTorch")
    assert_same(rushlight.run(archive, *args), expected, where="in rushlight")
    return archive


def rewritten(rushlight, archive, changes):
    """A copy in which each record that ends in a key has one text replaced by another."""
    path = rushlight.new_path("edited", ".pt")
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            data = source.read(name)
            for suffix, (old, new) in changes.items():
                data = data.replace(old, new) if name.endswith(suffix) else data
            copy.writestr(name, data)
    return path


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Span(NamedTuple):
    start: int
    weights: Optional[Tensor]


class Tally:
    def __init__(self, counts: Dict[str, List[int]]):
        self.counts = counts


class Packed(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.randn(3)

    def forward(self, x: Tensor):
        return x * self.table

    @torch.jit.export
    def __getstate__(self):
        return self.table * 2, self.training

    @torch.jit.export
    def __setstate__(self, state: Tuple[Tensor, bool]):
        self.table = state[0] / 2
        self.training = state[1]


class Everything(nn.Module):
    nothing: List[Optional[str]]

    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(3, 3)
        self.packed = Packed()
        self.register_buffer("whole", torch.randn(4, 3))
        self.part = self.whole.t()[1:]
        self.first = [1.5]
        self.second = self.first
        self.nothing = []
        self.colour = Colour.BLUE
        self.span = Span(2**40, torch.ones(2, dtype=torch.bfloat16))
        self.tally = Tally({"é": [1, 2]})
        self.others = (1j, torch.device("cpu"), {3: [True]}, torch.tensor([1 + 2j]))

    def forward(self, x: Tensor):
        self.part.add_(1)
        self.first.append(2.0)
        plain = self.second, self.nothing, self.colour.name, self.tally.counts, self.others
        return self.packed(self.lstm(x)[0]), self.whole, self.span, plain


def test_every_kind_of_attribute(rushlight):
    check_round_trip(rushlight, Everything(), torch.randn(2, 1, 3))


def small_network():
    layers = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.Flatten(), nn.Linear(16, 2)
    return nn.Sequential(*layers).eval()


def test_traced_and_frozen_models_keep_their_tracebacks_and_extra_files(rushlight):
    x = torch.randn(1, 3, 4, 4)
    check_round_trip(rushlight, torch.jit.freeze(torch.jit.script(small_network())), x)
    original = rushlight.new_path("traced", ".pt")
    torch.jit.trace(small_network(), x).save(str(original), _extra_files={"a/b.json": b"\0{}"})
    archive = check_round_trip(rushlight, original, x)
    files = {"a/b.json": ""}
    torch.jit.load(archive, _extra_files=files)
    assert files == {"a/b.json": b"\0{}"}
    before, after = (rushlight.fails(m, x[:, :2], words=["conv"]) for m in (original, archive))
    assert before == after


@pytest.mark.parametrize("name, dtype", [("f64", torch.float64), ("bfloat16", torch.bfloat16)])
def test_another_dtype(rushlight, name, dtype):
    model, x = small_network(), torch.randn(1, 3, 4, 4).to(dtype)
    archives = [
        convert(rushlight, each, "--dtype", name)
        for each in (model, torch.jit.freeze(torch.jit.script(model), optimize_numerics=False))
    ]
    expected = model.to(dtype)(x).detach()
    assert torch.jit.load(archives[0]).state_dict()["1.num_batches_tracked"].dtype == torch.int64
    for archive in archives:
        assert_same(pytorch_result(archive, [x]), expected)
        assert_same(rushlight.run(archive, x), expected)


class Placing(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(3, 3)

    def forward(self, x):
        return self.layer(x) * 2 + torch.arange(x.size(1), device=x.device).to(x.device, x.dtype)


def test_it_repairs_an_archive_that_was_traced_on_cuda(rushlight):
    x = torch.randn(2, 3)
    original = rushlight.save(torch.jit.trace(Placing(), x))
    changes = {".py": (b'"cpu"', b'"cuda:0"'), "data.pkl": (b"\3\0\0\0cpu", b"\6\0\0\0cuda:0")}
    on_cuda = rewritten(rushlight, original, changes)
    if not torch.cuda.is_available():
        with pytest.raises((RuntimeError, AssertionError), match="(?i)cuda|nvidia"):
            torch.jit.load(on_cuda, map_location="cpu")(x)
    repaired = convert(rushlight, on_cuda, "--device", "cpu")
    assert_same(pytorch_result(repaired, [x]), pytorch_result(original, [x]))


def test_it_writes_for_a_gpu_that_is_not_there(rushlight):
    x = torch.randn(2, 3)
    original = rushlight.save(torch.jit.trace(Placing(), x))
    archive = convert(rushlight, original, "--device", "cuda:1")
    code = torch.jit.load(archive, map_location="cpu").code
    assert '"cuda:1"' in code and '"cpu"' not in code
    with zipfile.ZipFile(archive) as records:
        assert b"cuda:1" in records.read("archive/data.pkl")
        assert b"cuda" not in records.read("archive/constants.pkl")
    assert_same(rushlight.run(archive, x, device="cpu"), pytorch_result(original, [x]))


def test_only_placements_move(rushlight):
    def forward(x: Tensor):
        name = 'torch.device("cuda")'
        return x.cuda().to("cuda:0") + 1, x.device == torch.device("cuda"), name

    archive = convert(rushlight, forward, "--device", "cpu")
    expected = (torch.ones(1), False, 'torch.device("cuda")')
    assert_same(pytorch_result(archive, [torch.zeros(1)]), expected)


SOURCE = r"""
from enum import Enum
from typing import Dict, List, NamedTuple, Optional, Tuple, Union
import math
import torch
import torch.nn.functional as F
from torch import Tensor

class Level(Enum):
    LOW = 1
    HIGH = 2

class Best(NamedTuple):
    index: int
    score: Optional[float]

class Average:
    def __init__(self):
        self.total = 0.0
        self.items: List[Tensor] = []

    def add(self, x: Tensor) -> float:
        self.items.append(x)
        self.total += float(x.sum())
        return self.total / len(self.items)

def first_above(x: Tensor, bar: float) -> Best:
    i = 0
    while i < x.size(0):
        if x[i, 0] > bar:
            return Best(i, float(x[i, 0]))
        i += 1
    return Best(-1, None)

def kind(value: Union[int, str, List[int]]) -> str:
    if isinstance(value, int):
        return f"int {value}"
    return "text" if isinstance(value, str) else "list"

def forward(x: Tensor, bar: float = 0.5, note: str = "a\"b\n\\"):
    assert x.dim() == 2, "two dimensions, please"
    average, a, b = Average(), 0, 1
    table: Dict[str, Tuple[int, float]] = {}
    for row in x:
        a, b = b, a + b
        if b == 2:
            continue
        table[str(b)] = (a, average.add(row))
    with torch.no_grad():
        y = F.interpolate(F.gelu(x)[None], scale_factor=2.0)[0, 1:, ::2]
    sums: List[float] = y.sum(1).double().tolist()
    later = torch.jit.fork(first_above, x, bar)
    level = Level.HIGH if a > 1 else Level.LOW
    texts = [kind(3), kind(note), kind([a]), note, level.name]
    zeros = torch.zeros(1, dtype=torch.int8)
    numbers = (-math.inf, 1e-7, -(2 ** 3), level.value, x.max(1).indices, zeros)
    return table, sums, torch.jit.wait(later), first_above(x, 99.0), texts, numbers
"""


def test_a_source_file_becomes_an_archive(rushlight):
    x = torch.randn(4, 3)
    archive = check_round_trip(rushlight, SOURCE, x)
    module = torch.jit.load(archive)
    assert module(x, note="mine")[4][3] == "mine"
    assert module(x)[2]._fields == ("index", "score")
    with pytest.raises(torch.jit.Error, match="two dimensions, please"):
        module(x[0])
    assert torch.jit.load(convert(rushlight, SOURCE, "--method", "kind")).kind("a") == "text"


def test_an_archive_may_replace_itself_and_a_failed_save_leaves_it_whole(rushlight):
    model, x = nn.Linear(300, 300), torch.randn(1, 300, dtype=torch.float64)
    path = rushlight.save(model)
    before = path.read_bytes()
    words = [BINARY, "convert", path, "--dtype", "f64", "-o", path]

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    failed = subprocess.run(words, preexec_fn=fill_the_disk, capture_output=True, text=True)
    assert failed.returncode == 1 and "too large" in failed.stderr
    assert path.read_bytes() == before and list(rushlight.folder.iterdir()) == [path]
    rushlight.command(*words[1:])
    assert_same(pytorch_result(path, [x]), model.double()(x).detach())


def test_a_killed_save_leaves_the_old_file_whole(rushlight):
    class Endless(Packed):
        @torch.jit.export
        def __getstate__(self):
            while self.table.numel() > 3:
                pass
            return torch.ones(4), self.training

    source, old = rushlight.save(Endless()), rushlight.save(b"the old file")
    with subprocess.Popen([BINARY, "convert", source, "-o", old]) as saving:
        while saving.poll() is None and len(list(rushlight.folder.iterdir())) < 3:
            pass
        saving.kill()
    assert saving.returncode == -9 and old.read_bytes() == b"the old file"


@pytest.mark.parametrize(
    "words, status, message",
    [
        ([], 2, "needs -o"),
        (["--dtype", "i8", "-o", "out.pt"], 2, "--dtype takes"),
        (["--device", "meta", "-o", "out.pt"], 1, "not for meta"),
        (["-o", "absent/out.pt"], 1, "No such file"),
    ],
)
def test_a_wrong_conversion_is_explained(rushlight, words, status, message):
    done = rushlight.command("convert", rushlight.save(nn.Linear(1, 1)), *words, status=status)
    assert message in done.stderr and not (rushlight.folder / "out.pt").exists()


def test_an_error_still_closes_a_saved_with_block(rushlight):
    source = """
        import torch

        def fail(n: int):
            with torch.no_grad():
                if n > 0:
                    raise ValueError("inside")
                inside = torch.is_grad_enabled()
            return inside

        def forward(n: int):
            if n > 1:
                torch.jit.fork(fail, n)
            return n == 1 and fail(n), fail(0), torch.is_grad_enabled()
        """
    rushlight.command("convert", rushlight.save(source), "-o", "saved.pt")
    saved = rushlight.folder / "saved.pt"
    rushlight.check(saved, 0)
    rushlight.check(saved, 2, expected=(False, False, True))
    with torch.enable_grad():
        with pytest.raises(torch.jit.Error, match="inside"):
            torch.jit.load(saved)(1)
        assert torch.is_grad_enabled()
