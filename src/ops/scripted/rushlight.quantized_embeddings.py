"""The quantized:: operators that look rows up in a table with a scale and a shift for each row."""

from typing import Optional, Tuple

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


def _unpacked(rows: Tensor, bits: int) -> Tensor:
    """Of rows of bytes, each of which ends with its scale and its shift."""
    size = 8 if bits == 8 else 4
    codes, ending = rows[..., :-size], rows[..., -size:].flatten().clone()
    numbers = prims.view_of_dtype(ending, torch.float32 if bits == 8 else torch.float16).float()
    scales, shifts = numbers.view(rows.shape[:-1] + [2]).chunk(2, -1)
    if bits < 8:
        parts = [(codes >> place) & ((1 << bits) - 1) for place in range(0, 8, bits)]
        codes = torch.stack(parts, -1).flatten(-2)
    return codes.float() * scales + shifts


def _packed(weight: Tensor, ranges: Optional[Tensor], bits: int, is_optimized: bool) -> Tensor:
    if is_optimized:
        raise RuntimeError("packing an embedding with optimized_qparams is not supported")
    rows, highest = weight.detach().float(), (1 << bits) - 1
    if ranges is None:
        low, high = rows.amin(-1, True), rows.amax(-1, True)
    else:
        low, high = ranges.float().view(rows.shape[:-1] + [2]).chunk(2, -1)
    if bits == 8:
        codes = ((rows - low) * (torch.full_like(low, 255) / (high - low + 1e-8))).round()
        ending = aten.cat([(high - low) / 255, low], -1)
        return aten.cat([codes.clamp(0, 255).byte(), prims.view_of_dtype(ending, torch.uint8)], -1)
    shift = low.half()
    scale = ((high - shift) / highest).half()
    scale = scale.masked_fill(scale == 0, 1)
    codes = ((rows - shift) * scale.float().reciprocal()).round().clamp(0, highest).long()
    places = torch.arange(0, 8, bits, device=rows.device)
    joined = (codes.unflatten(-1, [-1, 8 // bits]) << places).sum(-1).byte()
    return aten.cat([joined, prims.view_of_dtype(aten.cat([scale, shift], -1), torch.uint8)], -1)


def _places(
    indices: Tensor, is_pruned: bool, mapping: Optional[Tensor]
) -> Tuple[Tensor, Optional[Tensor]]:
    """Where the rows lie in a pruned table, and which are gone. A mapping of one item is none."""
    if not is_pruned or mapping is None or mapping.numel() == 1:
        return indices, None
    places = aten.embedding(mapping[:, None], indices)
    return places.masked_fill(places == -1, 0).squeeze(-1), places == -1


def _bags(
    rows: Tensor,
    gone: Optional[Tensor],
    offsets: Optional[Tensor],
    weights: Optional[Tensor],
    has_last_offset: bool,
) -> Tensor:
    """Always sums, as PyTorch does whatever mode it is given."""
    rows = rows if gone is None else rows.masked_fill(gone, 0)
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
    places, gone = _places(indices, pruned_weights, compressed_indices_mapping)
    rows = _rows(weight, places, torch.float32)
    return _bags(rows, gone, offsets, per_sample_weights, include_last_offset)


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
    places, gone = _places(indices, pruned_weights, compressed_indices_mapping)
    rows = _unpacked(aten.embedding(weight, places), 8)
    return _bags(rows, gone, offsets, per_sample_weights, include_last_offset)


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
    places, gone = _places(indices, pruned_weights, compressed_indices_mapping)
    rows = _rows(weight, places, torch.float16)
    return _bags(rows, gone, offsets, per_sample_weights, include_last_offset)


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
    places, gone = _places(indices, pruned_weights, compressed_indices_mapping)
    rows = _unpacked(aten.embedding(weight, places), 4)
    return _bags(rows, gone, offsets, per_sample_weights, include_last_offset)


def embedding_bag_2bit_rowwise_offsets(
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
    places, gone = _places(indices, pruned_weights, compressed_indices_mapping)
    rows = _unpacked(aten.embedding(weight, places), 2)
    return _bags(rows, gone, offsets, per_sample_weights, include_last_offset)


def embedding_bag_byte_prepack(weight: Tensor) -> Tensor:
    return _packed(weight, None, 8, False)


def embedding_bag_byte_prepack_with_rowwise_min_max(
    weight: Tensor, rowwise_min_max: Tensor
) -> Tensor:
    return _packed(weight, rowwise_min_max, 8, False)


def embedding_bag_byte_unpack(weight: Tensor) -> Tensor:
    return _unpacked(weight, 8)


def embedding_bag_4bit_prepack(
    weight: Tensor, optimized_qparams: bool = False, nbins: int = 200, ratio: float = 0.16
) -> Tensor:
    return _packed(weight, None, 4, optimized_qparams)


def embedding_bag_4bit_prepack_with_rowwise_min_max(
    weight: Tensor,
    rowwise_min_max: Tensor,
    optimized_qparams: bool = False,
    nbins: int = 200,
    ratio: float = 0.16,
) -> Tensor:
    return _packed(weight, rowwise_min_max, 4, optimized_qparams)


def embedding_bag_4bit_unpack(weight: Tensor) -> Tensor:
    return _unpacked(weight, 4)


def embedding_bag_2bit_prepack(
    weight: Tensor, optimized_qparams: bool = False, nbins: int = 200, ratio: float = 0.16
) -> Tensor:
    return _packed(weight, None, 2, optimized_qparams)


def embedding_bag_2bit_prepack_with_rowwise_min_max(
    weight: Tensor,
    rowwise_min_max: Tensor,
    optimized_qparams: bool = False,
    nbins: int = 200,
    ratio: float = 0.16,
) -> Tensor:
    return _packed(weight, rowwise_min_max, 2, optimized_qparams)


def embedding_bag_2bit_unpack(weight: Tensor) -> Tensor:
    return _unpacked(weight, 2)
