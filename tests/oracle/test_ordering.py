"""Sorting, searching, suppression, indexing and draws, at sizes that reach each method."""

import pytest
import torch
import torchvision  # noqa: F401
from expressions import check_all, check_refused, entries
from test_random import check_stream

NAN, INF = float("nan"), float("inf")


def spoiled(x):
    """With ties, both zeros, infinities and NaNs of both signs."""
    x = x.clone()
    for value in (0.0, -0.0, INF, -INF, NAN, -NAN, 1.5):
        x[torch.rand(x.shape) < 0.03] = value
    return x


def keys_of(dtype, *shape):
    if dtype.is_floating_point:
        return spoiled(torch.randn(shape, dtype=torch.float64)).to(dtype)
    if dtype == torch.bool:
        return torch.rand(shape) < 0.5
    x = torch.randint(-(2**63), 2**63 - 1, shape) >> torch.randint(64, shape)
    return x.to(dtype)


@pytest.mark.parametrize(
    "dtype", [torch.float32, torch.float64, torch.float16, torch.int64, torch.int16, torch.bool]
)
def test_sorts_are_stable(rushlight, dtype):
    expressions = [
        f"{view}.sort(stable=True, dim={dim}, descending={descending})"
        for view in ("x", "x[:, :17]", "x[:, :161].t()", "x.flatten()")
        for dim in (0, -1)
        for descending in (False, True)
    ]
    check_all(rushlight, expressions, x=keys_of(dtype, 33, 2100))


def test_keys_that_differ_only_in_low_bits(rushlight):
    x = 1e9 + torch.rand(5000, dtype=torch.float64) * 1e-3
    x[::100] = -torch.rand(50, dtype=torch.float64)
    i = torch.randint(3, (5000,)) * 2**60 + torch.randint(2**20, (5000,))
    expressions = ["x.sort(stable=True)", "i.sort(stable=True)", "i.sort()[0].argsort(stable=True)"]
    expressions += [
        "i.argsort().sort()[0].argsort(0, True)",
        "x.topk(0)",
        "x.view(2, -1)[:, :0].sort()",
    ]
    check_all(rushlight, expressions, x=x, i=i)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int32])
def test_selection(rushlight, dtype):
    """PyTorch leaves open which of equal elements it picks, so only `x` shows its positions."""
    expressions = []
    for name, part in (("x", ""), ("ties", "[0]"), ("few", "[0]"), ("x.sort()[0]", "")):
        expressions += [f"{name}.topk({k}, 1, {k % 2 == 0}){part}" for k in (1, 6, 51, 900, 2999)]
        expressions += [f"{name}.kthvalue({k}){part}" for k in (1, 20, 1500, 3001)]
        for view in (name, f"{name}[:, :70]", f"{name}[:, :9]"):
            expressions += [f"{view}.median(1){part}", f"{view}.nanmedian(0){part}"]
        expressions += [f"{name}.t().topk(3, 0){part}", f"{name}.nanmedian()"]
    if dtype.is_floating_point:
        expressions += ["x.quantile(0.3, 1)", "few.nanquantile(0.9)", "few.quantile(0.5, 0)"]
    x = (torch.randperm(5 * 3001).view(5, -1) - 7000).to(dtype)
    few = torch.randn(5, 3001).relu().round().to(dtype)
    if dtype.is_floating_point:
        few[1, 5] = NAN
    check_all(rushlight, expressions, meta=False, x=x, ties=keys_of(dtype, 5, 3001), few=few)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16, torch.int32])
def test_search(rushlight, dtype):
    expressions = [
        f"torch.searchsorted({rows}.contiguous(), x, right={right})"
        for rows in ("s", "s[0]", "s[:, :1]", "s[:, 40:104]", "s[1, -7:]", "x")
        for right in (False, True)
    ]
    expressions += ["torch.bucketize(x.double(), s[2])", "torch.searchsorted(s[0], 0.25)"]
    check_all(rushlight, expressions, s=keys_of(dtype, 3, 200).sort()[0], x=keys_of(dtype, 3, 131))


def test_distinct_values(rushlight):
    expressions = [
        f"torch._unique2({x}, True, {inverse}, {counts})"
        for x in ("i", "i.t().char()", "i.abs()", "i * 1000003", "i / 4", "i + big", "i * 0")
        for inverse, counts in ((True, True), (True, False), (False, False))
    ]
    expressions += entries("""
        torch.unique_consecutive(i // 300, True, True)
        torch.ops.aten.unique_dim(i[:, :3] // 200, 0)
        torch.isin(i, i[0]); torch.isin(i.t(), i[0] // 9, invert=True); torch.isin(i * big, i[0])
        torch.isin(i + big, i[0] + big); torch.isin(i[0, 0], i); torch.isin(i.char(), i[0].char())
        torch.bincount(i.flatten().abs()); torch.histc(i / 7, 13, -20, 30)
        torch.repeat_interleave(i.flatten() % 3); torch.repeat_interleave(i[0] * 0)
    """)
    tensors = {"i": torch.randint(-400, 400, (50, 41)), "big": torch.tensor(2**63 - 400)}
    check_all(rushlight, expressions, meta=False, **tensors)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_suppression(rushlight, dtype):
    corners = torch.rand(1500, 2, dtype=dtype) * 300
    boxes = torch.cat([corners, corners + torch.rand(1500, 2, dtype=dtype) ** 3 * 200 - 2], 1)
    expressions = [
        f"torch.ops.torchvision.nms({given}, scores, {limit})"
        for given in ("boxes", "(boxes / 20).round()", "boxes * 1e-22", "boxes + 1e8", "odd")
        for limit in (-0.5, 0.0, 0.01, 0.2, 1 / 3, 0.5, 0.9, 1.0)
    ]
    tensors = {"boxes": boxes, "odd": spoiled(boxes), "scores": spoiled(boxes[:, 0])}
    check_all(rushlight, expressions, meta=False, **tensors)


@pytest.mark.parametrize("dtype", [torch.float32, torch.int64, torch.uint8])
def test_indexing(rushlight, dtype):
    expressions = entries("""
        x.gather(1, i); x.gather(0, i); x.gather(1, i[:, :3]); x.t().gather(1, i[:40, :5])
        x[:, i[0] - 40]; x[i, i - 20]; x[i[:, :2], :3]; x.scatter(1, i[:, :4], x)
        x.scatter(0, i[:, :4], x); x.scatter(1, i, 7); x.scatter_add(0, i, x)
        x.t().scatter_add(1, i[:40], x); x.scatter_reduce(1, i[:, :5], x, "amax")
        x.index_add(0, i[:, 0], x); x.index_add(1, i[0], x)
        x.scatter_reduce(0, i[:, :1].expand(300, 40), x, "mean", include_self=False)
        x.scatter_reduce(0, i[:, :1].expand(300, 9), x, "mean"); x.scatter_reduce(1, i, x, "mean")
        x.index_reduce(1, i[0], x, "mean")
        x[i > 20]; x.t()[i.t() > 38]; x.view(2, 150, 40)[:, i[:150] > 5]; x.masked_select(i[0] > 9)
        x.view(300, 8, 5)[i[:, :8] > 9]; x.index_put([i > 9], x[i > 9] + 1)
        (i > 3).nonzero(); (i > 38).view(10, 30, 5, 8).nonzero(); (i >= 0).flatten().nonzero()
        x.masked_scatter(i > 9, x.t()); x.masked_scatter(i[:, :1] > 9, x)
        x.masked_scatter(i[0] > 9, x); x.masked_scatter(i[0, 0] >= 0, x + 1)
        x.t().clone().masked_scatter_(i[:, 0] > 9, x); x.masked_scatter(i < 0, x[:0])
    """)
    tensors = {"x": torch.randint(6, (300, 40)).to(dtype), "i": torch.randint(40, (300, 40))}
    check_all(rushlight, expressions, meta=False, **tensors)


def test_extremes_of_scattered_elements(rushlight):
    expressions = [f"x.scatter_reduce(0, i, x.flip(0), '{name}')" for name in ("amax", "amin")]
    check_all(rushlight, expressions, x=spoiled(torch.randn(500)), i=torch.randint(90, (500,)))


def test_bad_indices(rushlight):
    refusals = {
        "x.gather(0, i)": "index -1 is",
        "x[i - 40]": "index -41 is",
        "x.view(40, 1)[i + 1, i * 0]": "index 40 is",
        "x.scatter_add(0, i + 1, x[i])": "index 40 is",
        "x.scatter_reduce(0, i, x[i], 'amax')": "index -1 is",
    }
    check_refused(rushlight, refusals, x=torch.randn(40), i=torch.arange(39, -2, -1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_long_draws(rushlight, dtype):
    draws = entries("""
        torch.rand(5); torch.randn_like(x); torch.randn_like(x[0]); torch.randn_like(x[:, :16])
        x.t().clone().normal_(); torch.randn([3]); torch.randint(268435455, [3000])
        torch.randint(-3, 4, [700]); torch.dropout(x, 0.4, True); torch.multinomial(x, 9)
        torch.multinomial(x, 300, True); torch.randperm(2000); torch.rand_like(x)
    """)
    check_stream(rushlight, 11, draws, torch.rand(3, 1111, dtype=dtype))
