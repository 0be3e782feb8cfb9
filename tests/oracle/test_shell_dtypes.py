"""uint16, uint32, uint64 and the float8 dtypes, which are mostly stored, moved and converted."""

import importlib

import harness
import numpy as np
import pytest
import torch
from harness import assert_same
from torch import Tensor, nn

UNSIGNED = [torch.uint16, torch.uint32, torch.uint64]
FLOAT8 = [
    torch.float8_e4m3fn,
    torch.float8_e5m2,
    torch.float8_e4m3fnuz,
    torch.float8_e5m2fnuz,
    torch.float8_e8m0fnu,
]
COMMON = [
    torch.bool,
    torch.uint8,
    torch.int32,
    torch.int64,
    torch.float16,
    torch.bfloat16,
    torch.float32,
    torch.float64,
    torch.complex64,
]


def samples(dtype):
    if dtype in FLOAT8:
        return (torch.rand(4, 6) * 8 + 0.5).to(dtype)
    return torch.randint(-(2**63), 2**63 - 1, (4, 6)).to(dtype)


def conversions(tensors: list[Tensor], dtypes: list[int]):
    return [[x.to(dtype) for dtype in dtypes] for x in tensors]


def check_conversions(rushlight, tensors, dtypes, env=None):
    """Float8 results are compared by their bits, and others exactly."""
    path = rushlight.save(conversions)
    codes = [
        torch.jit.CompilationUnit("def f(x):\n  return x.dtype\n").f(torch.empty(0, dtype=d))
        for d in dtypes
    ]

    def bits(tensor):
        return tensor.view(torch.uint8) if tensor.dtype in FLOAT8 else tensor

    expected = harness.map_tensors(conversions(tensors, dtypes), bits)
    for level in harness.LEVELS:
        results = rushlight.run(path, tensors, codes, options=level, env=env)
        assert_same(harness.map_tensors(results, bits), expected, rtol=0, atol=0)


@pytest.mark.parametrize("isa", ["baseline", "avx512"])
def test_float8_conversions_are_exact(rushlight, isa):
    env = {"RUSHLIGHT_ISA": isa}
    every_code = [torch.arange(256, dtype=torch.uint8).view(dtype) for dtype in FLOAT8]
    check_conversions(rushlight, every_code, [torch.bool, *COMMON[4:]], env)
    # Every tie is a bfloat16, and each has its two neighbours here.
    words = (torch.arange(-(2**15), 2**15)[:, None] * 2**16 + torch.tensor([-1, 0, 1])).int()
    floats = words.view(torch.float32)
    numbers = floats[~floats.isnan()]
    others = [numbers[::7].double(), numbers[::5].half(), torch.arange(-600, 600), numbers[:9] > 0]
    check_conversions(
        rushlight, [floats, floats.T[:, ::3], *others, samples(FLOAT8[0])], FLOAT8, env
    )


def test_unsigned_conversions_are_exact(rushlight):
    # The last bit of the third decides how it rounds to float32.
    large = torch.tensor(
        [2**64 - 1, 2**63, 2**63 + 2**39 + 1, 2**63 + 2**10 + 1, 5], dtype=torch.uint64
    )
    check_conversions(rushlight, [large, *map(samples, UNSIGNED)], COMMON + UNSIGNED + FLOAT8[:2])
    small = torch.tensor([0, 1.9, 255.5, 60000])
    sources = [
        small,
        small.double(),
        small.half(),
        small > 1,
        torch.tensor([-1, 7], dtype=torch.int8),
    ]
    check_conversions(rushlight, sources, UNSIGNED)
    check_conversions(rushlight, [torch.tensor([1e19, 2.0**63, 5e9]).double()], [torch.uint64])


def moves(x: Tensor, rows: Tensor):
    written = x.clone()
    written[1] = x[0]
    written[2:, ::2].fill_(2)
    return [
        x.t().contiguous(),
        x[rows],
        x[rows > 1],
        x.roll(1, 1),
        x.repeat(2, 1),
        torch.cat([x, x[:1]]),
        torch.where(rows[:, None] > 1, x, written),
        torch.embedding(x, rows),
        torch.full_like(x, 4),
        x * written,
        x == written,
        x != x[0],
        x.any(1),
        x.all(),
        x.isnan(),
        x.sum(0, dtype=torch.float32),
        torch.tensor([x.element_size(), int(x.is_signed()), int(x.is_floating_point())]),
    ]


def test_moves_and_comparisons(rushlight):
    def each(tensors: list[Tensor], rows: Tensor):
        return [moves(x, rows) for x in tensors]

    tensors = [samples(dtype) for dtype in UNSIGNED + FLOAT8]
    rushlight.check(each, tensors, torch.tensor([3, 0, 2, 1]), reshapes=False)


def test_unsigned_arithmetic(rushlight):
    def arithmetic(tensors: list[Tensor]):
        return [
            [
                x * 3,
                x & x[0],
                x | 5,
                x ^ x[1],
                x / x[0],
                x * 0.5,
                x + x.double(),
                x.sqrt(),
                x.floor(),
                x.sum(),
                x.prod(1),
                x.cumsum(1),
                x.sort(1)[0],
                x.argsort(0, True),
                torch.unique(x),
                x.isfinite(),
                x.signbit(),
                x == 1,
                (x * x).float(),
                x.clone().mul_(2),
                torch.cat([x, x.float()]),
                x * torch.tensor(2),
            ]
            for x in tensors
        ]

    rushlight.check(arithmetic, [samples(dtype) for dtype in UNSIGNED], reshapes=False)


def test_float8_layer_and_gradient(rushlight):
    class Layer(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("weight", torch.randn(40, 24).to(torch.float8_e4m3fn))
            self.register_buffer("counts", samples(torch.uint16))

        def forward(self, x: Tensor):
            x = x.detach().requires_grad_(True)
            rounded = x.to(torch.float8_e5m2).float()
            y = nn.functional.linear(rounded, self.weight.float() * 0.5).relu()
            square = self.weight[:3] @ self.weight[:2].t()
            return (
                torch.autograd.grad([y.sum()], [x])[0],
                y.to(torch.float8_e4m3fn),
                square,
                self.weight.abs(),
                self.counts,
            )

    rushlight.check(Layer(), torch.randn(5, 24))
    saved = rushlight.new_path("saved", ".pt")
    rushlight.command("convert", rushlight.save(layer := Layer()), "-o", saved)
    assert_same(dict(torch.jit.load(saved).state_dict()), dict(layer.state_dict()))


@pytest.mark.parametrize(
    "dtype, expression, words",
    [
        (torch.uint64, "x < x", ["lt", "uint64"]),
        (torch.uint64, "x.amax()", ["uint64"]),
        (torch.uint64, "x // 2", ["uint64"]),
        (torch.uint64, "x[0, 0].fill_(-1).item()", ["18446744073709551615", "overflow"]),
        (torch.uint64, "torch.max_pool1d(x, 2)", ["pooling", "uint64"]),
        (torch.uint16, "x + x", ["add", "uint16"]),
        (torch.uint16, "x * x.long()", ["promotion", "uint16"]),
        (torch.uint32, "x @ x.t()", ["matmul", "uint32"]),
        (torch.uint16, "torch.full_like(x, 70000)", ["overflow"]),
        (torch.float8_e5m2, "x * x.float()", ["promotion", "float8_e5m2"]),
        (torch.float8_e5m2, "x.exp()", ["exp", "float8_e5m2"]),
    ],
)
def test_refusals(rushlight, dtype, expression, words):
    source = f"import torch\ndef forward(x):\n    return {expression}\n"
    rushlight.fails(source, samples(dtype), words=words)


def test_exported_program(rushlight):
    importlib.import_module("torch.ao.quantization.fx._decomposed")
    decomposed = torch.ops.quantized_decomposed

    class Lookup(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("table", samples(torch.float8_e4m3fn))
            self.register_buffer("keys", samples(torch.uint32))

        def forward(self, rows):
            values = self.table.float()[rows.long()]
            return (
                values.to(torch.float8_e5m2),
                self.keys.to(torch.uint64) * 3,
                [
                    decomposed.dequantize_per_tensor(
                        decomposed.quantize_per_tensor(values, *form), *form
                    )
                    for form in [
                        (0.03, 2, -448, 448, torch.float8_e4m3fn),
                        (1e-4, 9, 0, 65535, torch.uint16),
                    ]
                ],
            )

    rows = torch.tensor([2, 0], dtype=torch.uint16)
    rushlight.check(torch.export.export(Lookup(), (rows,)), rows, reshapes=False)


def test_files(rushlight):
    source = rushlight.save("def forward(x):\n    return x\n")
    for dtype in UNSIGNED + FLOAT8:
        x = samples(dtype)
        torch.save(x, given := rushlight.new_path("x", ".pt"))
        for suffix in [".safetensors"] + [".npy"] * (dtype in UNSIGNED):
            rushlight.command(
                "run", source, given, "-o", between := rushlight.new_path("x", suffix)
            )
            rushlight.command("run", source, between, "-o", back := rushlight.new_path("x", ".pt"))
            result = torch.load(back)
            assert_same(*(result.values() if isinstance(result, dict) else [result]), x)
        if dtype in UNSIGNED:
            assert_same(torch.from_numpy(np.load(between)), x)


@pytest.mark.skipif(not harness.HAS_PACKAGE, reason="needs the Python package")
def test_python_values():
    package = importlib.import_module("rushlight")
    for dtype in UNSIGNED + FLOAT8:
        x = samples(dtype) if dtype != torch.uint64 else torch.tensor([1, 2**40], dtype=dtype)
        ours = package.from_dlpack(x)
        assert (ours.dtype.name, ours.tolist()) == (str(dtype).removeprefix("torch."), x.tolist())
        assert_same(torch.from_dlpack(ours), x)
        assert str(x) in repr(ours)
    large = np.array([2**64 - 1], np.uint64)
    assert (
        package.from_dlpack(large).tolist()
        == package.from_dlpack(large).numpy().tolist()
        == [2**64 - 1]
    )
