"""The operators of torchvision."""

import pytest
import torch
from expressions import check_all, check_refused
from harness import assert_same
from torch import Tensor, nn
from torchvision import ops

V = "torch.ops.torchvision"


def boxes(count, side, dtype=torch.float32):
    """Some reach past the picture, and some are smaller than a pixel."""
    corners = torch.rand(count, 2, dtype=dtype) * side * 1.2 - side * 0.2
    return torch.cat([corners, corners + torch.rand(count, 2, dtype=dtype) ** 2 * side], 1)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_nms(rushlight, dtype):
    expressions = [f"{V}.nms(boxes, scores, {limit})" for limit in (0.0, 0.3, 0.7)]
    expressions += [f"{V}.nms(boxes, scores.round(), 0.4)", f"{V}.nms(boxes[:0], scores[:0], 0.5)"]
    expressions += [f"{V}.qnms(boxes.clamp(0).byte(), (scores.abs() * 30).byte(), 0.31)"]
    tensors = {"boxes": boxes(200, 50, dtype), "scores": torch.randn(200, dtype=dtype)}
    check_all(rushlight, expressions[: 6 if dtype == torch.float32 else 5], meta=False, **tensors)


def test_rotated_overlaps(rushlight):
    def overlaps(a: Tensor, b: Tensor):
        return torch.ops.torchvision.box_iou_rotated(a, b)

    a = torch.rand(30, 5) * torch.tensor([10, 10, 12, 12, 720]) - torch.tensor([0, 0, 0, 0, 360])
    a[0, 2] = 0
    a[1:4, 4] = torch.tensor([0, 90, 180])
    rushlight.check(overlaps, a, a[:20] + 0.25, meta=True)
    rushlight.check(overlaps, a.double(), a[:0].double())
    assert_same(rushlight.run(overlaps, a[1:], a[1:]).diag(), torch.ones(29))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_regions(rushlight, dtype):
    expressions = [
        f"{V}.roi_align(x, rois, 0.5, 3, 4, 2, False)",
        f"{V}.roi_align(x, rois, 0.5, 2, 2, -1, True)",
        f"{V}.roi_align(x.transpose(2, 3), rois, 0.25, 1, 5, 0, False)",
        f"{V}.roi_align(x, rois[:0], 0.5, 3, 4, 2, False)",
        f"{V}.roi_pool(x, rois, 0.5, 3, 4)",
        f"{V}.ps_roi_align(x, rois, 0.5, 2, 3, 2)",
        f"{V}.ps_roi_align(x, rois, 0.5, 3, 1, -1)",
        f"{V}.ps_roi_pool(x, rois, 0.5, 2, 3)",
    ]
    rois = torch.cat([torch.randint(2, (25, 1)), boxes(25, 30, dtype)], 1)
    check_all(rushlight, expressions, x=torch.randn(2, 18, 13, 16, dtype=dtype), rois=rois)


def test_gradients_of_regions(rushlight):
    def saliency(x: Tensor, rois: Tensor):
        x = x.requires_grad_()
        pooled = [
            ops.roi_align(x, rois, (3, 2), 0.5, -1, True),
            ops.roi_pool(x, rois, (2, 2), 0.5),
            ops.ps_roi_align(x, rois, 2, 0.5, 2),
            ops.ps_roi_pool(x, rois, 2, 0.5),
        ]
        return [torch.autograd.grad([bins.sin().sum()], [x])[0] for bins in pooled]

    rois = torch.cat([torch.randint(2, (9, 1)), boxes(9, 14).clamp(0)], 1)
    # torchvision reads past a batch that is too small for the regions.
    rushlight.check(saliency, torch.randn(2, 12, 13, 16), rois, meta=True, reshapes=False)


def test_quantized_regions(rushlight):
    def align(x: Tensor, rois: Tensor):
        return torch.ops.torchvision.qroi_align(x, rois, 0.03, 120, 0.21, 30, 0.5, 3, 3, 2, True)

    rois = nn.functional.pad(boxes(9, 20) / 0.21 + 30, [1, 0]).byte()
    rushlight.check(align, torch.randint(256, (1, 4, 13, 16), dtype=torch.uint8), rois)


class Deformed(nn.Module):
    def __init__(self):
        super().__init__()
        self.plain = ops.DeformConv2d(6, 4, (3, 2), (2, 1), (1, 2), (1, 2), groups=2)

    def forward(self, x: Tensor, offsets: Tensor, mask: Tensor):
        x = x.requires_grad_()
        results = self.plain(x, offsets), self.plain(x, offsets, mask)
        return results, torch.autograd.grad([results[1].sum()], [x])


def test_deformable_convolution(rushlight):
    x, offsets = torch.randn(2, 6, 9, 8), 3 * torch.randn(2, 36, 5, 10)
    rushlight.check(Deformed(), x, offsets, torch.rand(2, 18, 5, 10), meta=True)
    rushlight.fails(Deformed(), x, offsets[:, :, 1:], x, words=["needs offsets of shape"])


def test_bad_arguments_are_refused(rushlight):
    tensors = {"x": torch.randn(2, 5, 4, 4), "rois": torch.tensor([[0.0, 0, 0, 3, 3]])}
    refused = {
        f"{V}.nms(rois, rois[0], 0.5)": "[N, 4]",
        f"{V}.roi_align(x, rois[:, 1:], 1.0, 2, 2, 2, False)": "[K, 5]",
        f"{V}.ps_roi_pool(x, rois, 1.0, 2, 2)": "multiple",
    }
    check_refused(rushlight, refused, **tensors)

    def pool(x: Tensor, rois: Tensor):
        return torch.ops.torchvision.roi_align(x, rois, 1.0, 2, 2, -1, False)

    for column, value, words in [(0, 2.0, "image 2"), (0, -1.0, "image -1"), (3, 1e30, "too far")]:
        rois = tensors["rois"].clone()
        rois[0, column] = value
        rushlight.fails(pool, tensors["x"], rois, words=[words], levels=[()])
