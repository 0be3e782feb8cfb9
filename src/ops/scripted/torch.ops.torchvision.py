"""The operators of torchvision that are compositions. The others are in the registry."""

import torch
from torch import Tensor


def _sampled(planes: Tensor, y: Tensor, x: Tensor, height: int, width: int) -> Tensor:
    """Bilinear samples of planes[N, G, C, pixels] at [N, G, 1, places], with zeros outside."""
    top, left = y.floor(), x.floor()
    total = planes.new_zeros([])
    for row, row_share in [(top, top + 1 - y), (top + 1, y - top)]:
        for column, column_share in [(left, left + 1 - x), (left + 1, x - left)]:
            inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)
            pixel = torch.where(inside, row.long() * width + column.long(), 0)
            values = planes.gather(3, pixel.expand(-1, -1, planes.size(2), -1))
            total = total + torch.where(inside, values * (row_share * column_share), 0)
    return total


def _taps(size: int, dilation: int, count: int, stride: int, pad: int, like: Tensor) -> Tensor:
    """Where each tap of a kernel lies for each output, along one axis: [size, count]."""
    outputs = torch.arange(count, device=like.device) * stride - pad
    return (torch.arange(size, device=like.device)[:, None] * dilation + outputs).to(like.dtype)


def deform_conv2d(
    input: Tensor,
    weight: Tensor,
    offset: Tensor,
    mask: Tensor,
    bias: Tensor,
    stride_h: int,
    stride_w: int,
    pad_h: int,
    pad_w: int,
    dilation_h: int,
    dilation_w: int,
    groups: int,
    offset_groups: int,
    use_mask: bool,
) -> Tensor:
    if min([stride_h, stride_w, dilation_h, dilation_w, groups, offset_groups]) <= 0:
        raise RuntimeError("the strides, dilations and groups of deform_conv2d must be positive")
    batch, channels, height, width = input.shape
    outputs, grouped, kernel_h, kernel_w = weight.shape
    out_h = (height + 2 * pad_h - dilation_h * (kernel_h - 1) - 1) // stride_h + 1
    out_w = (width + 2 * pad_w - dilation_w * (kernel_w - 1) - 1) // stride_w + 1
    taps = kernel_h * kernel_w
    wanted = [batch, offset_groups * taps * 2, out_h, out_w]
    if offset.shape != wanted or grouped * groups != channels:
        raise RuntimeError(
            f"deform_conv2d of {input.shape} by a weight of shape {weight.shape} in {groups} "
            f"group(s) needs offsets of shape {wanted}, but got {offset.shape}"
        )
    kind = torch.float64 if input.dtype == torch.float64 else torch.float32
    shifts = offset.to(kind).reshape(batch, offset_groups, kernel_h, kernel_w, 2, out_h, out_w)
    rows = _taps(kernel_h, dilation_h, out_h, stride_h, pad_h, shifts)[:, None, :, None]
    columns = _taps(kernel_w, dilation_w, out_w, stride_w, pad_w, shifts)[:, None]
    places = [batch, offset_groups, 1, taps * out_h * out_w]
    y = (shifts.select(4, 0) + rows).reshape(places)
    x = (shifts.select(4, 1) + columns).reshape(places)
    planes = input.to(kind).reshape(batch, offset_groups, channels // offset_groups, height * width)
    samples = _sampled(planes, y, x, height, width)
    if use_mask:
        samples = samples * mask.reshape(places)
    windows = samples.reshape(batch, groups, grouped * taps, out_h * out_w)
    sums = weight.to(kind).reshape(groups, outputs // groups, grouped * taps) @ windows
    return (sums.reshape(batch, outputs, out_h, out_w) + bias.view(outputs, 1, 1)).to(input.dtype)


def qnms(dets: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    """Of codes, whose overlaps and order are those of the numbers that they stand for."""
    return torch.ops.torchvision.nms(dets.float(), scores.float(), iou_threshold)


def qroi_align(
    input: Tensor,
    rois: Tensor,
    input_scale: float,
    input_zero_point: int,
    rois_scale: float,
    rois_zero_point: int,
    spatial_scale: float,
    pooled_height: int,
    pooled_width: int,
    sampling_ratio: int,
    aligned: bool,
) -> Tensor:
    if input.size(0) != 1:
        raise RuntimeError("a quantized roi_align takes one image at a time")
    regions = (rois.float() - rois_zero_point) * rois_scale
    regions[:, 0] = 0
    bins = spatial_scale, pooled_height, pooled_width, sampling_ratio, aligned
    means = torch.ops.torchvision.roi_align(input.float() - input_zero_point, regions, *bins)
    return (means.round() + input_zero_point).to(input.dtype)
