"""The quantized:: operators that are a float operator between two conversions.

Linear layers, convolutions and recurrent layers are in the registry.
"""

from numbers import Number
from typing import List, Optional, overload

import torch
from rushlight import quantized_settings as _settings
from rushlight.quantized_embeddings import (
    embedding_4bit,
    embedding_bag_2bit_prepack,
    embedding_bag_2bit_prepack_with_rowwise_min_max,
    embedding_bag_2bit_rowwise_offsets,
    embedding_bag_2bit_unpack,
    embedding_bag_4bit,
    embedding_bag_4bit_prepack,
    embedding_bag_4bit_prepack_with_rowwise_min_max,
    embedding_bag_4bit_rowwise_offsets,
    embedding_bag_4bit_unpack,
    embedding_bag_byte,
    embedding_bag_byte_prepack,
    embedding_bag_byte_prepack_with_rowwise_min_max,
    embedding_bag_byte_rowwise_offsets,
    embedding_bag_byte_unpack,
    embedding_byte,
)
from rushlight.quantized_norms import (
    batch_norm,
    batch_norm1d,
    batch_norm1d_relu,
    batch_norm2d,
    batch_norm2d_relu,
    batch_norm3d,
    batch_norm3d_relu,
    batch_norm_relu,
    group_norm,
    instance_norm,
    layer_norm,
)
from torch import Tensor
from torch.ops import aten, rushlight

clamp = aten.clamp
max_pool1d = aten.max_pool1d
max_pool2d = aten.max_pool2d
threshold = aten.threshold

conv2d_dilation = _settings.dilation
conv2d_groups = _settings.groups
conv2d_output_padding = _settings.output_padding
conv2d_padding = _settings.padding
conv2d_stride = _settings.stride
conv2d_transpose = _settings.transpose
conv3d_dilation = _settings.dilation
conv3d_groups = _settings.groups
conv3d_output_padding = _settings.output_padding
conv3d_padding = _settings.padding
conv3d_stride = _settings.stride
conv3d_transpose = _settings.transpose
conv_transpose2d_dilation = _settings.dilation
conv_transpose2d_groups = _settings.groups
conv_transpose2d_output_padding = _settings.output_padding
conv_transpose2d_padding = _settings.padding
conv_transpose2d_stride = _settings.stride
conv_transpose2d_transpose = _settings.transpose
conv_transpose3d_dilation = _settings.dilation
conv_transpose3d_groups = _settings.groups
conv_transpose3d_output_padding = _settings.output_padding
conv_transpose3d_padding = _settings.padding
conv_transpose3d_stride = _settings.stride
conv_transpose3d_transpose = _settings.transpose


def _product(qa: Tensor, qb: Tensor, scale: float) -> Tensor:
    # A tie is rounded before the zero point is added.
    a, b = qa.int_repr().float() - qa.q_zero_point(), qb.int_repr().float() - qb.q_zero_point()
    return (a * b * (qa.q_scale() * qb.q_scale() / scale)).round() * scale


def _like(model: Tensor, real: Tensor, scale: float, zero_point: int) -> Tensor:
    return aten.quantize_per_tensor(real, scale, zero_point, model.dtype)


def _lowest_code(x: Tensor) -> int:
    if x.dtype == torch.qint32:
        return -(1 << 31)
    return 0 if x.dtype == torch.quint8 else -128


def _highest_code(x: Tensor) -> int:
    return 255 if x.dtype == torch.quint8 else -1 - _lowest_code(x)


def _shifted(x: Tensor, amount: float, relu: bool, is_in_place: bool = False) -> Tensor:
    """The zero point takes the shift, and the scale grows if that would leave its range.

    In place, PyTorch then reads the old codes with the new scale.
    """
    lowest, highest, scale = _lowest_code(x), _highest_code(x), x.q_scale()
    point = x.q_zero_point() - int(round(amount / scale))
    span = max(highest, point) - min(lowest, point)
    step, nearest = scale * (span / (highest - lowest)), min(max(point, lowest), highest)
    real = (x.int_repr().float() - point) * scale
    if is_in_place and nearest != point:
        real = (x.int_repr().float() + (x.q_zero_point() - point - nearest)) * step
    return _like(x, real.relu() if relu else real, step, nearest)


def _scaled(x: Tensor, factor: float, relu: bool) -> Tensor:
    """The scale takes the factor, and a negative one mirrors the codes."""
    real = x.dequantize() * factor
    real = real.relu() if relu else real
    if factor == 0.0:
        return _like(x, real, 1.0, 0)
    mirrored = _highest_code(x) + _lowest_code(x) - x.q_zero_point()
    return _like(x, real, x.q_scale() * abs(factor), x.q_zero_point() if factor > 0 else mirrored)


def add_scalar(qa: Tensor, b: Number) -> Tensor:
    return _shifted(qa, float(b), False)


@overload
def add_scalar_relu(qa: Tensor, b: Number) -> Tensor:
    return _shifted(qa, float(b), True)


@overload
def add_scalar_relu(qa: Tensor, b: Tensor) -> Tensor:
    """PyTorch leaves out the relu where the number is a tensor, as it is in a trace."""
    return _shifted(qa, float(b), False)


def mul_scalar(qa: Tensor, b: Number) -> Tensor:
    return _scaled(qa, float(b), False)


def mul_scalar_relu(qa: Tensor, b: Number) -> Tensor:
    return _scaled(qa, float(b), True)


def add_scalar_out(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return rushlight.write_codes(out, _shifted(qa, float(b), False, out is qa))


@overload
def add_scalar_relu_out(qa: Tensor, b: Tensor, out: Tensor) -> Tensor:
    return add_scalar_out(qa, b, out)


@overload
def add_scalar_relu_out(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return rushlight.write_codes(out, _shifted(qa, float(b), True, out is qa))


def mul_scalar_out(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return rushlight.write_codes(out, mul_scalar(qa, b))


def mul_scalar_relu_out(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    """As in PyTorch, a positive factor leaves `out` alone."""
    result = mul_scalar_relu(qa, b)
    return result if float(b) > 0 else rushlight.write_codes(out, result)


@overload
def add(qa: Tensor, qb: Tensor, scale: float, zero_point: int) -> Tensor:
    return _like(qa, qa.dequantize() + qb.dequantize(), scale, zero_point)


@overload
def add(qa: Tensor, b: Number) -> Tensor:
    return add_scalar(qa, b)


@overload
def add(b: Number, qa: Tensor) -> Tensor:
    return add_scalar(qa, b)


@overload
def add(qa: Tensor, qb: Tensor, out: Tensor) -> Tensor:
    return rushlight.write_codes(
        out, _like(out, qa.dequantize() + qb.dequantize(), out.q_scale(), out.q_zero_point())
    )


@overload
def add(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return add_scalar_out(qa, b, out)


@overload
def add_relu(qa: Tensor, qb: Tensor, scale: float, zero_point: int) -> Tensor:
    return _like(qa, (qa.dequantize() + qb.dequantize()).relu(), scale, zero_point)


@overload
def add_relu(qa: Tensor, b: Number) -> Tensor:
    return add_scalar_relu(qa, b)


@overload
def add_relu(b: Number, qa: Tensor) -> Tensor:
    return add_scalar_relu(qa, b)


@overload
def add_relu(qa: Tensor, qb: Tensor, out: Tensor) -> Tensor:
    return rushlight.write_codes(
        out, _like(out, qa.dequantize() + qb.dequantize(), out.q_scale(), out.q_zero_point()).relu()
    )


@overload
def add_relu(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return add_scalar_relu_out(qa, b, out)


@overload
def mul(qa: Tensor, qb: Tensor, scale: float, zero_point: int) -> Tensor:
    return _like(qa, _product(qa, qb, scale), scale, zero_point)


@overload
def mul(qa: Tensor, b: Number) -> Tensor:
    return mul_scalar(qa, b)


@overload
def mul(b: Number, qa: Tensor) -> Tensor:
    return mul_scalar(qa, b)


@overload
def mul(qa: Tensor, qb: Tensor, out: Tensor) -> Tensor:
    return rushlight.write_codes(
        out, _like(out, _product(qa, qb, out.q_scale()), out.q_scale(), out.q_zero_point())
    )


@overload
def mul(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return mul_scalar_out(qa, b, out)


@overload
def mul_relu(qa: Tensor, qb: Tensor, scale: float, zero_point: int) -> Tensor:
    return _like(qa, _product(qa, qb, scale).relu(), scale, zero_point)


@overload
def mul_relu(qa: Tensor, b: Number) -> Tensor:
    return mul_scalar_relu(qa, b)


@overload
def mul_relu(b: Number, qa: Tensor) -> Tensor:
    return mul_scalar_relu(qa, b)


@overload
def mul_relu(qa: Tensor, qb: Tensor, out: Tensor) -> Tensor:
    return rushlight.write_codes(
        out, _like(out, _product(qa, qb, out.q_scale()), out.q_scale(), out.q_zero_point()).relu()
    )


@overload
def mul_relu(qa: Tensor, b: Number, out: Tensor) -> Tensor:
    return mul_scalar_relu_out(qa, b, out)


add_out = add
add_relu_out = add_relu
mul_out = mul
mul_relu_out = mul_relu


def matmul(qa: Tensor, qb: Tensor, scale: float, zero_point: int) -> Tensor:
    return _like(qa, qa.dequantize() @ qb.dequantize(), scale, zero_point)


def cat(qx: List[Tensor], dim: int, scale: Optional[float], zero_point: Optional[int]) -> Tensor:
    step = qx[0].q_scale() if scale is None else scale
    point = qx[0].q_zero_point() if zero_point is None else zero_point
    return _like(qx[0], aten.cat(aten.dequantize(qx), dim), step, point)


def cat_relu(
    qx: List[Tensor], dim: int, scale: Optional[float], zero_point: Optional[int]
) -> Tensor:
    return cat(qx, dim, scale, zero_point).relu()


def cat_out(qx: List[Tensor], dim: int, out: Tensor) -> Tensor:
    return rushlight.write_codes(out, cat(qx, dim, out.q_scale(), out.q_zero_point()))


def cat_relu_out(qx: List[Tensor], dim: int, out: Tensor) -> Tensor:
    return rushlight.write_codes(out, cat_relu(qx, dim, out.q_scale(), out.q_zero_point()))


def dropout(
    self: Tensor,
    output_scale: float,
    output_zero_point: int,
    p: Number = 0.5,
    training: bool = False,
) -> Tensor:
    return _like(
        self,
        aten.dropout(self.dequantize(), float(p), training),
        self.q_scale(),
        self.q_zero_point(),
    )


def linear_dynamic_fp16_unpacked_weight(
    X: Tensor, weight: Tensor, bias: Optional[Tensor]
) -> Tensor:
    return aten.linear(X, aten._saturate_weight_to_fp16(weight).half().float(), bias)


def int4mm_packed_weight_cpu(
    self: Tensor, mat2: Tensor, qGroupSize: Tensor, qScaleAndZeros: Tensor
) -> Tensor:
    return aten._weight_int4pack_mm_for_cpu(self, mat2, int(qGroupSize), qScaleAndZeros)


def relu6(qx: Tensor, inplace: bool = False) -> Tensor:
    return qx.hardtanh_(0, 6) if inplace else aten.hardtanh(qx, 0, 6)


def hardswish(input: Tensor, output_scale: float, output_zero_point: int) -> Tensor:
    return _like(input, aten.hardswish(input.dequantize()), output_scale, output_zero_point)


def sigmoid(qx: Tensor, output_scale: float, output_zero_point: int) -> Tensor:
    return _like(qx, qx.dequantize().sigmoid(), output_scale, output_zero_point)


def softmax(qx: Tensor, dim: int, output_scale: float, output_zero_point: int) -> Tensor:
    return _like(qx, qx.dequantize().softmax(dim), output_scale, output_zero_point)


def leaky_relu(
    qx: Tensor, negative_slope: Number, inplace: bool, output_scale: float, output_zero_point: int
) -> Tensor:
    real = aten.leaky_relu(qx.dequantize(), negative_slope)
    return _like(qx, real, output_scale, output_zero_point)


def prelu(qx: Tensor, weight: Tensor, output_scale: float, output_zero_point: int) -> Tensor:
    real = aten.prelu(qx.dequantize(), weight.dequantize())
    return _like(qx, real, output_scale, output_zero_point)


def elu(
    self: Tensor,
    output_scale: float,
    output_zero_point: int,
    alpha: Number = 1,
    scale: Number = 1,
    input_scale: Number = 1,
) -> Tensor:
    real = aten.elu(self.dequantize(), alpha, scale, input_scale)
    return _like(self, real.contiguous(), output_scale, output_zero_point)


def celu(self: Tensor, output_scale: float, output_zero_point: int, alpha: Number = 1) -> Tensor:
    return _like(
        self, aten.celu(self.dequantize(), alpha).contiguous(), output_scale, output_zero_point
    )
