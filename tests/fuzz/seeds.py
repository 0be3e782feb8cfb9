"""The first inputs of each fuzzer, made from the project's own tests, prelude and schemas."""

import ast
import collections
import enum
import io
import json
import random
import re
import struct
import sys
import textwrap
import zipfile
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Tuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

ROOT = Path(__file__).resolve().parents[2]
HEADER = """\
import math, torch
import torch.nn.functional as F
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Dict, List, NamedTuple, Optional, Tuple, Union
from torch import Tensor
"""


def source():
    """The programs of the tests, whether they are strings or functions, and the prelude's."""
    for path in sorted([*ROOT.glob("tests/oracle/*.py"), *ROOT.glob("src/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and "def " in str(node.value):
                yield (HEADER + textwrap.dedent(node.value)).encode(errors="replace")
            elif isinstance(node, ast.FunctionDef) and any(a.annotation for a in node.args.args):
                yield (HEADER + ast.unparse(node)).encode()


def schema():
    for path in sorted(ROOT.glob("src/ops/*/*.cpp")):
        joined = re.sub(r'"\s+"', "", path.read_text(encoding="utf-8"))
        yield from (text.encode() for text in re.findall(r'"(\w+::[\w.]+\([^"]*)"', joined)[::4])


def program():
    """The first two bytes choose an operator, and a zero chooses what is likeliest to be valid."""
    rng = random.Random(0)
    for operator in range(4000):
        rest = (rng.randrange(256) if rng.random() < 0.15 else 0 for _ in range(48))
        yield struct.pack("<H", operator) + bytes(rest)


class Mode(enum.Enum):
    FAST = 1
    EXACT = 2


class Point(NamedTuple):
    x: float
    tag: str


class Stateful(nn.Module):
    table: Dict[str, List[int]]
    maybe: Optional[Tensor]

    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.zeros(4))
        self.view = self.total[1:]
        self.table, self.maybe, self.mode = {"a": [1, 2]}, None, Mode.FAST
        self.point, self.device = Point(0.5, "p"), torch.device("cpu")

    def forward(self, x: Tensor, n: int):
        for i in self.table["a"]:
            self.total += x.sum() * i
        self.maybe = x if self.mode == Mode.FAST else None
        return self.point, self.view[n].to(self.device)


class Restored(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.arange(4.0)

    @torch.jit.export
    def __getstate__(self):
        return self.table, self.training

    @torch.jit.export
    def __setstate__(self, state: Tuple[Tensor, bool]):
        self.table, self.training = state[0] * 2, state[1]

    def forward(self, x: Tensor):
        return x + self.table


def forms_of(file):
    """A zip file without CRCs, the same deflated, and its records as the fuzzer zips them again."""
    with zipfile.ZipFile(io.BytesIO(file)) as old:
        records = {name: old.read(name) for name in old.namelist() if "/." not in name}
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", method) as new:
            for name, contents in records.items():
                new.writestr(name, contents)
            for entry in new.infolist():
                entry.CRC = 0
        yield packed.getvalue()
    for debug in (True, False):
        kept = [name for name in records if debug or not name.endswith(".debug_pkl")]
        yield b"\n".join(b"@@" + name.encode() + b"\n" + records[name] for name in kept)


def early_archives():
    sys.path.append(str(ROOT / "tests"))
    from early_archives import VERSIONS, network, with_classes_and_state, zipped

    for records in [*(network(release)[0] for release in VERSIONS), with_classes_and_state()]:
        yield from forms_of(zipped(records))


def archive():
    torch.manual_seed(0)
    image = torch.randn(1, 2, 4, 4)
    network = nn.Sequential(
        nn.Conv2d(2, 2, 3), nn.BatchNorm2d(2), nn.ReLU(), nn.Linear(2, 3)
    ).eval()
    quantized = torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.Linear(4, 3)))
    models = [torch.jit.script(model) for model in (Stateful(), Restored(), nn.Linear(4, 2))]
    models += [torch.jit.trace(model, image) for model in (network, quantized)]
    for model in [*models, torch.jit.freeze(models[3])]:
        file = io.BytesIO()
        torch.jit.save(model, file, _extra_files={"note": "seed"})
        yield from forms_of(file.getvalue())
    yield from early_archives()


class Exportable(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function, self.layer, self.cell = function, nn.Linear(4, 4), nn.LSTM(4, 2)
        self.register_buffer("cache", torch.zeros(2, 3, 4))

    def forward(self, x, rest):
        return self.function(self, x, rest)


def exported():
    """As records, with the graph last and without what only describes its nodes."""
    from torch._higher_order_ops import scan, while_loop
    from torch.ao.quantization.fx import _decomposed  # noqa: F401

    def control(model, x, rest):
        with torch.no_grad():
            x = torch.cond(x.sum() > 0, torch.cos, torch.sin, (x,))
        (x,) = while_loop(lambda x: x.norm() < 9, lambda x: (x * 2,), (x,))
        return {"scan": scan(lambda h, row: (h + row, h * row), x[0] * 0, x), "n": x.size(0) * 2}

    def layers(model, x, rest):
        model.cache[:, 1:2] = rest["k"]
        heads = nn.functional.silu(model.layer(x))[None]
        return nn.functional.scaled_dot_product_attention(heads, heads, heads, is_causal=True)

    def codes(model, x, rest):
        ops, signed = torch.ops.quantized_decomposed, (0.1, 0, -128, 127, torch.int8)
        x, weight = (
            ops.dequantize_per_tensor(ops.quantize_per_tensor(each, *signed), *signed)
            for each in (x, model.layer.weight)
        )
        return ops.quantize_per_tensor(nn.functional.linear(x, weight).relu_(), *signed)

    torch.manual_seed(0)
    example = torch.randn(2, 3, 4), {"k": 2}
    free = {0: torch.export.Dim.AUTO}, {"k": None}
    for function in (control, layers, codes, lambda model, x, rest: model.cell(x)):
        program = torch.export.export(Exportable(function), example, dynamic_shapes=free)
        for form in (program, program.run_decompositions()):
            for node in form.graph.nodes:
                for key in ("stack_trace", "nn_module_stack", "torch_fn", "from_node"):
                    node.meta.pop(key, None)
            torch.export.save(form, file := io.BytesIO())
            with zipfile.ZipFile(file) as records:
                names = sorted(records.namelist(), key=lambda name: name.endswith("model.json"))
                yield b"\n".join(
                    b"@@" + name.encode() + b"\n" + records.read(name) for name in names
                )
    yield from (path.read_bytes() for path in sorted(ROOT.glob("tests/exported/releases/*.pt2")))


def saved_values(**how):
    shared = torch.arange(6.0)
    values = [
        (shared, shared[2:].view(2, 2).t(), nn.Parameter(torch.ones(2, dtype=torch.float16))),
        [1, -(2**40), 0.5, "é", None, True, 2j, torch.Size([2]), torch.int8, torch.device("cpu")],
        collections.OrderedDict(a={1: [(), (1,)]}, b=torch.tensor([True])),
        nn.utils.rnn.pack_sequence([torch.ones(2, 1), torch.ones(1, 1)]),
        torch.quantize_per_channel(
            torch.ones(2, 2), shared[1:3], shared[:2].long(), 0, torch.qint8
        ),
    ]
    for value in values:
        file = io.BytesIO()
        torch.save(value, file, **how)
        yield file.getvalue()


def pickle():
    files = [file for protocol in (2, 4, 5) for file in saved_values(pickle_protocol=protocol)]
    for file in files + [file for file in archive() if file.startswith(b"PK")]:
        with zipfile.ZipFile(io.BytesIO(file)) as records:
            for entry in records.infolist():
                if entry.filename.endswith(".pkl"):
                    entry.CRC = None
                    yield records.read(entry)


def input():
    grid = np.arange(6).reshape(2, 3)
    for array in (grid, grid.T.astype(">f4"), grid > 2, grid.astype("c8"), np.float16(1)):
        for version in (1, 2, 3):
            file = io.BytesIO()
            np.lib.format.write_array(file, np.asarray(array), (version, 0))
            yield file.getvalue()
    header = json.dumps({"x": {"dtype": "F32", "shape": [1, 2], "data_offsets": [0, 8]}}).encode()
    yield struct.pack("<Q", len(header)) + header + bytes(8)
    yield from saved_values(_use_new_zipfile_serialization=False)
    for file in saved_values():
        yield from forms_of(file)
    yield rb"{'a': [1, -2.5e3, (None, True)], 'b\n\x41': (inf, 0x1f, 1_0,)}"


def media():
    pixels = np.arange(9 * 7 * 4, dtype="u1").reshape(9, 7, 4)
    exif = Image.Exif()
    exif[0x112] = 6
    kinds = {"PNG": ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"], "JPEG": ["L", "RGB", "CMYK"]}
    for kind, modes in kinds.items():
        for mode in modes:
            for more in ({}, {"exif": exif, "progressive": True}):
                picture = Image.fromarray(pixels).convert("L" if mode == "I;16" else "RGBA")
                picture.convert(mode).save(file := io.BytesIO(), kind, **more)
                yield file.getvalue()
    for encoding, bits in [(1, 8), (1, 16), (1, 24), (3, 32), (3, 64), (6, 8), (7, 8)]:
        for name, order, tag in [(b"RIFF", "<", encoding), (b"RIFX", ">", 0xFFFE)]:
            fields = 40, tag, 2, 8000, 0, bits // 4, bits, 22, bits, 3, encoding, b"data", 48
            chunks = b"WAVEfmt " + struct.pack(order + "IHHIIHHHHII12x4sI", *fields) + bytes(48)
            yield name + struct.pack(order + "I", len(chunks)) + chunks
    yield b"RF64" + bytes(4) + b"WAVEds64" + struct.pack("<IQQ", 16, 0, 48) + chunks[4:]
    np.savez(file := io.BytesIO(), pixels[0], mask=pixels[0] > 9)
    yield from list(forms_of(file.getvalue()))[:2]


def strings_of(*tests):
    for test in tests:
        tree = ast.parse((ROOT / "tests" / "oracle" / test).read_text(encoding="utf-8"))
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        yield from (each for each in constants if isinstance(each, str))


def text():
    for string in strings_of("test_tables.py"):
        if "," in string or ";" in string:
            yield from (string.encode(encoding) for encoding in ("utf-8", "utf-16"))


def notation():
    """The fuzzer has one file of each kind, under any name."""
    strings = strings_of("test_notation.py", "test_media.py", "test_tables.py")
    yield from (string.encode() for string in strings if "|" in string or "[" in string)
    yield b"a.wav | resample(3) | mono | [0] | top(2, ['a', 'b', 'c', 'd', 'e', 'f'])"
    yield b"[a.png, b.png] | rgba | resize(3, mode='nearest') | crop(2, 5) | batch"
    yield b"a.csv | csv(';', ',', True, 0) | columns('a', 1) | top(1, a.json)"


MAKERS = source, schema, pickle, archive, exported, input, media, text, notation, program
TARGETS = {make.__name__: make for make in MAKERS}
