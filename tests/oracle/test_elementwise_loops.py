"""The vector loops behind formulas, conversions and copies, on tensors that fill several tiles."""

import math

import pytest
import torch
from expressions import check_all, entries

FLOATS = [torch.float32, torch.float64]
NARROW = [torch.uint8, torch.int8, torch.int16, torch.int32]
ENDS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -3.0, 1e-30, 1e30, math.inf, -math.inf, math.nan]

CHAINS = """
(x * y + 1) * x - y; 2 / (3 - x.abs().sqrt()).square(); (x + y).clamp(-1, 1) * s; -(x / s) - y
torch.maximum(x - y, y).neg(); (x * 2).add_(y).mul_(y); x[:100] * y[:100] + s; x.lerp(y, 0.7)
x.lerp(y, y.sigmoid()); (x.half() * 3 + 1).float() * y; y.clone().mul_(x).sub_(1).div_(3)
torch.where(x > y, x * 2, y - 1) + 1; torch.where(x.abs() <= 1, 0.0, y); x.sign()
torch.where(x.round() != 0, s, y); torch.where(s < 2, s, -s) * x; torch.where(x.sqrt() != y, x, 3.0)
"""

FUNCTIONS = """
x.floor(); x.ceil(); x.round(); x.trunc(); x.tan(); x.asin(); x.acos(); x.atan(); x.sinh(); x.cosh()
x.asinh(); x.acosh(); x.atanh(); x.log2(); x.log10(); x.exp2(); x.erfc(); x.pow(1.7); 1.5**x
x.pow(y); x.atan2(y); x.copysign(y); x.hypot(y); x.fmod(y.clamp(0.5, 9)).nan_to_num() * (x < 9)
F.mish(x); F.logsigmoid(x); F.softplus(x); F.leaky_relu(x); F.hardsigmoid(x); F.silu(x)
"""

SPECIAL = """
x.lgamma(); (x * 30).lgamma(); p.digamma(); (u * 2 - 1).erfinv(); special.ndtri(u**9)
special.i0e(x * 9); special.i1e(x * 9); special.i0(x * 4); special.i1(x * 4)
torch.arange(1.0, 3.0, device=x.device).lgamma().reciprocal()
"""

INTEGERS = """
a + b; a * b - a; (a & 15) | b; a ^ 77; a < b; (a + b) < 100; a == 3; torch.maximum(a * 3, b)
torch.where(a > b, a - b, b); a.clamp(3, 90); a // 7; a % -7
a // (b | 1); a.fmod(b | 1); (a + b).float(); (a - b).long() * 3; a >> 2; 5 - a; (a + b).double()
"""

LAYOUTS = """
x.transpose(1, 2).contiguous(); x.permute(1, 2, 0).contiguous(); x[:2].permute(1, 2, 0).contiguous()
x.view(-1, 3).t().contiguous(); x.view(-1, 4)[:, 1].clone(); x.view(-1, 2)[:, 1].float()
x.transpose(1, 2).float().contiguous(); x[:, :5].transpose(1, 2).contiguous(); x[..., 3:12].clone()
x[0, 0, :3].expand(50, 3).clone(); x[0, :, :1].expand(-1, 3).clone(); torch.stack([x, x], -1)
x.flip(2); x.flip(0, 2); x.flatten()[5:].flip(0); x.view(3, -1).flip(0, 1)
x.permute(2, 0, 1).flip(0)
x.tril(3); x.triu(-1000); x.view(-1, 4, 3) + x.view(-1, 4, 3)[:, :1]
x.view(-1, 3, 4) * x.view(3, 4, -1)[..., 0]; x.view(-1, 2, 6) * x.view(-1, 2, 6)[:, :1, :1]
x.view(-1, 3, 12)[:, :2, :7] * x.view(-1, 3, 12)[:, 1:, :1]
x.clone().view(-1, 3, 4)[:, :2, :3].mul_(x[0, 0, :3])
"""


def spelled(table):
    names = {"F.": "torch.nn.functional.", "special.": "torch.special."}
    for short, long in names.items():
        table = table.replace(short, long)
    return entries(table)


@pytest.mark.parametrize("dtype", FLOATS)
def test_chains_of_cheap_steps(rushlight, dtype):
    x, y = torch.randn(2, 1301, dtype=dtype)
    check_all(rushlight, entries(CHAINS), x=x.clone(), y=y.clone(), s=torch.tensor(1.5))


@pytest.mark.parametrize("dtype", FLOATS)
def test_functions(rushlight, dtype):
    ends = torch.cartesian_prod(*[torch.tensor(ENDS, dtype=dtype)] * 2)
    x, y = torch.cat([ends, torch.randn(601, 2, dtype=dtype) * 3]).t()
    check_all(rushlight, spelled(FUNCTIONS), meta=False, x=x.clone(), y=y.clone())


@pytest.mark.parametrize("dtype", FLOATS)
def test_special_functions_that_are_formulas(rushlight, dtype):
    x, u = torch.randn(999, dtype=dtype) * 3, torch.rand(999, dtype=dtype)
    check_all(rushlight, spelled(SPECIAL), x=x, u=u, p=u * 20)


@pytest.mark.parametrize("dtype", [*NARROW, torch.int64])
def test_integers_wrap(rushlight, dtype):
    a, b = (torch.randint(-(2**62), 2**62, (2, 1301)) >> torch.arange(1301) // 40).to(dtype)
    expressions = [entry for entry in entries(INTEGERS) if "-7" not in entry or dtype.is_signed]
    check_all(rushlight, expressions, meta=False, a=a.clone(), b=b.clone())


@pytest.mark.parametrize("dtype", [torch.uint8, torch.bfloat16, *FLOATS])
def test_layouts(rushlight, dtype):
    check_all(rushlight, entries(LAYOUTS), x=torch.randint(16, (3, 36, 70)).to(dtype))


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128])
def test_complex_arithmetic(rushlight, dtype):
    z, w = torch.randn(2, 701, dtype=dtype)
    w[:3] = torch.tensor([0, 2, 3j])
    table = "z * w - z; z / w; -z + w; (z * 1e25).abs(); (w * 1e-25).abs() * 1e25; z[1:] + z[:-1]"
    check_all(rushlight, entries(table), z=z.clone(), w=w.clone())
