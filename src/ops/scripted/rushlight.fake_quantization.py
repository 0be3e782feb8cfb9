"""The aten:: operators of a model that has been prepared for quantization, and not converted."""

import math
from typing import Tuple, overload

import torch
from torch import Tensor


def _snapped(
    x: Tensor, scale: Tensor, zero_point: Tensor, lowest: int, highest: int
) -> Tuple[Tensor, Tensor]:
    """The nearest values that have codes, and where the code is in range."""
    if lowest > highest:
        raise RuntimeError("quant_min must not be greater than quant_max")
    if not x.is_floating_point():
        raise RuntimeError("only a floating point tensor can be fake-quantized")
    step = scale.float()
    wide = x if x.dtype == torch.float64 else x.float()
    if zero_point.is_floating_point():
        codes = (wide * step.reciprocal() + zero_point).round()
    else:
        codes = (wide * step.reciprocal()).round() + zero_point
    snapped = ((codes.clamp(lowest, highest) - zero_point) * step).to(x.dtype)
    inside = (codes >= lowest) & (codes <= highest)
    if not x.requires_grad:
        return snapped, inside
    # The gradient passes straight through, wherever the code is in range.
    return snapped.detach() + torch.where(inside, x - x.detach(), 0), inside


def _along(numbers: Tensor, x: Tensor, axis: int) -> Tensor:
    sizes = [1] * x.dim()
    sizes[axis] = x.size(axis)
    return numbers.reshape(sizes)


def fake_quantize_per_tensor_affine_cachemask(
    self: Tensor, scale: float, zero_point: int, quant_min: int, quant_max: int
) -> Tuple[Tensor, Tensor]:
    return _snapped(self, torch.tensor(scale), torch.tensor(zero_point), quant_min, quant_max)


def _fake_quantize_per_tensor_affine_cachemask_tensor_qparams(
    self: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    fake_quant_enabled: Tensor,
    quant_min: int,
    quant_max: int,
) -> Tuple[Tensor, Tensor]:
    snapped, inside = _snapped(
        self, scale.reshape([]), zero_point.reshape([]), quant_min, quant_max
    )
    is_off = fake_quant_enabled.reshape([]) == 0
    return torch.where(is_off, self, snapped), inside | is_off


def fake_quantize_per_channel_affine_cachemask(
    self: Tensor, scale: Tensor, zero_point: Tensor, axis: int, quant_min: int, quant_max: int
) -> Tuple[Tensor, Tensor]:
    steps, points = _along(scale, self, axis), _along(zero_point, self, axis)
    return _snapped(self, steps, points, quant_min, quant_max)


@overload
def fake_quantize_per_tensor_affine(
    self: Tensor, scale: float, zero_point: int, quant_min: int, quant_max: int
) -> Tensor:
    return _snapped(self, torch.tensor(scale), torch.tensor(zero_point), quant_min, quant_max)[0]


@overload
def fake_quantize_per_tensor_affine(
    self: Tensor, scale: Tensor, zero_point: Tensor, quant_min: int, quant_max: int
) -> Tensor:
    return _snapped(self, scale.reshape([]), zero_point.reshape([]), quant_min, quant_max)[0]


def fake_quantize_per_channel_affine(
    self: Tensor, scale: Tensor, zero_point: Tensor, axis: int, quant_min: int, quant_max: int
) -> Tensor:
    steps, points = _along(scale, self, axis), _along(zero_point, self, axis)
    return _snapped(self, steps, points, quant_min, quant_max)[0]


def _learned(
    x: Tensor, scale: Tensor, zero_point: Tensor, lowest: int, highest: int, factor: float
) -> Tensor:
    step, point = scale.detach(), zero_point.detach().round().clamp(lowest, highest)
    snapped, inside = _snapped(x, step, point.int(), lowest, highest)
    if not scale.requires_grad and not zero_point.requires_grad:
        return snapped
    # These terms are zero, and carry the gradients of the scale and the zero point.
    by_scale = (snapped - torch.where(inside, x, 0)).detach() / step * (scale - step)
    by_point = torch.where(inside, 0, step) * (zero_point.detach() - zero_point)
    return snapped + (by_scale + by_point) * factor


def _fake_quantize_learnable_per_tensor_affine(
    self: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    quant_min: int,
    quant_max: int,
    grad_factor: float = 1.0,
) -> Tensor:
    return _learned(self, scale[0], zero_point[0], quant_min, quant_max, grad_factor)


def _fake_quantize_learnable_per_channel_affine(
    self: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    axis: int,
    quant_min: int,
    quant_max: int,
    grad_factor: float = 1.0,
) -> Tensor:
    steps, points = _along(scale, self, axis), _along(zero_point, self, axis)
    return _learned(self, steps, points, quant_min, quant_max, grad_factor)


def _follow(average: Tensor, seen: Tensor, rate: float) -> None:
    """An infinite average has seen nothing yet."""
    seen = seen.reshape(average.shape)
    average.copy_(torch.where(average.isinf(), seen, average + (seen - average) * rate))


def _spread(
    least: Tensor, most: Tensor, lowest: int, highest: int, is_symmetric: bool
) -> Tuple[Tensor, Tensor]:
    """The scales and zero points that spread these ranges, and zero, over the codes."""
    low, high = least.double().clamp(max=0), most.double().clamp(min=0)
    is_centred = (low < 0) & (high > 0) & torch.tensor(is_symmetric)
    half = (highest - lowest) // 2
    reach = torch.maximum(-low / (half + 1), high / half)
    low = torch.where(is_centred, (reach * -(half + 1)).float().double(), low)
    high = torch.where(is_centred, (reach * half).float().double(), high)
    scale = (high - low) / (highest - lowest)
    scale = scale.masked_fill(scale.float().reciprocal().isinf(), 0.1)
    # PyTorch never chooses a scale that would be subnormal in float16.
    kept = scale.float().clamp(min=6.1e-5)
    point = (lowest - low / torch.where(kept > scale.float(), scale, kept.double())).round()
    if highest <= -lowest:
        point = point.masked_fill(high == low, highest)
    point = point.masked_fill(is_centred, round((lowest + highest) / 2))
    return kept, point.clamp(lowest, highest)


def _fused_moving_avg_obs_fq_helper(
    self: Tensor,
    observer_on: Tensor,
    fake_quant_on: Tensor,
    running_min: Tensor,
    running_max: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    averaging_const: float,
    quant_min: int,
    quant_max: int,
    ch_axis: int,
    per_row_fake_quant: bool = False,
    symmetric_quant: bool = False,
) -> Tuple[Tensor, Tensor]:
    if ch_axis >= self.dim():
        raise RuntimeError(f"the channel axis {ch_axis} is past those of the shape {self.shape}")
    if per_row_fake_quant and running_min.numel() == 0:
        channels = [self.size(ch_axis)]
        running_min.resize_(channels).fill_(math.inf)
        running_max.resize_(channels).fill_(-math.inf)
        scale.resize_(channels).fill_(1)
        zero_point.resize_(channels).fill_(0)
    if not observer_on.is_meta and bool(observer_on):
        if per_row_fake_quant and ch_axis != 0:
            raise RuntimeError("a fused observer takes its channels only along axis 0")
        rows = self.detach().reshape(self.size(0) if per_row_fake_quant else 1, -1)
        _follow(running_min, rows.amin(1), averaging_const)
        _follow(running_max, rows.amax(1), averaging_const)
    if not fake_quant_on.is_meta and not bool(fake_quant_on):
        return self.clone(), torch.ones_like(self, dtype=torch.bool)
    step, point = _spread(running_min, running_max, quant_min, quant_max, symmetric_quant)
    point = point.to(zero_point.dtype)
    scale.copy_(step.reshape(scale.shape))
    zero_point.copy_(point.reshape(zero_point.shape))
    if per_row_fake_quant:
        return fake_quantize_per_channel_affine_cachemask(
            self, step, point, ch_axis, quant_min, quant_max
        )
    return _snapped(self, step.reshape([]), point.reshape([]), quant_min, quant_max)


def fused_moving_avg_obs_fake_quant(
    self: Tensor,
    observer_on: Tensor,
    fake_quant_on: Tensor,
    running_min: Tensor,
    running_max: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    averaging_const: float,
    quant_min: int,
    quant_max: int,
    ch_axis: int,
    per_row_fake_quant: bool = False,
    symmetric_quant: bool = False,
) -> Tensor:
    return _fused_moving_avg_obs_fq_helper(
        self,
        observer_on,
        fake_quant_on,
        running_min,
        running_max,
        scale,
        zero_point,
        averaging_const,
        quant_min,
        quant_max,
        ch_axis,
        per_row_fake_quant,
        symmetric_quant,
    )[0]


def _fused_moving_avg_obs_fq_helper_functional(
    self: Tensor,
    observer_on: Tensor,
    fake_quant_on: Tensor,
    running_min: Tensor,
    running_max: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    averaging_const: float,
    quant_min: int,
    quant_max: int,
    ch_axis: int,
    per_row_fake_quant: bool = False,
    symmetric_quant: bool = False,
) -> Tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    least, most = running_min.clone(), running_max.clone()
    step, point = scale.clone(), zero_point.clone()
    snapped, inside = _fused_moving_avg_obs_fq_helper(
        self,
        observer_on,
        fake_quant_on,
        least,
        most,
        step,
        point,
        averaging_const,
        quant_min,
        quant_max,
        ch_axis,
        per_row_fake_quant,
        symmetric_quant,
    )
    return snapped, inside, least, most, step, point


def _saturate_weight_to_fp16(weight: Tensor) -> Tensor:
    return weight.clamp(-65504, 65504).contiguous()
