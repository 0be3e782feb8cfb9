"""Resizing, sampling on a grid, and cutting into patches."""

import math
from typing import List, Optional, overload

from torch import Tensor
from torch._jit_internal import BroadcastingList2
from torch.ops import aten


def _nearest(
    input: Tensor, size: Optional[List[int]], scale: Optional[List[float]], exact: bool
) -> Tensor:
    if input.dim() == 3:
        if exact:
            return aten._upsample_nearest_exact1d(input, size, scale)
        return aten.upsample_nearest1d(input, size, scale)
    if input.dim() == 4:
        if exact:
            return aten._upsample_nearest_exact2d(input, size, scale)
        return aten.upsample_nearest2d(input, size, scale)
    if exact:
        return aten._upsample_nearest_exact3d(input, size, scale)
    return aten.upsample_nearest3d(input, size, scale)


def _area(input: Tensor, size: List[int]) -> Tensor:
    if input.dim() == 3:
        return aten.adaptive_avg_pool1d(input, size)
    if input.dim() == 4:
        return aten.adaptive_avg_pool2d(input, size)
    return aten.adaptive_avg_pool3d(input, size)


def _smooth(
    input: Tensor,
    size: Optional[List[int]],
    scale: Optional[List[float]],
    mode: str,
    corners: bool,
    antialias: bool,
) -> Tensor:
    if mode == "linear":
        return aten.upsample_linear1d(input, size, corners, scale)
    if mode == "bilinear":
        if antialias:
            return aten._upsample_bilinear2d_aa(input, size, corners, scale)
        return aten.upsample_bilinear2d(input, size, corners, scale)
    if mode == "bicubic":
        if antialias:
            return aten._upsample_bicubic2d_aa(input, size, corners, scale)
        return aten.upsample_bicubic2d(input, size, corners, scale)
    if mode == "lanczos" and antialias and not corners:
        return aten._upsample_lanczos2d_aa(input, size, corners, scale)
    if mode == "trilinear":
        return aten.upsample_trilinear3d(input, size, corners, scale)
    raise NotImplementedError(f"interpolate does not support the mode '{mode}'")


def _resize(
    input: Tensor,
    size: Optional[List[int]],
    scale: Optional[List[float]],
    mode: str,
    align_corners: Optional[bool],
    recompute: bool,
    antialias: bool,
) -> Tensor:
    if input.dim() < 3 or input.dim() > 5:
        raise NotImplementedError(f"interpolate needs a 3D, 4D or 5D input, not {input.dim()}D")
    if (size is None) == (scale is None):
        raise ValueError("interpolate needs either size or scale_factor, and only one of them")
    if size is not None and recompute:
        raise ValueError("recompute_scale_factor has no meaning with an explicit size")
    if antialias and mode != "bilinear" and mode != "bicubic" and mode != "lanczos":
        raise ValueError("antialias needs the mode 'bilinear', 'bicubic' or 'lanczos'")
    if scale is not None and (recompute or mode == "area"):
        size = [math.floor(input.size(2 + i) * scale[i]) for i in range(len(scale))]
        scale = None
    if mode != "nearest" and mode != "nearest-exact" and mode != "area":
        corners = align_corners is not None and align_corners
        return _smooth(input, size, scale, mode, corners, antialias)
    if align_corners is not None:
        raise ValueError(f"align_corners has no meaning in the mode '{mode}'")
    if mode == "area" and size is not None:
        return _area(input, size)
    return _nearest(input, size, scale, mode == "nearest-exact")


@overload
def _sizes(input: Tensor, given: Optional[int]) -> Optional[List[int]]:
    return None if given is None else [given] * (input.dim() - 2)


@overload
def _sizes(input: Tensor, given: Optional[List[int]]) -> Optional[List[int]]:
    return given


@overload
def _scales(input: Tensor, given: Optional[float]) -> Optional[List[float]]:
    return None if given is None else [given] * (input.dim() - 2)


@overload
def _scales(input: Tensor, given: Optional[List[float]]) -> Optional[List[float]]:
    return given


@overload
def interpolate(
    input: Tensor,
    size: Optional[int] = None,
    scale_factor: Optional[float] = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
    recompute_scale_factor: Optional[bool] = None,
    antialias: bool = False,
) -> Tensor: ...


@overload
def interpolate(
    input: Tensor,
    size: Optional[int] = None,
    scale_factor: Optional[List[float]] = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
    recompute_scale_factor: Optional[bool] = None,
    antialias: bool = False,
) -> Tensor: ...


@overload
def interpolate(
    input: Tensor,
    size: Optional[List[int]] = None,
    scale_factor: Optional[float] = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
    recompute_scale_factor: Optional[bool] = None,
    antialias: bool = False,
) -> Tensor: ...


@overload
def interpolate(
    input: Tensor,
    size: Optional[List[int]] = None,
    scale_factor: Optional[List[float]] = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
    recompute_scale_factor: Optional[bool] = None,
    antialias: bool = False,
) -> Tensor: ...


def interpolate(input, size, scale_factor, mode, align_corners, recompute_scale_factor, antialias):
    sizes, scales = _sizes(input, size), _scales(input, scale_factor)
    recompute = recompute_scale_factor is not None and recompute_scale_factor
    return _resize(input, sizes, scales, mode, align_corners, recompute, antialias)


upsample = interpolate


@overload
def upsample_nearest(
    input: Tensor, size: Optional[int] = None, scale_factor: Optional[float] = None
) -> Tensor: ...


@overload
def upsample_nearest(
    input: Tensor, size: Optional[List[int]] = None, scale_factor: Optional[float] = None
) -> Tensor: ...


def upsample_nearest(input, size, scale_factor):
    return interpolate(input, size, scale_factor)


def upsample_bilinear(
    input: Tensor,
    size: Optional[BroadcastingList2[int]] = None,
    scale_factor: Optional[BroadcastingList2[float]] = None,
) -> Tensor:
    return interpolate(input, size, scale_factor, "bilinear", True)


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: Optional[bool] = None,
) -> Tensor:
    modes, paddings = ["bilinear", "nearest", "bicubic"], ["zeros", "border", "reflection"]
    if mode not in modes:
        raise ValueError(f"grid_sample has no mode '{mode}', only {modes}")
    if padding_mode not in paddings:
        raise ValueError(f"grid_sample has no padding_mode '{padding_mode}', only {paddings}")
    corners = align_corners is not None and align_corners
    return aten.grid_sampler(input, grid, modes.index(mode), paddings.index(padding_mode), corners)


def affine_grid(theta: Tensor, size: List[int], align_corners: Optional[bool] = None) -> Tensor:
    return aten.affine_grid_generator(theta, size, align_corners is not None and align_corners)


def unfold(
    input: Tensor,
    kernel_size: BroadcastingList2[int],
    dilation: BroadcastingList2[int] = 1,
    padding: BroadcastingList2[int] = 0,
    stride: BroadcastingList2[int] = 1,
) -> Tensor:
    return aten.im2col(input, kernel_size, dilation, padding, stride)


def fold(
    input: Tensor,
    output_size: BroadcastingList2[int],
    kernel_size: BroadcastingList2[int],
    dilation: BroadcastingList2[int] = 1,
    padding: BroadcastingList2[int] = 0,
    stride: BroadcastingList2[int] = 1,
) -> Tensor:
    return aten.col2im(input, output_size, kernel_size, dilation, padding, stride)
