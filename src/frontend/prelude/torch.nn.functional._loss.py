"""Losses. `size_average` and `reduce` are older ways to give `reduction`, and override it."""

from typing import Optional, TypeVar

from torch import Tensor
from torch.ops import aten

Lengths = TypeVar("Lengths")

_NONE = 0
_MEAN = 1
_SUM = 2


def _code(size_average: Optional[bool], reduce: Optional[bool], reduction: str) -> int:
    if reduce is not None and not reduce:
        return _NONE
    if size_average is not None and not size_average:
        return _SUM
    if reduce is not None or size_average is not None or reduction == "mean":
        return _MEAN
    if reduction == "sum":
        return _SUM
    if reduction == "none":
        return _NONE
    raise ValueError(f"'{reduction}' is not a valid reduction: use 'none', 'mean' or 'sum'")


def _reduced(losses: Tensor, code: int) -> Tensor:
    if code == _NONE:
        return losses
    return losses.mean() if code == _MEAN else losses.sum()


def _weighted(losses: Tensor, weight: Tensor, code: int) -> Tensor:
    if weight.shape != losses.shape:
        raise ValueError(f"the weight's size {weight.shape} must be the input's, {losses.shape}")
    if code == _MEAN:
        return (losses * weight).sum() / weight.sum()
    return _reduced(losses * weight, code)


def _check_same_size(input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        raise ValueError(f"the target's size {target.shape} must be the input's, {input.shape}")


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    weight: Optional[Tensor] = None,
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    input, target = aten.broadcast_tensors([input, target])
    if weight is None:
        return aten.l1_loss(input, target, code)
    return _weighted(aten.l1_loss(input, target, _NONE), weight, code)


def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    weight: Optional[Tensor] = None,
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    input, target = aten.broadcast_tensors([input, target])
    if weight is None:
        return aten.mse_loss(input, target, code)
    return _weighted(aten.mse_loss(input, target, _NONE), weight, code)


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    input, target = aten.broadcast_tensors([input, target])
    return aten.smooth_l1_loss(input, target, code, beta)


def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Optional[Tensor] = None,
) -> Tensor:
    code = _code(None, None, reduction)
    input, target = aten.broadcast_tensors([input, target])
    if weight is None:
        return aten.huber_loss(input, target, code, delta)
    _check_same_size(input, weight)
    return _reduced(aten.huber_loss(input, target, _NONE, delta) * weight, code)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Optional[Tensor] = None,
    size_average: Optional[bool] = None,
    ignore_index: int = -100,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.nll_loss_nd(input, target, weight, code, ignore_index)


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Optional[Tensor] = None,
    size_average: Optional[bool] = None,
    ignore_index: int = -100,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.cross_entropy_loss(input, target, weight, code, ignore_index, label_smoothing)


def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Optional[Tensor] = None,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    _check_same_size(input, target)
    return aten.binary_cross_entropy(input, target, weight, code)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Optional[Tensor] = None,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    pos_weight: Optional[Tensor] = None,
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    _check_same_size(input, target)
    return aten.binary_cross_entropy_with_logits(input, target, weight, pos_weight, code)


def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    by_batch = reduction == "batchmean"
    code = _code(size_average, reduce, "sum" if by_batch else reduction)
    loss = aten.kl_div(input, target, code, log_target=log_target)
    return loss / input.size(0) if by_batch and input.dim() > 0 else loss


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: Optional[bool] = None,
    eps: float = 1e-8,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.poisson_nll_loss(input, target, log_input, full, eps, code)


def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.soft_margin_loss(input, target, code)


def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.hinge_embedding_loss(input, target, margin, code)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0.0,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.cosine_embedding_loss(input1, input2, target, margin, code)


def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0.0,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.margin_ranking_loss(input1, input2, target, margin, code)


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, code)


def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Optional[Tensor] = None,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    losses = -(target * aten.log_sigmoid(input) + (1 - target) * aten.log_sigmoid(-input))
    if weight is not None:
        losses = losses * weight
    return _reduced(losses.mean(-1), code)


def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Optional[Tensor] = None,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    code = _code(size_average, reduce, reduction)
    return aten.multi_margin_loss(input, target, p, margin, weight, code)


def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: Optional[bool] = None,
    reduce: Optional[bool] = None,
    reduction: str = "mean",
) -> Tensor:
    return aten.multilabel_margin_loss(input, target, _code(size_average, reduce, reduction))


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Lengths,
    target_lengths: Lengths,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    code = _code(None, None, reduction)
    return aten.ctc_loss(
        log_probs, targets, input_lengths, target_lengths, blank, code, zero_infinity
    )
