"""The tensor operators against PyTorch: values, dtypes, strides, aliasing and argument checks.

A table has one expression to a line, or several between semicolons. `x` and `y` have the shape
[2, 3, 4, 5], `mask` is a bool tensor of that shape, and `at` is the vector [2, 0, 1, 0].
"""

import re

import pytest
import torch
from expressions import entries
from harness import LEVELS, assert_same
from torch import Tensor

ELEMENTWISE = """
x + y; x - 2; torch.add(x, y, alpha=3); torch.rsub(x, y); x * y[0, :, :1]; x * 2.5; x / 4; y[0] + x
x // 2; x % 3; torch.fmod(x, 3); torch.div(x, -2, rounding_mode="trunc"); x ** 2; x ** 3; x ** 0
x.abs() ** 0.5; torch.pow(2, x.abs()); torch.float_power(x, 2); torch.atan2(x, y); torch.rsub(x, 1)
torch.copysign(x, y); torch.addcmul(x, y, y, value=2); torch.xlogy(x, y.abs() + 1); x + mask; -x
x.abs(); x.sign(); x.square(); x.floor(); x.round(); x.sin(); x.exp(); x.sigmoid(); x.sinc()
(x.abs() + 1).rsqrt(); (x.abs() + 1).log2(); x.erf(); x.nan_to_num(); x.deg2rad(); x.signbit()
x == y; x < 1; x >= y[0]; x.isfinite(); x.isnan(); x.isinf(); torch.isclose(x, y, atol=1.5)
x.clamp(-1, 2); x.clamp(min=y); x.clamp_max(0.5); torch.maximum(x, y); torch.fmin(x, y)
torch.where(mask, x, y); torch.where(x > 0, 1.5, x); x.masked_fill(mask, 7); torch.heaviside(x, y)
torch.logical_xor(x, y); x.logical_not(); (x > 0) & mask; ~mask; x.relu(); torch.threshold(x, 1, 4)
torch.gcd(x.long() * 6, y.long() * 4); torch.lcm(x.int(), y.int()); x.long() << 2; x.int() >> 1
x.long() | 3; torch.equal(x, x.clone()); torch.allclose(x, y); x.add_(y); x.mul_(2); x.relu_()
x.clamp_(0, 1); x.lt_(y); x.masked_fill_(mask[0], 1); x.zero_(); x.fill_(3); x.fill_(y[1, 1, 1, 1])
x.copy_(y[0]); torch.add(x, 1, out=y); torch.mul(x, x, out=x)
"""

ON_FLOATS = """
F.gelu(x); F.gelu(x, approximate="tanh"); F.silu(x); F.mish(x); F.elu(x, 0.5); F.selu(x)
F.celu(x, 2.0); F.leaky_relu(x, 0.2); F.hardswish(x); F.hardsigmoid(x); F.hardtanh(x); F.relu6(x)
F.softplus(x, 2.0, 3.0); F.logsigmoid(x); F.softshrink(x); F.hardshrink(x, 1.0); x.frac()
torch.lerp(x, y, 0.25); torch.lerp(x, y, y / 4); torch.hypot(x, y); torch.logaddexp(x, y)
torch.addcdiv(x, y, y.abs() + 1); x.round(decimals=1); (x / 8).logit(0.125); x * 1e5 / 1e5; x.mean()
x.mean([1, 3], True); x.nanmean(2); x.var(); x.std(1, False); torch.var_mean(x, [0, 2])
torch.linalg.vector_norm(x, 3, 1); torch.linalg.norm(x[0, 0], 1); torch.linalg.norm(x, dim=2)
torch.linalg.matrix_norm(x); torch.dist(x, y); x.renorm(2, 1, 3.0); x.logcumsumexp(2)
torch.ldexp(x, at[:, None]); torch.frexp(x); x.float().quantile(0.3, 2); x.float().histc(4, -2, 2)
x.float().nanquantile(at / 4, interpolation="midpoint")
torch.polar(x.double(), y.double()).contiguous()
"""

VIEWS = """
x.view(x.shape); x.reshape(6, 20); x.reshape(2, 3, 2, 2, -1); x.flatten(); x.flatten(1, 1)
x.flatten(2); x.ravel(); x.unflatten(2, [2, -1]); x[:, :1].squeeze(); x[:1].squeeze([0, 1])
x.unsqueeze(-2); x[:, :1].expand(7, -1, 3, -1, -1); x.expand_as(y); x.permute(3, 0, 2, 1); x.mT
x.transpose(0, -1); x[0, 0].t(); x.movedim([0, 3], [2, 0]); x.diagonal(1, 3, 1); x.unfold(3, 2, 2)
x[1]; x[:, -2:]; x[..., 1::3]; x[:, 2:1]; x.narrow(2, -3, 2); x.diagonal(9); x.detach(); x.data
x.split(2, 3); x.split([1, 2], 1); x.chunk(3, 2); x.unbind(1); x.tensor_split(3, 3); x.hsplit([1])
x.tensor_split([3, 1], 2); x.tensor_split(at[:2], 1); torch.atleast_3d(x[0, 0, 0]); x.contiguous()
torch.atleast_1d(x); torch.broadcast_tensors(x, y[0]); torch.meshgrid(at, at[1:], indexing="xy")
x.transpose_(0, 2); x.unsqueeze_(1); x[:1].squeeze_(0); x.clone().as_strided([2, 2], [1, 3], 4)
x.contiguous().view(-1); torch.permute_copy(x, [1, 0, 2, 3]); x.sum_to_size(3, 1, 5); x.size()
x.stride(1); x.numel(); x.dim(); len(x); x.is_contiguous(); x.storage_offset(); x.nbytes
"""

COPIES = """
x.clone(); x.clone(memory_format=torch.channels_last)
x.contiguous(memory_format=torch.channels_last); x.to(x.dtype); x.to(x.dtype, copy=True)
x.to("cpu"); x.to(y); x.cpu(); x.double(); x.float()
x.to(x.dtype, memory_format=torch.contiguous_format); x.to(torch.complex64); x.type_as(at)
x.to(torch.float64, memory_format=torch.channels_last); torch.as_tensor(x); x.to("meta")
torch.cat([x, y], 1); torch.cat([x, x.new_zeros([0]), mask]); torch.cat([x]); torch.stack([x, y], 2)
torch.stack([x, y], -1); torch.hstack([at, at]); torch.column_stack([at, at]); torch.dstack([x, y])
x.repeat(2, 1, 1, 2, 1); x.tile([2]); x.flip([1, 3]); x.roll([1, -7], [2, 3]); x.roll(3)
x.rot90(3, [1, 2]); x.tril(); x.triu(-1); x.triu_(2); x.diag_embed(1); x[0, 0].diag(1); at.diag()
torch.block_diag(x[0, 0], at); torch.cartesian_prod(at, at); x.slice_scatter(y[:, 1:], 1, 1)
torch.zeros_like(x); torch.full_like(x, 2.5); x.new_ones([2, 0]); x.new_full([2], 3)
torch.eye(2, 3); torch.full([2], 7); torch.arange(5); torch.arange(7, -2, -4)
torch.arange(0.5, 2, 0.25); torch.linspace(-1, 2, 7); torch.logspace(0, 2, 3)
torch.triu_indices(3, 4, 1); torch.tensor([[1], [2]]); torch.hann_window(6)
torch.hamming_window(5, False); torch.arange(3.5, dtype=torch.int64); torch.tensor(2.5)
torch.ones([3], out=x); x[0, 0].t().clone().fill_diagonal_(9, True)
"""

INDEXING = """
x[:, at]; x[:, at, at]; x[:, at, :, at]; x[:, at[:, None], at]; x[..., at - 3]; x[:, at.int()]
x.index_select(2, at); x.gather(1, y.long().abs() % 3); x.take(at - 1)
x.take_along_dim(y.argsort(2), 2); x.repeat_interleave(2, 1)
x.repeat_interleave(at, 2, output_size=3); x.index_fill(1, at - 1, 5)
x.index_put([at % 2, at], y[0, 0, 0], True); x.index_put_([mask], y[0, 0, 0, 0])
x.index_add(2, at, y, alpha=2); x.index_copy(1, at[:3], y); x.scatter(3, y.argsort(3)[:, :2], y)
x.scatter(1, y.argsort(1)[:, :1], 4); x.scatter_add_(2, y.long().abs() % 4, y)
x.scatter_reduce(1, y.long().abs() % 3, y, "amax", include_self=False)
x.scatter_reduce(1, y.long().abs() % 3, y, "mean")
x.index_reduce(2, at, y, "prod", include_self=False); x.put_(at[:3], y[0, :, 0, 0])
x.masked_scatter(mask, y); torch.isin(x, at); torch.bucketize(x, at.sort()[0])
torch.searchsorted(x.sort()[0].contiguous(), y.contiguous(), right=True)
x.index_put([mask], y[0, 0, 0, :1], True)
"""

DATA_DEPENDENT = """
x[mask]; x[:, mask[0, :, :, 0]]; x[mask[0, 0, 0, 0]]; x.masked_select(mask[0]); x.nonzero()
torch.where(mask); x.repeat_interleave(at, 2)
torch.unique(x, return_inverse=True, return_counts=True); at.bincount()
torch.unique(mask[0, 0], dim=1, return_counts=True); torch.unique_consecutive(x, return_counts=True)
x[1, 1, 1, 1].item(); int(x[0, 0, 0, 1]); float(x[0, 0, 0, 2]); bool(x[0, 0, 0, 3])
"""

REDUCTIONS = """
x.sum(); x.sum([0, 2]); x.sum(-1, True, dtype=torch.float64); mask.sum(1); x.prod(0); x.nansum(1)
x.amax([1, 2]); x.min(); x.max(2); x.min(0, True); x.aminmax(dim=1); x.argmax(); x.argmin(3, True)
x.any(); x.all(1); x[:0].all(0); x[:0].sum(0); x.count_nonzero(2); x.logsumexp([1]); x[0, 0].trace()
x.cumsum(1); x.cumprod(0); x.cummax(3); x.diff(2, 2); x.sort(stable=True, dim=1, descending=True)
x.argsort(stable=True, dim=2); x.topk(2, 2)[0]; x.kthvalue(2)[0]; x.median(); x.median(2)[0]
x.mode()[0]; x[0, 0, 0, 0].sum(0); x[0, 0, 0, 0].max(0, True); x[0, 0, 0, 0].sort()
x[0, 0, 0, 0].cumsum(-1)
"""

PRODUCTS = """
x @ y.mT; x @ y[0, 0].t(); x[0, 0] @ y.mT; x @ y[0, 0, 0]; x[0, 0, :, 0] @ y; x[:, :1] @ y[:1].mT
x[0, 0, 0].dot(y[0, 0, 0]); x[0].bmm(y[0].mT); x[0, 0].mv(y[0, 0, 0]); x[..., :0] @ y[..., :0].mT
F.linear(x, y[0, 0]); F.linear(x, y[0, 0], y[1, 0, :, 0]); F.linear(x[0, 0, 0], y[0, 0])
torch.addmm(x[1, 1, 1], x[0, 0].t(), y[0, 0])
torch.addmm(x[0, 1, :, :4], x[0, 0], y[0, 0].t(), beta=2, alpha=3)
torch.baddbmm(x[1, :, :, :1], x[0], y[0].mT); torch.addbmm(x[1, 0, :, :4], x[0], y[0].mT)
torch.outer(x[0, 0, 0], at); torch.kron(at, y[0, 0].contiguous()); torch.inner(x, y[0])
torch.linalg.cross(x, y, dim=1); torch.tensordot(x, y, dims=([1, 3], [1, 3]))
torch.einsum("abij,abkj->abik", x, y); torch.einsum("...ij,...kj->...ki", x, y[0])
torch.einsum("abcd->dbca", x); torch.einsum("aii->a", x[0, :, :, :4])
torch.einsum("abij,bkj->kiab", x, y[0])
torch.einsum("ij,kj,kl", x[0, 0], y[0, 0], y[1, 1]).contiguous()
"""

PRIMITIVES = """
torch.ops.prims.div(x, y.abs() + 1); torch.ops.prims.where(mask, x, y); torch.ops.prims.amax(x, [1])
torch.ops.prims.broadcast_in_dim(x[0, 0], [4, 2, 5], [0, 2]); torch.ops.prims.split_dim(x, 2, 2)
torch.ops.prims.collapse(x, 1, 2); torch.ops.prims.rev(x, [0]); torch.ops.prims.reshape(x, [6, 20])
torch.ops.prims.convert_element_type(x, torch.float64); torch.ops.prims.transpose(x, [1, 0, 3, 2])
"""

# An expression, and a word of its error.
MISTAKES = """
x + y[..., :2]: broadcast; mask - mask: bool; at.add_(0.5): cast; x[0].add_(y): shape
x & y: float32; torch.add(at, at, alpha=0.5): alpha; at ** -1: negative; at // 0: zero
x.clamp(): min; F.gelu(at): floating; x.half().masked_fill(mask, -1e9): overflow
x.masked_fill(x, 0): bool; torch.where(x, x, y): bool; x[:1].expand(2, -1, -1, -1).add_(1): memory
x.view(-1)[1:].add_(x.view(-1)[:-1]): overlap; x.view(7, -1): invalid; x.mT.view(-1): reshape
x[:0].view(0, -1): ambiguous; x.expand(3, 3, 4, 5): expand; x.permute(0, 1, 1, 2): once; x[2]: range
x.narrow(1, 2, 2): range; x[::0]: step; x.t(): dimensions; x.as_strided([200], [1]): bounds
x.split([1, 1], 1): sum; x.tensor_split(at.int()): int64; x.size(4): range
torch.cat([x, y[:, 1:]]): match; torch.stack([x, y[1:]]): equal; x.repeat(2): repeats
x.flip([0, 0]): once; torch.zeros([-1]): negative; torch.arange(0, 5, -1): step
torch.full([1], 300, dtype=torch.int8): overflow; x[at]: range|bounds; x[x]: long; x[mask[0]]: mask
x.index_select(1, at - 1): range|bounds; x.gather(0, at): dimensions
x.index_put([at % 2], y[:, 0]): broadcast; x.index_add(1, at, y): shape
x.scatter(0, mask.long(), y.double()): dtype; x.masked_scatter(mask, y[0, 0, 0]): source
x.repeat_interleave(at - 1, 2): negative; at.mean(): floating; x[:0].amax(0): zero
x.sum([1, -3]): once; x.topk(6): range; x.item(): 120; bool(x): ambiguous; x @ y: multiplied
x @ y.mT.double(): dtype; x.mm(y): dimensions; torch.einsum("ab,ab", x, y): subscripts
x + y.to("meta"): meta; x.to("meta").cpu(): meta; x.to("tape"): tape; at.requires_grad_(): floating
"""

LAYOUTS = {
    "contiguous": lambda t: t,
    "channels_last": lambda t: t.contiguous(memory_format=torch.channels_last),
    "gaps": lambda t: torch.stack([t.mT, t.mT], 2)[:, :, 1].mT,
}
FLOATS = [torch.float32, torch.float64, torch.float16]
HEADER = "import torch\nimport torch.nn.functional as F\nfrom torch import Tensor\n"
PARAMETERS = "x: Tensor, y: Tensor, mask: Tensor, at: Tensor"


def operands(dtype=torch.float32, layout="contiguous"):
    """Small multiples of a half, so that sums and products are exact in every dtype."""
    generator = torch.Generator().manual_seed(0)
    x, y = (torch.randint(-6, 7, (2, 3, 4, 5), generator=generator) / 2 for _ in "xy")
    mask = torch.rand(x.shape, generator=generator) < 0.5
    x, y, mask = (LAYOUTS[layout](t) for t in (x.to(dtype), y.to(dtype), mask))
    return {"x": x, "y": y, "mask": mask, "at": torch.tensor([2, 0, 1, 0])}


def in_pytorch(expression, given):
    return eval(expression, {"torch": torch, "F": torch.nn.functional, **given})


def plain(result):
    if isinstance(result, (tuple, list)):
        return [plain(item) for item in result]
    return result


def relations(result, x):
    """Whether each tensor of the result shares the memory of `x`."""
    if isinstance(result, list):
        return [relations(item, x) for item in result]
    if not isinstance(result, torch.Tensor) or result.is_meta:
        return None
    return result.untyped_storage().data_ptr() == x.untyped_storage().data_ptr()


def program(expressions):
    """Each expression gets operands of its own, and returns its `x` too."""
    steps = [
        f"def step{i}({PARAMETERS}):\n    return {expression}, x\n"
        for i, expression in enumerate(expressions)
    ]
    calls = "".join(f"step{i}(x[{i}], y[{i}], mask, at), " for i in range(len(expressions)))
    signature = "x: list[Tensor], y: list[Tensor], mask: Tensor, at: Tensor"
    return "".join([HEADER, *steps, f"def forward({signature}):\n    return ({calls})\n"])


def check(rushlight, expressions, dtype, layout, device=None, levels=LEVELS):
    given = [operands(dtype, layout) for _ in expressions]
    args = [each["x"] for each in given], [each["y"] for each in given]
    args += (given[0]["mask"], given[0]["at"])
    path = rushlight.save(program(expressions))
    runs = [rushlight.run(path, *args, options=level, device=device) for level in levels]
    for i, (expression, each) in enumerate(zip(expressions, given)):
        expected = plain([in_pytorch(expression, each), each["x"]])
        for actual in (plain(run[i]) for run in runs):
            if device == "meta":
                assert shapes(actual) == shapes(expected), expression
                continue
            assert_same(actual, expected, where=expression)
            assert relations(actual, actual[1]) == relations(expected, expected[1]), expression


def shapes(result):
    if isinstance(result, list):
        return [shapes(item) for item in result]
    return (result.dtype, result.shape) if isinstance(result, torch.Tensor) else None


TABLES = {
    "elementwise": ELEMENTWISE,
    "views": VIEWS,
    "copies": COPIES,
    "indexing": INDEXING,
    "data_dependent": DATA_DEPENDENT,
    "reductions": REDUCTIONS,
    "products": PRODUCTS,
    "primitives": PRIMITIVES,
}


@pytest.mark.parametrize("family", TABLES)
@pytest.mark.parametrize(
    ("dtype", "layout"),
    [
        (torch.float32, "contiguous"),
        (torch.float32, "gaps"),
        (torch.int32, "channels_last"),
        (torch.float16, "contiguous"),
    ],
)
def test_operators_match(rushlight, family, dtype, layout):
    check(rushlight, entries(TABLES[family]), dtype, layout)


@pytest.mark.parametrize(("dtype", "layout"), list(zip(FLOATS, LAYOUTS)))
def test_float_operators_match(rushlight, dtype, layout):
    check(rushlight, entries(ON_FLOATS), dtype, layout)


@pytest.mark.parametrize("family", ["views", "indexing", "reductions", "products", "primitives"])
def test_shapes_on_meta(rushlight, family):
    portable = [entry for entry in entries(TABLES[family]) if "tensor_split(at" not in entry]
    check(rushlight, portable, torch.float32, "contiguous", device="meta", levels=LEVELS[:1])


@pytest.mark.parametrize("mistake", entries(MISTAKES))
def test_mistakes_are_refused(rushlight, mistake):
    expression, word = mistake.rsplit(": ", 1)
    with pytest.raises((RuntimeError, IndexError, ValueError)):
        in_pytorch(expression, operands())
    source = f"{HEADER}def forward({PARAMETERS}):\n    return {expression}\n"
    message = rushlight.fails(source, *operands().values(), words=["error"], levels=LEVELS[:1])
    assert re.search(word, message.splitlines()[0]), message


def test_unchanged_tensors_keep_their_identity(rushlight):
    def identities(x: torch.Tensor):
        results = [x.to(x.dtype), x.cpu(), x.contiguous(), x.flatten(1, 1), x.type_as(x), x.add_(1)]
        results += [x.to(x.dtype, copy=True), x.view(x.shape), x.reshape(x.shape), x.detach()]
        return [result is x for result in results]

    assert rushlight.check(identities, torch.randn(2, 3)) == [True] * 6 + [False] * 4


def test_two_results_go_to_given_tensors(rushlight):
    def into(x: torch.Tensor, values: torch.Tensor, places: torch.Tensor):
        torch.topk(x, 2, values=values, indices=places)
        first = values.clone(), places.clone()
        torch.max(x, 0, max=values, max_values=places)
        return first, values, places

    rushlight.check(into, torch.randn(3, 4), torch.empty(0), torch.empty(0, dtype=torch.int64))


def test_lists_become_tensors_and_back(rushlight):
    def round_trip(rows: list[list[float]]):
        made = torch.tensor(rows, dtype=torch.float64)
        back: list[list[float]] = made.t().tolist()
        return made, back, torch.as_tensor([len(rows), 1]), torch.tensor(0.1, dtype=made.dtype)

    rushlight.check(round_trip, [[0.1, 2.0, -3.5], [4.0, 5.0, 6.0]])
    rushlight.fails(round_trip, [[1.0, 2.0], [3.0]], words=["ragged"])


def test_topk_of_long_rows_is_the_start_of_a_stable_sort(rushlight):
    def both_ends(x: Tensor, k: int):
        return x.topk(k), x.topk(k, largest=False), x.t().topk(k, 0)

    x = torch.randint(-40, 40, (4, 1003)).float()
    x[1, ::7], x[2, :990], x[3, 5:] = torch.nan, torch.nan, torch.inf
    x[2, 995] = torch.inf
    for k in (1, 20):
        up, down = ([t[:, :k] for t in x.sort(descending=d, stable=True)] for d in (False, True))
        expected = tuple(down), tuple(up), tuple(t.t() for t in down)
        rushlight.check(both_ends, x, k, expected=expected, meta=True, strides=False)


def test_set_makes_an_alias(rushlight):
    def rebind(x: Tensor):
        y, z = torch.zeros(1), torch.ones(2)
        y.set_(x[1])
        y.add_(1)
        return x, y, y.is_set_to(x[1]), z.set_(), torch.zeros(1).set_(x, 1, [2, 2], [3, 1])

    rushlight.check(rebind, torch.randn(2, 3))


def test_large_writes_in_place(rushlight):
    def write(x: Tensor, y: Tensor, counts: Tensor):
        a, b, c, d = x.clone(), x.t().clone(), x.clone(), counts.clone()
        a.mul_(y[0]).add_(a, alpha=2).clamp_(-3.0, 3.0).sigmoid_()
        b[:, ::2].lerp_(y.t()[:, ::2], 0.25).copysign_(y.t()[:, 1::2])
        c.gt_(y).add_(y.double()).nan_to_num_()
        d.remainder_(counts % 5 + 1).bitwise_xor_(3)
        turned = torch.complex(x, y).mul_(torch.complex(y, x)).exp_()
        return a, b, c, d, turned

    x, y = torch.randn(2, 70, 60).clamp(-1, 1)
    rushlight.check(write, x, y, torch.randint(100, (3000,)))
