"""Attention with several heads. The sequence comes first, and then the batch, if there is one."""

import math
from typing import Optional, Tuple

import torch
from torch import Tensor
from torch.ops import aten


def _as_bias(mask: Tensor, like: Tensor, name: str) -> Tensor:
    """What a mask adds to the scores."""
    if mask.is_floating_point():
        return mask
    if mask.dtype != torch.bool:
        raise AssertionError(f"{name} must be a bool or a floating point tensor")
    return torch.zeros_like(mask, dtype=like.dtype).masked_fill(mask, -math.inf)


def _score_bias(
    q: Tensor, keys: int, attn_mask: Optional[Tensor], key_padding_mask: Optional[Tensor]
) -> Optional[Tensor]:
    batch, heads, queries, _ = q.shape
    bias: Optional[Tensor] = None
    if attn_mask is not None:
        shape = [queries, keys] if attn_mask.dim() == 2 else [batch * heads, queries, keys]
        if attn_mask.shape != shape:
            raise RuntimeError(f"the shape of attn_mask is {attn_mask.shape}, not {shape}")
        given = _as_bias(attn_mask, q, "attn_mask")
        bias = given if given.dim() == 2 else given.unflatten(0, [batch, heads])
    if key_padding_mask is None:
        return bias
    if key_padding_mask.shape != [batch, keys]:
        raise AssertionError(
            f"the shape of key_padding_mask is {key_padding_mask.shape}, not {[batch, keys]}"
        )
    padding = _as_bias(key_padding_mask, q, "key_padding_mask")[:, None, None]
    return padding if bias is None else bias + padding


def _by_head(x: Tensor, heads: int) -> Tensor:
    return x.unflatten(2, [heads, -1]).permute(1, 2, 0, 3)


def _remembered(
    projected: Tensor, heads: int, extra: Optional[Tensor], fixed: Optional[Tensor], zero: bool
) -> Tensor:
    """The keys or the values, by head, with the rows that are added to them."""
    batch = projected.size(1)
    if extra is not None:
        if fixed is not None:
            raise AssertionError("a bias cannot be added to a static key or value")
        projected = torch.cat([projected, extra.repeat(1, batch, 1)])
    rows = _by_head(projected, heads) if fixed is None else fixed.unflatten(0, [batch, heads])
    return aten.constant_pad_nd(rows, [0, 0, 0, 1]) if zero else rows


def _projected(
    x: Tensor, part: int, weight: Optional[Tensor], is_own: bool, bias: Optional[Tensor]
) -> Tensor:
    if weight is None:
        raise AssertionError("a projection's weight is None; see use_separate_proj_weight")
    own = weight if is_own else weight.chunk(3)[part]
    return aten.linear(x, own, None if bias is None else bias.chunk(3)[part])


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Optional[Tensor],
    in_proj_bias: Optional[Tensor],
    bias_k: Optional[Tensor],
    bias_v: Optional[Tensor],
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Optional[Tensor],
    training: bool = True,
    key_padding_mask: Optional[Tensor] = None,
    need_weights: bool = True,
    attn_mask: Optional[Tensor] = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Optional[Tensor] = None,
    k_proj_weight: Optional[Tensor] = None,
    v_proj_weight: Optional[Tensor] = None,
    static_k: Optional[Tensor] = None,
    static_v: Optional[Tensor] = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> Tuple[Tensor, Optional[Tensor]]:
    rank = query.dim()
    if rank not in [2, 3] or key.dim() != rank or value.dim() != rank:
        raise AssertionError("the query, key and value must be all 2D or all 3D")
    if query.size(-1) != embed_dim_to_check:
        raise AssertionError(f"the embedding is {query.size(-1)} wide, not {embed_dim_to_check}")
    if (bias_k is None) != (bias_v is None):
        raise AssertionError("bias_k and bias_v must be given together")
    if is_causal and attn_mask is None:
        raise RuntimeError("is_causal is only a hint about attn_mask, which must be given too")
    if rank == 2:
        query, key, value = query.unsqueeze(1), key.unsqueeze(1), value.unsqueeze(1)
        key_padding_mask = None if key_padding_mask is None else key_padding_mask.unsqueeze(0)

    own = use_separate_proj_weight
    q = _projected(query, 0, q_proj_weight if own else in_proj_weight, own, in_proj_bias)
    k = _projected(key, 1, k_proj_weight if own else in_proj_weight, own, in_proj_bias)
    v = _projected(value, 2, v_proj_weight if own else in_proj_weight, own, in_proj_bias)
    q = _by_head(q, num_heads)
    k = _remembered(k, num_heads, bias_k, static_k, add_zero_attn)
    v = _remembered(v, num_heads, bias_v, static_v, add_zero_attn)

    trusts_hint = is_causal and key_padding_mask is None and not need_weights
    added = int(bias_k is not None) + int(add_zero_attn)
    bias = None if trusts_hint else _score_bias(q, k.size(2) - added, attn_mask, key_padding_mask)
    if bias is not None and added > 0:
        bias = aten.constant_pad_nd(bias, [0, added])
    chance = dropout_p if training else 0.0
    weights: Optional[Tensor] = None
    if need_weights:
        scores = (q * math.sqrt(1 / q.size(3))) @ k.transpose(2, 3)
        shares = aten.dropout((scores if bias is None else scores + bias).softmax(3), chance, True)
        mixed = shares @ v
        shares = shares.mean(1) if average_attn_weights else shares
        weights = shares.squeeze(0) if rank == 2 else shares
    else:
        mixed = aten.scaled_dot_product_attention(q, k, v, bias, chance, trusts_hint)
    output = aten.linear(mixed.permute(2, 0, 1, 3).flatten(2), out_proj_weight, out_proj_bias)
    return output.squeeze(1) if rank == 2 else output, weights
