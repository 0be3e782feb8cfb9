"""Archives, inputs and outputs, as PyTorch and NumPy write and read them."""

import collections
import decimal
import enum
import gzip
import io
import json
import struct
import subprocess
import zipfile
from typing import Dict, List, Optional, Tuple
from unittest import mock

import numpy as np
import pytest
import torch
from harness import BINARY, assert_same
from torch import Tensor, nn

ECHO = "from typing import Any\n\ndef forward(x: Any):\n    return x\n"
DTYPES = [
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
    *(torch.complex64, torch.complex128),
]


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@torch.jit.script
class Counter:
    def __init__(self, start: int):
        self.count = start


class Restored(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.arange(3.0)

    @torch.jit.export
    def __getstate__(self):
        return self.table, self.training

    @torch.jit.export
    def __setstate__(self, state: Tuple[Tensor, bool]):
        self.table = state[0] * 10
        self.training = state[1]


class Cabinet(nn.Module):
    nothing: List[str]
    maybe: Optional[Dict[int, List[Optional[float]]]]

    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(4, 3))
        self.register_buffer("grid", torch.randn(3, 4))
        self.register_buffer("column", self.grid[:, 1])
        self.first = self.second = [2**40, -1]
        self.nothing = []
        self.maybe = {7: [None, 0.5]}
        self.odd = (Colour.BLUE, torch.device("cuda", 1), 1 - 2j, "naïve")
        self.counter = Counter(5)
        self.restored = Restored()

    def forward(self):
        self.column.zero_()
        self.first.append(3)
        held = self.grid, self.second, self.nothing, self.maybe, self.odd[1:]
        read = self.odd[0].name, self.counter.count, self.restored.table
        return held, read, self.weight, self.weight.requires_grad


def saved(value, save=torch.save, **how) -> bytes:
    buffer = io.BytesIO()
    save(value, buffer, **how)
    return buffer.getvalue()


def records_of(archive: bytes) -> Dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(archive)) as file:
        return {name.split("/", 1)[1]: file.read(name) for name in file.namelist()}


def zipped(records: Dict[str, bytes], folder="model/", method=zipfile.ZIP_STORED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as file:
        for name, contents in records.items():
            file.writestr(folder + name, contents)
    return buffer.getvalue()


def read_back(rushlight, contents: bytes):
    (rushlight.folder / "input").write_bytes(contents)
    rushlight.command("run", rushlight.save(ECHO), "./input", "-o", "out.pt")
    return torch.load(rushlight.folder / "out.pt", weights_only=True)


def refusal(rushlight, model: bytes) -> str:
    return rushlight.command("run", rushlight.save(model), "f32[2]", status=1).stderr


@pytest.fixture(scope="module")
def linear() -> bytes:
    return saved(torch.jit.script(nn.Linear(2, 3)), torch.jit.save)


def test_every_kind_of_attribute(rushlight):
    rushlight.check(Cabinet())


def test_repacked_archives(rushlight, linear):
    x = torch.randn(2)
    expected = rushlight.check(linear, x)
    records = records_of(linear)
    big_endian = {"byteorder": b"big"} | {
        name: np.frombuffer(contents, "<f4").astype(">f4").tobytes()
        for name, contents in records.items()
        if name.startswith("data/")
    }
    with mock.patch.object(zipfile, "ZIP64_LIMIT", 0):
        zip64 = zipped(records, method=zipfile.ZIP_DEFLATED)
    for archive in [
        zip64,
        zipped(records, folder=""),
        zipped(records, folder="downloads/model (1)/"),
        zipped({name.replace("/", "\\"): records[name] for name in records}, folder="model\\"),
        zipped({name: b"?" if "debug" in name else records[name] for name in records}),
        zipped(records | big_endian),
    ]:
        assert_same(rushlight.run(archive, x), expected)


def test_a_source_file_as_windows_saves_it(rushlight):
    (rushlight.folder / "ECHO.PY").write_text(ECHO, encoding="utf-8-sig", newline="\r\n")
    assert rushlight.command("run", "ECHO.PY", "5").stdout == "5\n"
    (rushlight.folder / "wide.py").write_text(ECHO, encoding="utf-16")
    assert "not UTF-8" in rushlight.command("run", "wide.py", "5", status=1).stderr


def test_a_model_may_come_through_a_pipe(linear):
    line = [BINARY, "inspect", "/dev/stdin"]
    assert b"Linear" in subprocess.run(line, input=linear, capture_output=True, check=True).stdout


def test_a_wrong_model_file_is_named(rushlight, linear):
    weights = nn.Linear(2, 3).state_dict()
    records = records_of(linear)
    for contents, words in [
        (saved(weights), "state_dict"),
        (saved(weights, _use_new_zipfile_serialization=False), "torch.jit.script"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"<!doctype html><title>Sign in</title>", "web page"),
        (b"", "empty"),
        (linear[:-30], "truncated"),
        (gzip.compress(linear), "Unpack it"),
        (zipped({"model.pt": linear}), "Unzip it"),
        (zipped({"model.json": b"{}", "version": b"1"}), "model.json"),
        (zipped(records | {"version": b"11\n"}), "version 11"),
        (ECHO.encode(), "must end in .py"),
    ]:
        assert words in refusal(rushlight, contents)


def test_damage_is_caught(rushlight, linear):
    records = records_of(linear)
    at = linear.index(records["data/0"])
    flipped = linear[:at] + bytes([linear[at] ^ 1]) + linear[at + 1 :]
    assert "data/0' fails its CRC check" in refusal(rushlight, flipped)
    assert "claims 24" in refusal(rushlight, zipped(records | {"data/0": bytes(20)}))
    code = next(name for name in records if name.endswith(".py"))
    retyped = records[code].replace(b"training : bool", b"training : str")
    message = refusal(rushlight, zipped(records | {code: retyped}))
    assert "must be str, but is bool" in message and "'training'" in message


@pytest.mark.parametrize(
    "how", [{}, {"pickle_protocol": 4}, {"_use_new_zipfile_serialization": False}]
)
def test_torch_save_files(rushlight, how):
    base = torch.randn(4, 6)
    z = torch.randn(3, dtype=torch.complex64)
    tensors = [(torch.randn(2, 3) * 50).to(dtype) for dtype in DTYPES]
    tensors += [base, base[1:, ::2].t(), base[0, 0], base[:0], torch.empty(2, 3, device="meta")]
    plain = 2**63 - 1, -(2**31) - 1, 0.1, "é", None, 2j, torch.device("cpu")
    special = [z.conj(), nn.Parameter(base), torch.Size([2]), torch.half]
    result = read_back(
        rushlight, saved((tensors, plain, special, collections.OrderedDict(a=1)), **how)
    )
    expected = tensors, plain, [z.conj().resolve_conj(), base, [2], 5], {"a": 1}
    assert_same(result, expected, rtol=0, atol=0)
    whole, view = result[0][len(DTYPES) : len(DTYPES) + 2]
    assert whole.untyped_storage().data_ptr() == view.untyped_storage().data_ptr()


def test_other_python_objects_are_refused(rushlight):
    rushlight.fails(ECHO, decimal.Decimal(1), words=["decimal.Decimal", "does not run"])


@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "<f2", ">f8", ">c8"])
def test_npy(rushlight, dtype):
    array = np.asfortranarray(np.arange(24).reshape(2, 3, 4).astype(dtype))
    np.save(rushlight.folder / "x.npy", array)
    rushlight.command("run", rushlight.save(ECHO), "x.npy", "-o", "y.npy")
    result = np.load(rushlight.folder / "y.npy")
    assert result.dtype == array.dtype.newbyteorder("=")
    np.testing.assert_array_equal(result, array)


def test_safetensors(rushlight):
    tensors = {"flags": torch.tensor([True, False, True]), 'a "b"': torch.randn(3, 2).t()}
    torch.save(tensors, rushlight.folder / "x.pt")
    rushlight.command("run", rushlight.save(ECHO), "x.pt", "-o", "y.safetensors")
    contents = (rushlight.folder / "y.safetensors").read_bytes()
    data = 8 + struct.unpack_from("<Q", contents)[0]
    assert json.loads(contents[8:data]) == {
        'a "b"': {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]},
        "flags": {"dtype": "BOOL", "shape": [3], "data_offsets": [24, 27]},
    }
    assert contents[data:] == tensors['a "b"'].numpy().tobytes() + b"\1\0\1"

    header = b'{"x":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]},"__metadata__":{}}'
    one = read_back(rushlight, struct.pack("<Q", len(header)) + header + b"\xc0\x3f")
    assert_same(one, torch.tensor([1.5], dtype=torch.bfloat16))


def test_a_result_that_does_not_fit_the_format_is_refused(rushlight):
    model = rushlight.save(ECHO)
    for word, output, words in [
        ("[1]", "y.npy", "holds one tensor"),
        ("bf16[2]", "y.npy", "no bfloat16"),
        ("{'a': 1}", "y.safetensors", "Dict[str, int]"),
        ("1", "absent/y.pt", "No such file"),
    ]:
        assert words in rushlight.command("run", model, word, "-o", output, status=1).stderr
    assert list(rushlight.folder.iterdir()) == [model]


def test_pytorch_can_map_a_result(rushlight):
    x = torch.randn(5)
    read_back(rushlight, saved(x))
    assert_same(torch.load(rushlight.folder / "out.pt", weights_only=True, mmap=True), x)
