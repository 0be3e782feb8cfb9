"""The aten:: products whose operands are narrower than their sums."""

from numbers import Number
from typing import Optional

import torch
from torch import Tensor
from torch.ops import aten


def mm(self: Tensor, mat2: Tensor, out_dtype: int) -> Tensor:
    return aten.mm(_for_sums(self, out_dtype), _for_sums(mat2, out_dtype))


def bmm(self: Tensor, mat2: Tensor, out_dtype: int) -> Tensor:
    return aten.bmm(_for_sums(self, out_dtype), _for_sums(mat2, out_dtype))


def addmm(
    self: Tensor, mat1: Tensor, mat2: Tensor, out_dtype: int, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    left, right = _for_sums(mat1, out_dtype), _for_sums(mat2, out_dtype)
    return aten.addmm(_for_sums(self, out_dtype), left, right, beta=beta, alpha=alpha)


def baddbmm(
    self: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    out_dtype: int,
    *,
    beta: Number = 1,
    alpha: Number = 1,
) -> Tensor:
    left, right = _for_sums(batch1, out_dtype), _for_sums(batch2, out_dtype)
    return aten.baddbmm(_for_sums(self, out_dtype), left, right, beta=beta, alpha=alpha)


def _for_sums(x: Tensor, dtype: int) -> Tensor:
    if x.dtype != dtype and (dtype != torch.float32 or x.dtype not in [torch.half, torch.bfloat16]):
        raise RuntimeError("out_dtype must be that of the matrices, or float32 for 16-bit floats")
    return x.to(dtype)


def _is_float8(x: Tensor) -> bool:
    return x.is_floating_point() and x.element_size() == 1


def _scaled_mm(
    self: Tensor,
    mat2: Tensor,
    scale_a: Tensor,
    scale_b: Tensor,
    bias: Optional[Tensor] = None,
    scale_result: Optional[Tensor] = None,
    out_dtype: Optional[int] = None,
    use_fast_accum: bool = False,
) -> Tensor:
    """As on PyTorch's CPU, `scale_result` changes nothing."""
    if not _is_float8(self) or not _is_float8(mat2) or self.dim() != 2 or mat2.dim() != 2:
        raise RuntimeError("_scaled_mm multiplies two float8 matrices")
    is_single = scale_a.numel() == 1 and scale_b.numel() == 1
    is_by_rows = scale_a.shape == [self.size(0), 1] and scale_b.shape == [1, mat2.size(1)]
    if not (is_single or is_by_rows) or [scale_a.dtype, scale_b.dtype] != [torch.float32] * 2:
        raise RuntimeError(
            "_scaled_mm takes a float32 scale for each matrix, or for each row and each column"
        )
    if is_single:
        scale_a, scale_b = scale_a.reshape([]), scale_b.reshape([])
    result = aten.mm(self.float(), mat2.float()) * scale_a * scale_b
    if bias is not None:
        result = result + bias.reshape(mat2.size(1))
    return result.to(self.dtype if out_dtype is None else out_dtype)


def _dyn_quant_pack_4bit_weight(
    weights: Tensor,
    scales_zeros: Tensor,
    bias: Optional[Tensor],
    block_size: int,
    in_features: int,
    out_features: int,
) -> Tensor:
    """The form that PyTorch has without Arm's kernels: bytes, scales and biases, as float32."""
    if weights.dtype != torch.uint8:
        raise RuntimeError("the 4-bit weights must be uint8, with two in each")
    _check_blocks(block_size, in_features)
    parts = [weights, scales_zeros] if bias is None else [weights, scales_zeros, bias]
    return aten.cat([part.flatten().float() for part in parts])


def _check_blocks(block_size: int, inputs: int) -> None:
    if block_size <= 0 or (
        block_size != inputs and (block_size % 32 != 0 or inputs % block_size != 0)
    ):
        raise RuntimeError(f"blocks of {block_size} do not suit a weight with {inputs} inputs")


def _half_away(x: Tensor) -> Tensor:
    return (x + (x.frac().abs() >= 0.5) * x.sign()).trunc()


def _in_eight_bits(rows: Tensor) -> Tensor:
    """Each row as it comes back from the codes that its own range chooses."""
    low, high = rows.amin(1, True).clamp(max=0), rows.amax(1, True).clamp(min=0)
    factor = torch.where(low == high, 1.0, torch.full_like(low, 255) / (high - low))
    below, above = low * factor, high * factor
    point = torch.where((below - 128) + (above + 127) > 0, -128 - below, 127 - above)
    point = point.clamp(-128, 127).round()
    return ((_half_away(rows * factor) + point).clamp(-128, 127) - point) * factor.reciprocal()


def _dyn_quant_matmul_4bit(
    inp: Tensor, packed_weights: Tensor, block_size: int, in_features: int, out_features: int
) -> Tensor:
    _check_blocks(block_size, in_features)
    is_narrow = inp.dtype == torch.bfloat16 and block_size == in_features
    if (inp.dtype != torch.float32 and not is_narrow) or inp.shape[1:] != [in_features]:
        raise RuntimeError(f"expected a float32 matrix with {in_features} columns")
    codes_end = out_features * ((in_features + 1) // 2)
    scales_end = codes_end + out_features * (in_features // block_size)
    if packed_weights.dim() != 1 or packed_weights.size(0) - scales_end not in [0, out_features]:
        raise RuntimeError("these 4-bit weights were packed for other sizes, or for Arm's kernels")
    pairs = packed_weights[:codes_end].view(out_features, -1)
    high = (pairs * 0.0625).floor()
    codes = aten.stack([pairs - high * 16 - 8, high - 8], 2).flatten(1)[:, :in_features]
    scales = packed_weights[codes_end:scales_end].view(out_features, -1, 1)
    weight = (codes.reshape(out_features, -1, block_size) * scales).flatten(1)
    bias = packed_weights[scales_end:] if packed_weights.size(0) > scales_end else None
    return aten.linear(_in_eight_bits(inp.float()), weight, bias).to(inp.dtype)
