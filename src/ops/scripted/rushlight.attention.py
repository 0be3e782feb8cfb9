"""The operators that torch.nn's attention modules call for inference. The batch comes first."""

import math
from typing import List, Literal, Optional, Tuple, overload

import torch
from torch import Tensor
from torch.ops import aten, rushlight


def _heads(x: Tensor, count: int) -> Tensor:
    return x.unflatten(2, [count, -1]).transpose(1, 2)


def _project(
    query: Tensor, key: Tensor, value: Tensor, width: int, weight: Tensor, bias: Tensor
) -> Tuple[Tensor, Tensor, Tensor]:
    if query.dim() != 3 or query.size(2) != width or weight.shape != [3 * width, width]:
        raise RuntimeError(
            f"attention of width {width} cannot take a query of shape {query.shape} "
            f"and a weight of shape {weight.shape}"
        )
    if query is key and key is value:
        q, k, v = aten.linear(query, weight, bias).chunk(3, 2)
        return q, k, v
    if key.shape != query.shape or value.shape != query.shape:
        raise RuntimeError("the query, key and value must have the same shape")
    weights, biases = weight.chunk(3), bias.chunk(3)
    q = aten.linear(query, weights[0], biases[0])
    return q, aten.linear(key, weights[1], biases[1]), aten.linear(value, weights[2], biases[2])


def _hidden(mask: Tensor, mask_type: Optional[int]) -> Tensor:
    """Whatever its dtype, a mask hides the places where it is not zero."""
    is_padding = mask.dim() == 2 and mask_type is not None and mask_type == 1
    return (mask[:, None, None] if is_padding else mask).to(torch.bool)


def _shares(q: Tensor, k: Tensor, mask: Optional[Tensor], mask_type: Optional[int]) -> Tensor:
    scores = (q / math.sqrt(q.size(3))) @ k.transpose(2, 3)
    if mask is None:
        return scores.softmax(3)
    return scores.masked_fill(_hidden(mask, mask_type), -math.inf).softmax(3)


def _attend(
    q: Tensor, k: Tensor, v: Tensor, mask: Optional[Tensor], mask_type: Optional[int]
) -> Tensor:
    if mask is None:
        return aten.scaled_dot_product_attention(q, k, v)
    hidden = _hidden(mask, mask_type)
    # The fused kernel gives 0 for a row that is all hidden, where these operators give NaN.
    heads = aten.scaled_dot_product_attention(q, k, v, ~hidden)
    return heads.masked_fill_(hidden.all(-1, True), math.nan)


def _attend_apart(q: Tensor, k: Tensor, v: Tensor, lengths: List[int]) -> Tensor:
    """Within each of the sequences that lie end to end in a nested tensor."""
    parts = zip(q.split(lengths, 2), k.split(lengths, 2), v.split(lengths, 2))
    return aten.cat([aten.scaled_dot_product_attention(a, b, c) for a, b, c in parts], 2)


def _merged(heads: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return aten.linear(heads.transpose(1, 2).flatten(2), weight, bias)


@overload
def _native_multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim: int,
    num_head: int,
    qkv_weight: Tensor,
    qkv_bias: Tensor,
    proj_weight: Tensor,
    proj_bias: Tensor,
    mask: Optional[Tensor] = None,
    need_weights: Literal[True] = True,
    average_attn_weights: bool = True,
    mask_type: Optional[int] = None,
) -> Tuple[Tensor, Tensor]:
    q, k, v = _project(query, key, value, embed_dim, qkv_weight, qkv_bias)
    shares = _shares(_heads(q, num_head), _heads(k, num_head), mask, mask_type)
    output = _merged(shares @ _heads(v, num_head), proj_weight, proj_bias)
    return output, shares.mean(1) if average_attn_weights else shares


@overload
def _native_multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim: int,
    num_head: int,
    qkv_weight: Tensor,
    qkv_bias: Tensor,
    proj_weight: Tensor,
    proj_bias: Tensor,
    mask: Optional[Tensor] = None,
    need_weights: bool = True,
    average_attn_weights: bool = True,
    mask_type: Optional[int] = None,
) -> Tuple[Tensor, Optional[Tensor]]:
    q, k, v = _project(query, key, value, embed_dim, qkv_weight, qkv_bias)
    q, k, v = _heads(q, num_head), _heads(k, num_head), _heads(v, num_head)
    if not need_weights:
        return _merged(_attend(q, k, v, mask, mask_type), proj_weight, proj_bias), None
    shares = _shares(q, k, mask, mask_type)
    output = _merged(shares @ v, proj_weight, proj_bias)
    return output, shares.mean(1) if average_attn_weights else shares


def _transformer_encoder_layer_fwd(
    src: Tensor,
    embed_dim: int,
    num_heads: int,
    qkv_weight: Tensor,
    qkv_bias: Tensor,
    proj_weight: Tensor,
    proj_bias: Tensor,
    use_gelu: bool,
    norm_first: bool,
    eps: float,
    norm_weight_1: Tensor,
    norm_bias_1: Tensor,
    norm_weight_2: Tensor,
    norm_bias_2: Tensor,
    ffn_weight_1: Tensor,
    ffn_bias_1: Tensor,
    ffn_weight_2: Tensor,
    ffn_bias_2: Tensor,
    mask: Optional[Tensor] = None,
    mask_type: Optional[int] = None,
) -> Tensor:
    if src.numel() == 0 and not src.is_nested:
        return src.clone()
    row = [embed_dim]
    x = aten.layer_norm(src, row, norm_weight_1, norm_bias_1, eps) if norm_first else src
    q, k, v = _project(x, x, x, embed_dim, qkv_weight, qkv_bias)
    q, k, v = _heads(q, num_heads), _heads(k, num_heads), _heads(v, num_heads)
    if src.is_nested:
        heads = _attend_apart(q, k, v, rushlight.nested_lengths(src))
    else:
        heads = _attend(q, k, v, mask, mask_type)
    x = _merged(heads, proj_weight, proj_bias) + src
    if norm_first:
        normal = aten.layer_norm(x, row, norm_weight_2, norm_bias_2, eps)
    else:
        x = normal = aten.layer_norm(x, row, norm_weight_1, norm_bias_1, eps)
    wide = aten.linear(normal, ffn_weight_1, ffn_bias_1)
    x = aten.linear(aten.gelu(wide) if use_gelu else wide.relu(), ffn_weight_2, ffn_bias_2) + x
    x = x if norm_first else aten.layer_norm(x, row, norm_weight_2, norm_bias_2, eps)
    return rushlight.nest(x, rushlight.nested_lengths(src)) if src.is_nested else x
