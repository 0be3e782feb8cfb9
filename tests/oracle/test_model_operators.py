"""Operators that the code of PyTorch's and others' libraries calls."""

import torch
from expressions import check_all, check_refused


def test_lanczos_resizing(rushlight):
    expressions = [
        f"torch.nn.functional.interpolate({image}, {size}, mode='lanczos', antialias=True)"
        for image in ("x", "x.double()", "(x * 255).byte()")
        for size in ([5, 30], [19, 4])
    ]
    check_all(rushlight, expressions, x=torch.rand(2, 3, 13, 17))


def test_segment_reduce(rushlight):
    forms = [
        "lengths=lengths",
        "lengths=lengths, initial=0.5",
        "offsets=lengths.cumsum(0)",
        "lengths=torch.stack([lengths[1:] // 2 + lengths[1:] % 2] * 7), axis=1",
    ]
    expressions = [
        f"torch.ops.aten.segment_reduce(x, '{kind}', {form})"
        for kind in ("sum", "mean", "max", "min", "prod")
        for form in forms
    ]
    tensors = {"x": torch.randn(7, 3, 2), "lengths": torch.tensor([2, 0, 4, 1])}
    check_all(rushlight, expressions, **tensors)
    refused = {"torch.ops.aten.segment_reduce(x, 'sum', lengths=lengths + 1)": "add up"}
    check_refused(rushlight, refused, **tensors)


def test_grouped_products(rushlight):
    expressions = [
        "torch._grouped_mm(rows, stack, ends)",
        "torch._grouped_mm(stack, rows.t(), ends)",
        "torch._grouped_mm(rows.t(), rows, ends)",
        "torch._grouped_mm(stack, stack)",
    ]
    ends = torch.tensor([4, 4, 12], dtype=torch.int32)
    rows, stack = torch.randn(12, 8), torch.randn(3, 8, 8)
    check_all(rushlight, expressions, meta=False, rows=rows, stack=stack, ends=ends)
