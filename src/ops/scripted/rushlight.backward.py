"""The aten:: operators of a backward pass that `make_fx` has traced into a graph.

These are formulas, which the optimizer fuses. The registry has those that use the tape.
"""

import math
from typing import List, Optional, Tuple

import torch
from torch import Tensor
from torch.ops import aten
from torch.types import Number


def widened(tensor: Tensor) -> Tensor:
    return tensor.float() if tensor.dtype in [torch.float16, torch.bfloat16] else tensor


def _suggested_format(image: Tensor) -> int:
    """Channels-last if strides grow from the channels, through the last size, to the batch."""
    if image.dim() not in [4, 5] or image.is_contiguous():
        return torch.contiguous_format
    least = 1
    for dim in [1] + list(range(image.dim() - 1, 1, -1)) + [0]:
        if image.stride(dim) < least:
            return torch.contiguous_format
        least = image.stride(dim) * image.size(dim)
    return torch.channels_last if image.dim() == 4 else torch.channels_last_3d


def _chained(gradient: Tensor, point: Tensor, slope: Tensor) -> Tensor:
    """With one rounding, if the slope comes from the widened point."""
    return (widened(gradient) * slope).to(torch.result_type(gradient, point))


def tanh_backward(grad_output: Tensor, output: Tensor) -> Tensor:
    y = widened(output)
    return _chained(grad_output, output, (1 - y * y).conj())


def sigmoid_backward(grad_output: Tensor, output: Tensor) -> Tensor:
    y = widened(output)
    return _chained(grad_output, output, ((1 - y) * y).conj())


def silu_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    x = widened(self)
    gate = x.sigmoid()
    return _chained(grad_output, self, ((1 - gate) * x + 1) * gate)


def mish_backward(grad_output: Tensor, self: Tensor) -> Tensor:
    x = widened(self)
    gate = aten.softplus(x).tanh()
    return _chained(grad_output, self, gate + x * x.sigmoid() * (1 - gate * gate))


def gelu_backward(grad_output: Tensor, self: Tensor, *, approximate: str = "none") -> Tensor:
    x = widened(self)
    square = x * x
    if approximate == "tanh":
        width = math.sqrt(2 / math.pi)
        gate = (x * (square * 0.044715 + 1) * width).tanh()
        slope = (1 - gate * gate) * (square * (3 * 0.044715) + 1) * width
        return _chained(grad_output, self, (1 + gate + x * slope) * 0.5)
    density = (square * -0.5).exp() * (1 / math.sqrt(2 * math.pi))
    return _chained(grad_output, self, ((x * math.sqrt(0.5)).erf() + 1) * 0.5 + x * density)


def softplus_backward(grad_output: Tensor, self: Tensor, beta: Number, threshold: Number) -> Tensor:
    scaled = widened(self) * beta
    return _chained(grad_output, self, torch.where(scaled > threshold, 1, scaled.sigmoid()))


def log_sigmoid_backward(grad_output: Tensor, self: Tensor, buffer: Tensor) -> Tensor:
    return _chained(grad_output, self, (-widened(self)).sigmoid())


def elu_backward(
    grad_output: Tensor,
    alpha: Number,
    scale: Number,
    input_scale: Number,
    is_result: bool,
    self_or_result: Tensor,
) -> Tensor:
    x, floor = widened(self_or_result), float(alpha) * float(scale)
    height = x + floor if is_result else (x * input_scale).exp() * floor
    return _chained(grad_output, self_or_result, torch.where(x <= 0, height * input_scale, scale))


def leaky_relu_backward(
    grad_output: Tensor, self: Tensor, negative_slope: Number, self_is_result: bool
) -> Tensor:
    return torch.where(self > 0, grad_output, grad_output * negative_slope)


def threshold_backward(grad_output: Tensor, self: Tensor, threshold: Number) -> Tensor:
    return torch.where(self <= threshold, 0, grad_output)


def hardtanh_backward(
    grad_output: Tensor, self: Tensor, min_val: Number, max_val: Number
) -> Tensor:
    return torch.where((self <= min_val) | (self >= max_val), 0, grad_output)


def hardshrink_backward(grad_out: Tensor, self: Tensor, lambd: Number) -> Tensor:
    return torch.where(self.abs() <= lambd, 0, grad_out)


def native_dropout_backward(grad_output: Tensor, mask: Tensor, scale: float) -> Tensor:
    return grad_output * mask * scale


def _softmax_backward_data(
    grad_output: Tensor, output: Tensor, dim: int, input_dtype: int
) -> Tensor:
    centre = (widened(grad_output) * output).sum(dim, keepdim=True)
    return ((widened(grad_output) - centre) * output).to(input_dtype).contiguous()


def _log_softmax_backward_data(
    grad_output: Tensor, output: Tensor, dim: int, input_dtype: int
) -> Tensor:
    total = grad_output.sum(dim, keepdim=True)
    return (grad_output - widened(output).exp() * total).to(input_dtype).contiguous()


def select_backward(grad_output: Tensor, input_sizes: List[int], dim: int, index: int) -> Tensor:
    return grad_output.new_zeros(input_sizes).select_scatter(grad_output, dim, index)


def slice_backward(
    grad_output: Tensor, input_sizes: List[int], dim: int, start: int, end: int, step: int
) -> Tensor:
    return grad_output.new_zeros(input_sizes).slice_scatter(grad_output, dim, start, end, step)


def diagonal_backward(
    grad_output: Tensor, input_sizes: List[int], offset: int, dim1: int, dim2: int
) -> Tensor:
    return grad_output.new_zeros(input_sizes).diagonal_scatter(grad_output, offset, dim1, dim2)


def embedding_dense_backward(
    grad_output: Tensor,
    indices: Tensor,
    num_weights: int,
    padding_idx: int,
    scale_grad_by_freq: bool,
) -> Tensor:
    rows = indices.reshape(-1)
    shares = widened(grad_output.reshape(rows.size(0), grad_output.size(-1)).contiguous())
    if scale_grad_by_freq:
        counts = rows.new_zeros([num_weights]).index_add_(0, rows, torch.ones_like(rows))
        shares = shares / counts[rows].unsqueeze(1)
    table = shares.new_zeros([num_weights, shares.size(1)]).index_add_(0, rows, shares)
    if 0 <= padding_idx < num_weights:
        table[padding_idx].zero_()
    return table.to(grad_output.dtype)


def _statistics(
    input: Tensor, dims: List[int], mean: Tensor, rstd: Tensor
) -> Tuple[Tensor, Tensor]:
    """The saved ones, but as functions of the input if a second derivative may need that."""
    if not input.requires_grad:
        return widened(mean), widened(rstd)
    rstd = widened(rstd.detach())
    variance, mean = torch.var_mean(widened(input), dims, unbiased=False, keepdim=True)
    return mean, rstd / (1 + (variance - variance.detach()) * rstd * rstd).sqrt()


def native_layer_norm_backward(
    grad_out: Tensor,
    input: Tensor,
    normalized_shape: List[int],
    mean: Tensor,
    rstd: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    output_mask: List[bool],
) -> Tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor]]:
    dims = [-1 - i for i in range(len(normalized_shape))]
    centre, scale = _statistics(input, dims, mean, rstd)
    gradient = widened(grad_out)
    normal = (input - centre) * scale
    pull = gradient if weight is None else gradient * weight
    along = (pull * normal).mean(dims, keepdim=True)
    of_input = (pull - pull.mean(dims, keepdim=True) - normal * along) * scale
    return (
        of_input.to(input.dtype).contiguous() if output_mask[0] else None,
        (gradient * normal).sum_to_size(normalized_shape).to(rstd.dtype)
        if output_mask[1]
        else None,
        gradient.sum_to_size(normalized_shape).to(rstd.dtype) if output_mask[2] else None,
    )


def _by_channel(of_groups: Tensor, width: int) -> Tensor:
    return of_groups.expand(-1, -1, width).flatten(1).unsqueeze(2)


def native_group_norm_backward(
    grad_out: Tensor,
    input: Tensor,
    mean: Tensor,
    rstd: Tensor,
    weight: Optional[Tensor],
    N: int,
    C: int,
    HxW: int,
    group: int,
    output_mask: List[bool],
) -> Tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor]]:
    width, groups = C // group, [N, group, 1]
    centre, scale = _statistics(input.reshape(N, group, width, HxW), [2, 3], mean, rstd)
    centre, scale = centre.reshape(groups), scale.reshape(groups)
    gradient, rows = widened(grad_out).reshape(N, C, HxW), input.reshape(N, C, HxW)
    centres = _by_channel(centre, width)
    totals = gradient.sum(2).view(N, group, width)
    moments = (gradient * (rows - centres)).sum(2).view(N, group, width) * scale
    gain = scale if weight is None else scale * weight.reshape(group, width)
    slope = _by_channel((moments * gain).mean(2, keepdim=True) * scale / HxW, width)
    level = _by_channel((totals * gain).mean(2, keepdim=True) / HxW, width)
    of_rows = gradient * _by_channel(gain, width) - (rows - centres) * slope - level
    of_input = of_rows.to(input.dtype).reshape_as(input)
    return (
        of_input.contiguous(memory_format=_suggested_format(input)) if output_mask[0] else None,
        moments.sum(0).reshape(C).to(rstd.dtype) if output_mask[1] else None,
        totals.sum(0).reshape(C).to(rstd.dtype) if output_mask[2] else None,
    )


def softshrink_backward(grad_output: Tensor, self: Tensor, lambd: Number) -> Tensor:
    return hardshrink_backward(grad_output, self, lambd)


def native_batch_norm_backward(
    grad_out: Tensor,
    input: Tensor,
    weight: Optional[Tensor],
    running_mean: Optional[Tensor],
    running_var: Optional[Tensor],
    save_mean: Optional[Tensor],
    save_invstd: Optional[Tensor],
    train: bool,
    eps: float,
    output_mask: List[bool],
) -> Tuple[Optional[Tensor], Optional[Tensor], Optional[Tensor]]:
    dims, along = [0] + list(range(2, input.dim())), [-1] + [1] * (input.dim() - 2)
    if train and save_mean is not None and save_invstd is not None and not input.requires_grad:
        mean, scale = widened(save_mean), widened(save_invstd)
    elif train or running_mean is None or running_var is None:
        variance, mean = torch.var_mean(widened(input), dims, unbiased=False)
        scale = (variance + eps).rsqrt()
    else:
        mean, scale = widened(running_mean), (widened(running_var) + eps).rsqrt()
    gradient, centre = widened(grad_out), mean.view(along)
    totals, moments = gradient.sum(dims), (gradient * (input - centre)).sum(dims) * scale
    if train:
        count = input.numel() // max(input.size(1), 1)
        slope = (moments * scale / count).view(along)
        gradient = gradient - (totals / count).view(along) - (input - centre) * slope
    gain = scale if weight is None else scale * weight
    dtype = input.dtype if weight is None else weight.dtype
    return (
        (gradient * gain.view(along)).to(input.dtype) if output_mask[0] else None,
        moments.to(dtype) if output_mask[1] else None,
        totals.to(dtype) if output_mask[2] else None,
    )


def _to_the_maxima(gradient: Tensor, pooled: Tensor, indices: Tensor, rank: int) -> Tensor:
    order = _suggested_format(pooled) if pooled.dim() == rank + 2 else torch.contiguous_format
    # These zeros stay on the tape, as PyTorch's do.
    result = widened(pooled).clone(memory_format=order).zero_()
    result.flatten(-rank).scatter_add_(-1, indices.flatten(-rank), widened(gradient).flatten(-rank))
    return result.to(pooled.dtype)


def max_pool2d_with_indices_backward(
    grad_output: Tensor,
    self: Tensor,
    kernel_size: List[int],
    stride: List[int],
    padding: List[int],
    dilation: List[int],
    ceil_mode: bool,
    indices: Tensor,
) -> Tensor:
    return _to_the_maxima(grad_output, self, indices, 2)


def adaptive_max_pool2d_backward(grad_output: Tensor, self: Tensor, indices: Tensor) -> Tensor:
    return _to_the_maxima(grad_output, self, indices, 2)


def max_pool3d_with_indices_backward(
    grad_output: Tensor,
    self: Tensor,
    kernel_size: List[int],
    stride: List[int],
    padding: List[int],
    dilation: List[int],
    ceil_mode: bool,
    indices: Tensor,
) -> Tensor:
    return _to_the_maxima(grad_output, self, indices, 3)


def adaptive_max_pool3d_backward(grad_output: Tensor, self: Tensor, indices: Tensor) -> Tensor:
    return _to_the_maxima(grad_output, self.contiguous(), indices, 3)


def _prelu_kernel_backward(
    grad_output: Tensor, self: Tensor, weight: Tensor
) -> Tuple[Tensor, Tensor]:
    return torch.where(self > 0, grad_output, grad_output * weight), torch.where(
        self > 0, 0, grad_output * self
    )


def masked_scatter_backward(grad_output: Tensor, mask: Tensor, sizes: List[int]) -> Tensor:
    source = grad_output.new_zeros(sizes)
    taken = grad_output.masked_select(mask)
    return source.flatten().slice_scatter(taken, 0, 0, taken.size(0)).view_as(source)
