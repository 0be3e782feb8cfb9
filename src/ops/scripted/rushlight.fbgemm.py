"""The aten:: operators of torch.jit.quantized. PyTorch's packed weights are addresses, so an
archive makes them when it is loaded, and here they are ordinary tensors."""

from numbers import Number
from typing import List, Optional, Tuple

import torch
from torch import Tensor
from torch.ops import aten, quantized


def fbgemm_linear_quantize_weight(input: Tensor) -> Tuple[Tensor, Tensor, float, int]:
    weight = aten.quantize_per_tensor_dynamic(input, torch.qint8, False)
    codes, point = weight.int_repr(), weight.q_zero_point()
    return codes, (codes.sum(1) - point * codes.size(1)).int(), weight.q_scale(), point


def fbgemm_pack_quantized_matrix(input: Tensor, K: int = 0, N: int = 0) -> Tensor:
    return input


def _product(input: Tensor, codes: Tensor, scale: Number, point: Number, bias: Tensor) -> Tensor:
    weight = aten._make_per_tensor_quantized_tensor(codes, float(scale), int(point))
    return quantized.linear_dynamic(input, quantized.linear_prepack(weight, bias))


def fbgemm_linear_int8_weight(
    input: Tensor,
    weight: Tensor,
    packed: Tensor,
    col_offsets: Tensor,
    weight_scale: Number,
    weight_zero_point: Number,
    bias: Tensor,
) -> Tensor:
    return _product(input, weight, weight_scale, weight_zero_point, bias)


def fbgemm_pack_gemm_matrix_fp16(input: Tensor) -> Tensor:
    return aten._saturate_weight_to_fp16(input).half().float()


def fbgemm_linear_fp16_weight(
    input: Tensor, packed_weight: Tensor, bias: Optional[Tensor]
) -> Tensor:
    return aten.linear(input, packed_weight, bias)


fbgemm_linear_fp16_weight_fp32_activation = fbgemm_linear_fp16_weight
fbgemm_linear_int8_weight_fp32_activation = fbgemm_linear_int8_weight


def quantized_rnn_relu_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor,
    b_hh: Tensor,
    packed_ih: Tensor,
    packed_hh: Tensor,
    col_offsets_ih: Tensor,
    col_offsets_hh: Tensor,
    scale_ih: Number,
    scale_hh: Number,
    zero_point_ih: Number,
    zero_point_hh: Number,
) -> Tensor:
    seen = _product(input, w_ih, scale_ih, zero_point_ih, b_ih)
    held = _product(hx, w_hh, scale_hh, zero_point_hh, b_hh)
    return (seen + held).relu()


def quantized_rnn_tanh_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor,
    b_hh: Tensor,
    packed_ih: Tensor,
    packed_hh: Tensor,
    col_offsets_ih: Tensor,
    col_offsets_hh: Tensor,
    scale_ih: Number,
    scale_hh: Number,
    zero_point_ih: Number,
    zero_point_hh: Number,
) -> Tensor:
    seen = _product(input, w_ih, scale_ih, zero_point_ih, b_ih)
    held = _product(hx, w_hh, scale_hh, zero_point_hh, b_hh)
    return (seen + held).tanh()


def quantized_gru_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor,
    b_hh: Tensor,
    packed_ih: Tensor,
    packed_hh: Tensor,
    col_offsets_ih: Tensor,
    col_offsets_hh: Tensor,
    scale_ih: Number,
    scale_hh: Number,
    zero_point_ih: Number,
    zero_point_hh: Number,
) -> Tensor:
    seen = _product(input, w_ih, scale_ih, zero_point_ih, b_ih)
    held = _product(hx, w_hh, scale_hh, zero_point_hh, b_hh)
    width = hx.size(1)
    reset, keep = (seen + held)[:, : 2 * width].sigmoid().chunk(2, 1)
    fresh = (seen[:, 2 * width :] + reset * held[:, 2 * width :]).tanh()
    return fresh + keep * (hx - fresh)


def quantized_lstm_cell(
    input: Tensor,
    hx: List[Tensor],
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor,
    b_hh: Tensor,
    packed_ih: Tensor,
    packed_hh: Tensor,
    col_offsets_ih: Tensor,
    col_offsets_hh: Tensor,
    scale_ih: Number,
    scale_hh: Number,
    zero_point_ih: Number,
    zero_point_hh: Number,
) -> Tuple[Tensor, Tensor]:
    seen = _product(input, w_ih, scale_ih, zero_point_ih, b_ih)
    held = _product(hx[0], w_hh, scale_hh, zero_point_hh, b_hh)
    admit, keep, fresh, show = (seen + held).chunk(4, 1)
    cell = keep.sigmoid() * hx[1] + admit.sigmoid() * fresh.tanh()
    return show.sigmoid() * cell.tanh(), cell
