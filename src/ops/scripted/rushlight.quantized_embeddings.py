"""The quantized:: operators that look rows up in a table with a scale and a shift for each row."""

from typing import Optional

import torch
from __torch__.torch.classes.quantized import EmbeddingPackedParamsBase
from torch import Tensor
from torch.ops import aten, prims


def _rows(table: EmbeddingPackedParamsBase, indices: Tensor, precision: int) -> Tensor:
    """A table of four bits keeps its scales and shifts in float16."""
    scales = aten.embedding(table.scales[:, None], indices)
    shifts = -aten.embedding(table.zero_points[:, None], indices) * scales
    codes = aten.embedding(table.codes, indices).float()
    return codes * scales.to(precision).float() + shifts.to(precision).float()


def _trailing_rows(table: Tensor, indices: Tensor, has_nibbles: bool) -> Tensor:
    """Of a table of bytes, each of whose rows ends with its scale and its shift."""
    rows = aten.embedding(table, indices)
    size = 4 if has_nibbles else 8
    codes, ending = rows[..., :-size], rows[..., -size:].flatten().clone()
    numbers = prims.view_of_dtype(ending, torch.float16 if has_nibbles else torch.float32).float()
    scales, shifts = numbers.view(indices.shape + [2]).chunk(2, -1)
    if has_nibbles:
        codes = torch.stack([codes & 15, codes >> 4], -1).flatten(-2)
    return codes.float() * scales + shifts


def _bags(
    rows: Tensor,
    offsets: Optional[Tensor],
    weights: Optional[Tensor],
    is_pruned: bool,
    has_last_offset: bool,
) -> Tensor:
    """Always sums, as PyTorch does whatever mode it is given."""
    if is_pruned:
        raise RuntimeError("pruned quantized embeddings are not supported")
    if offsets is None:
        if rows.dim() != 3:
            raise RuntimeError("without offsets, the indices must be a matrix")
        return (rows if weights is None else rows * weights.view(rows.shape[:2] + [1])).sum(1)
    places = torch.arange(rows.size(0), device=rows.device)
    return aten.embedding_bag(rows, places, offsets, False, 0, False, weights, has_last_offset)[0]


def embedding_byte(
    weight: EmbeddingPackedParamsBase, indices: Tensor, pruned_weights: bool = False
) -> Tensor:
    return _rows(weight, indices, torch.float32)


def embedding_bag_byte(
    weight: EmbeddingPackedParamsBase,
    indices: Tensor,
    offsets: Optional[Tensor] = None,
    scale_grad_by_freq: bool = False,
    mode: int = 0,
    pruned_weights: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    compressed_indices_mapping: Optional[Tensor] = None,
    include_last_offset: bool = False,
) -> Tensor:
    rows = _rows(weight, indices, torch.float32)
    return _bags(rows, offsets, per_sample_weights, pruned_weights, include_last_offset)


def embedding_bag_byte_rowwise_offsets(
    weight: Tensor,
    indices: Tensor,
    offsets: Optional[Tensor] = None,
    scale_grad_by_freq: bool = False,
    mode: int = 0,
    pruned_weights: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    compressed_indices_mapping: Optional[Tensor] = None,
    include_last_offset: bool = False,
) -> Tensor:
    rows = _trailing_rows(weight, indices, False)
    return _bags(rows, offsets, per_sample_weights, pruned_weights, include_last_offset)


def embedding_4bit(
    weight: EmbeddingPackedParamsBase, indices: Tensor, pruned_weights: bool = False
) -> Tensor:
    return _rows(weight, indices, torch.float16)


def embedding_bag_4bit(
    weight: EmbeddingPackedParamsBase,
    indices: Tensor,
    offsets: Optional[Tensor] = None,
    scale_grad_by_freq: bool = False,
    mode: int = 0,
    pruned_weights: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    compressed_indices_mapping: Optional[Tensor] = None,
    include_last_offset: bool = False,
) -> Tensor:
    rows = _rows(weight, indices, torch.float16)
    return _bags(rows, offsets, per_sample_weights, pruned_weights, include_last_offset)


def embedding_bag_4bit_rowwise_offsets(
    weight: Tensor,
    indices: Tensor,
    offsets: Optional[Tensor] = None,
    scale_grad_by_freq: bool = False,
    mode: int = 0,
    pruned_weights: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    compressed_indices_mapping: Optional[Tensor] = None,
    include_last_offset: bool = False,
) -> Tensor:
    rows = _trailing_rows(weight, indices, True)
    return _bags(rows, offsets, per_sample_weights, pruned_weights, include_last_offset)
