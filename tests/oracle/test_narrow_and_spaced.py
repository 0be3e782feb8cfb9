"""Loops that keep narrow dtypes narrow, and gathers and ranges that store no positions."""

import pytest
import torch
from expressions import check_all, check_refused, entries

WHOLE = [torch.uint8, torch.int8, torch.int16, torch.int32]
HALVES = [torch.float16, torch.bfloat16]

ON_INTEGERS = """
-a; a.abs(); ~a; a.sign(); a.abs() < b; -a < b; ~a >= b; (-a).abs(); (~a) >> 1; (a + b) >> 1
a << n; a >> n; a << 3; (a << 3) >> 2; a << (n * 64); a << b; a >> b; a.abs().float()
a.bool(); (a + b).bool(); (a * 16).bool(); torch.logical_xor(a, n); a.logical_not(); n.all()
a.float() + (a + b).float(); (n.float() * 0.5).to(a.dtype) + a; (a > b).to(a.dtype) * a
a.clamp(3, 90)[1:] + b[:-1]; torch.full_like(a, 7)
a.clone()[::3].fill_(9); a.isreal(); a.isneginf()
"""

ON_HALVES = """
x + y; x - y; x * y; x * x; torch.maximum(x, y); torch.minimum(x, y); x.clone().mul_(y); x.float()
-x; x.abs(); x.relu(); x - 0.3; 2 - x; x.clamp(max=0.7); x * 1e-3; x.lerp(y, 0.75); x / y
x[:, 3:] + y[:, :-3]; x + y[0]; x * 3; x.isposinf()
x.isneginf(); x.isreal(); torch.full_like(x, 0.1)
"""

SCATTERS = """
x.index_add(0, i[:, 0], y); x.scatter_add(1, i, y); x.scatter_reduce(0, i, y, 'amax')
x.index_reduce(0, i[:, 0], y, 'prod'); x.index_reduce(0, i[:, 0], y, 'amin')
"""

SPACED = """
x.flip(2); x.flip(1); x.flip(0, 1, 2); x[..., :5].flip(2)
x[..., 1:20].flip(0, 2); x[..., ::2].flip(2)
x.view(-1, 3).flip(1); x.view(3, -1, 3).flip(1); x.view(-1, 2).flip(1); x.view(-1, 4).flip(0, 1)
x.permute(2, 0, 1).flip(0); x.flatten()[:8192].flip(0)
x.flatten()[1:].flip(0); x.view(-1, 2).flip(0)
x.view(2, -1).t().flip(0, 1); x[:1].expand(3, -1, -1).flip(0, 2); x.view(2, 1, -1).flip(1, 2)
x[..., i]; x[..., 60 - 2 * i]; x[..., i * 0 + 4]; x[..., i - 3]; x[..., i * i % 70]; x[:, i, i]
x[:, i[:, None], 30 - i]; x[..., i[:1]]; x.view(-1, 3)[:, 2 - i[:3]]; x[..., i.clamp(max=28)]
torch.channel_shuffle(x.view(2, 12, 6, 70).contiguous(memory_format=torch.channels_last), 2)
"""


@pytest.mark.parametrize("dtype", WHOLE)
def test_narrow_integers(rushlight, dtype):
    a, b = torch.randint(-(2**31), 2**31, (2, 4999)).to(dtype)
    a[:3] = torch.tensor([torch.iinfo(dtype).min, torch.iinfo(dtype).max, 0])
    n = torch.randint(40, a.shape).to(dtype)
    check_all(rushlight, entries(ON_INTEGERS), meta=False, a=a.clone(), b=b.clone(), n=n)


@pytest.mark.parametrize("dtype", HALVES)
def test_narrow_floats(rushlight, dtype):
    values = torch.randn(2, 9, 203) * 200
    for value in ("nan", "inf", "-inf"):
        values[torch.rand(values.shape) < 0.003] = float(value)
    x, y = values.to(dtype)
    check_all(rushlight, entries(ON_HALVES), meta=False, x=x.clone(), y=y.clone())


@pytest.mark.parametrize("dtype", [*HALVES, torch.float32, torch.uint8, torch.int32, torch.bool])
def test_scatters_that_combine(rushlight, dtype):
    x, y = torch.randint(3, (2, 21, 37)).to(dtype)
    i = torch.randint(21, x.shape)
    check_all(rushlight, entries(SCATTERS), meta=False, x=x.clone(), y=y.clone(), i=i)


@pytest.mark.parametrize(
    "dtype", [torch.uint8, torch.float16, torch.float32, torch.int64, torch.complex128]
)
def test_evenly_spaced_indices(rushlight, dtype):
    x = torch.randint(256, (4, 36, 70)).to(dtype)
    check_all(rushlight, entries(SPACED), x=x, i=torch.arange(30))


def test_evenly_spaced_indices_are_checked(rushlight):
    refusals = {"x[:, i + 1]": "out of bounds", "x.index_select(1, 28 - i)": "out of bounds"}
    check_refused(rushlight, refusals, x=torch.rand(40, 30), i=torch.arange(30))


def test_long_ranges(rushlight):
    table = """
    torch.arange(0.5, 40001); torch.arange(7, 3 * 32768 + 7, 3); torch.linspace(-1, 2, 50001)
    torch.arange(40000, dtype=torch.int32); torch.logspace(0, 1, 32768)
    """
    check_all(rushlight, entries(table), meta=False, x=torch.zeros(1))


def test_equal_finds_any_difference(rushlight):
    x = torch.rand(600, 500)
    first, last = x.clone(), x.clone()
    first[0, 0] = last[-1, -1] = 2
    table = "x.equal(x + 0); x.equal(first); x.equal(last); x.t().equal(last.t())"
    check_all(rushlight, entries(table), meta=False, x=x, first=first, last=last)


@pytest.mark.parametrize("dtype", ["quint8", "qint8"])
def test_bounds_on_codes(rushlight, dtype):
    table = """
    Q.relu(); torch.nn.functional.hardtanh(Q); Q.clamp(0.125, 1.375); Q.clamp(min=-900.0)
    Q.clamp(max=2); Q.clamp(3, 1)
    """
    quantized = f"torch.quantize_per_tensor(x, 0.25, 41, torch.{dtype})"
    expressions = [f"{entry}.int_repr()".replace("Q", quantized) for entry in entries(table)]
    check_all(rushlight, expressions, meta=False, x=torch.randn(3, 999) * 9)
