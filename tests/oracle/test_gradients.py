"""Gradients inside script."""

import re

import pytest
import torch
from expressions import entries
from torch import Tensor

HEADER = """
import torch
import torch.nn.functional as F
from torch import Tensor

def slope(y: Tensor, x: Tensor, again: bool = False):
    gradient = torch.autograd.grad([y], [x], create_graph=again)[0]
    assert gradient is not None
    return gradient
"""

AT_KINKS = """
    x.abs()  x.relu()  x.clamp(0,1)  x.clamp_min(0)  F.hardtanh(x)  F.relu6(x)  F.hardswish(x)
    F.hardsigmoid(x)  F.leaky_relu(x)  F.elu(x)  F.selu(x)  F.celu(x)  F.softplus(x)  F.silu(x)
    F.mish(x)  F.gelu(x)  F.logsigmoid(x)  F.softshrink(x,1.0)  F.hardshrink(x,1.0)  x.sigmoid()
    x.tanh()  x.erf()  x**2  x**0  x.sign()  x.round()  x.maximum(x.flip(0))  x.max()  x.amin()
    (x*0).norm()  (x*0).std()  x.norm(p=3)  x[4:].prod()  x.logsumexp(0)  x.softmax(0)
    x.log_softmax(0)  F.normalize(x*0,dim=0)  torch.cdist(x[:,None],x[:,None]).sum(0)
    F.smooth_l1_loss(x,x*0)  F.l1_loss(x,x*0)  F.huber_loss(x,x*0)  torch.logaddexp(x,x*0)
    F.binary_cross_entropy_with_logits(x,torch.ones_like(x))  torch.atan2(x,x*0+1)
    torch.where(x>0,x,x*2)  F.threshold(x,1.0,5.0)  F.softsign(x)  x.sinc()  x.frac()
    F.prelu(x,torch.ones(1)/4)  F.cosine_similarity(x*0,x,0)  x.remainder(3)
""".split()

SMOOTH = """
    (x@x.t()).sin()  x.cumsum(1).exp()  x[:,1:].t().reshape(-1).cos()  x.unfold(1,2,1).prod(2)
    x.expand(2,3,4).tanh().sum(0)  torch.cat([x,x*x],1).sort(1)[0]  x[torch.tensor([0,0,2])].asinh()
    F.layer_norm(x,[4])  F.conv1d(x,x[None,:,:2],padding=1)  F.max_pool1d(x,2)**2
    x.clone().mul_(x).sigmoid_()  x.index_fill(0,x.new_ones([2]).long(),x.sum())**2
    x.scatter_add(0,(x*0).long(),x*x)  x.clone().t_().exp()
""".split()

CONVENTIONS = """
x.cumprod(1); x.cumprod(0); x.cummax(1)[0]; x.cummin(0)[0]; x.logcumsumexp(1)
torch.hypot(x[0], x[1] + 1); x.scatter_reduce(1, x.long() % 2, x.flip(1), "amax")
x.scatter_reduce(1, x.long() % 2, x, "prod")
(x + 9).scatter_reduce(1, x.long() % 2, x, "amin", include_self=False); torch.xlogy(x, x.abs() + 2)
x.index_reduce(0, torch.tensor([1, 1, 0]), x, "prod", include_self=False)
torch.complex(x, x.flip(0)).abs(); torch.special.i1(x)
x.cholesky_solve(x[:, :3].tril() + torch.eye(3) * 9)
torch.linalg.cholesky(x @ x.T + torch.eye(3) + x[:, 1:] * 1j, upper=True).imag
torch.embedding(x, torch.tensor([[0, 1], [1, 2]]), 2)
torch.embedding(x, torch.tensor([0, 1, 1]), -1, True)
torch.linalg.pinv(x[0, 0] * torch.eye(3, dtype=x.dtype)); torch.nextafter(x, x.flip(0))
"""


def derivatives(expressions, second):
    lines = ["def forward(x: Tensor):", "x.requires_grad_()", "found: dict[str, Tensor] = {}"]
    for expression in expressions:
        lines += [
            f"y = {expression}",
            "w = torch.arange(y.numel(), device=y.device).view(y.shape) + 1",
        ]
        lines += [f"g = slope((y * w).sum(), x, {second})"]
        lines += [f"found[{expression!r}] = {'slope((g * g).sum(), x)' if second else 'g'}"]
    return HEADER + "\n    ".join([*lines, "return found\n"])


def test_first_derivatives_at_kinks_and_extremes(rushlight):
    points = [-1000, -100, -3, -1, 0, 0, 0.5, 1, 3, 6, 100, 1000, 1000]
    rushlight.check(derivatives(AT_KINKS, False), torch.tensor(points))


def test_second_derivatives(rushlight):
    source = derivatives(SMOOTH, True)
    rushlight.check(source, torch.randn(3, 4, dtype=torch.float64), strides=False)


def test_first_derivatives_have_shapes_on_meta(rushlight):
    x = torch.randn(3, 4, dtype=torch.float64)
    rushlight.check(derivatives(SMOOTH, False), x, meta=True, strides=False)


def test_backward_accumulates_through_writes_to_views(rushlight):
    def fill_rows(x: Tensor):
        x.requires_grad_()
        table = torch.zeros(3, 4)
        column = table[:, 1]
        for row in range(3):
            table[row] = x * (row + 1)
        table[1, :2].mul_(x[2:])
        with torch.no_grad():
            ignored = x * 100
        (column * column).sum().backward(retain_graph=True)
        (table + ignored).sum().backward()
        return x.grad, column.requires_grad, ignored.requires_grad, x.is_leaf, table.is_leaf

    rushlight.check(fill_rows, torch.randn(4))


def test_misuse_is_refused(rushlight):
    def source(*lines):
        return HEADER + "\n    ".join(["def forward(x: Tensor):", "x.requires_grad_()", *lines])

    x = torch.rand(3)
    changed = source("y = x * 2", "z = y.sin().sum()", "y.add_(1)", "return slope(z, x)")
    rushlight.fails(changed, x, words=["modified in place"])
    rushlight.fails(source("return x[1:].zero_()"), x, words=["leaf", "in place"])
    rushlight.fails(source("return slope(x * 2, x)"), x, words=["scalar"])
    twice = source("y = x.exp().sum()", "return slope(y, x), slope(y, x)")
    rushlight.fails(twice, x, words=["retain_graph"])
    rushlight.fails(source("return slope(torch.igamma(x, x).sum(), x)"), x, words=["not supported"])
    rushlight.fails(source("return slope(x.sum() * 1j, x)"), x, words=["complex"])
    saved_result = source("y = x.exp()", "z = y.sum()", "y.data.zero_()", "return slope(z, x), y")
    rushlight.fails(saved_result, x, words=["modified in place"])


def test_an_operand_may_change_where_the_result_is_saved(rushlight):
    def overwrite(x: Tensor):
        work = x.requires_grad_() * 2
        total = work.exp() + work.tanh() + work.sigmoid() + work.relu() + work.sqrt()
        work.zero_()
        total.sum().backward()
        return x.grad, work

    rushlight.check(overwrite, torch.rand(5) + 0.1)


def test_gradients_that_are_conventions(rushlight):
    """Ties, zeros and options, where finite differences say nothing or something else."""
    source = derivatives(entries(CONVENTIONS), False)
    x = torch.tensor([[1, 0, 2, 2], [1, 0, 0, -3], [-2, 0, -4, -4]], dtype=torch.float64)
    rushlight.check(source, x, strides=False)


def test_a_singular_matrix_has_its_cofactors_for_a_gradient(rushlight):
    def cofactors(x: Tensor):
        torch.linalg.det(x.requires_grad_()).sum().backward()
        return x.grad

    x = torch.tensor([[[1.0, 2], [2, 4]], [[1, 2], [3, 4]]])
    rushlight.check(cofactors, x, expected=torch.tensor([[[4.0, -2], [-2, 1]], [[4, -3], [-2, 1]]]))


def test_ctc_loss_has_the_gradient_of_pytorch(rushlight):
    def slopes(scores: Tensor, labels: Tensor):
        scores.requires_grad_()
        losses = torch.ctc_loss(scores, labels, [7, 5, 2], [3, 2, 3], 0, 0, True)
        return losses, torch.autograd.grad([(losses * torch.arange(1, 4)).sum()], [scores])

    scores = torch.randn(7, 3, 4, dtype=torch.float64).log_softmax(2)
    rushlight.check(slopes, scores, torch.tensor([[1, 1, 2], [3, 1, 0], [1, 2, 3]]))


@pytest.mark.parametrize("sizes", [(1, 4, 4), (3, 1, 4), (1, 1, 4)])
def test_each_element_of_an_expanded_tensor_has_its_own_gradient(rushlight, sizes):
    uses = """a[0]; a[:, 1]; a[1:, :, 2]; a.permute(2, 0, 1); a.reshape(3, -1); a.diagonal(0, 0, 1)
        a.unsqueeze(1).squeeze(1); a.unfold(0, 2, 1); a.expand(2, 3, 4, 4); a.unbind(1)[2]; a @ a
        torch.einsum('bii,ij->bj', a, w); a.repeat(2, 1, 1); F.conv1d(a, w.view(2, 4, 2))
        F.prelu(a, a[0, :, 0]); torch.scatter_add(w, 1, torch.zeros(3, 4).long(), a[:, 0])
        torch.view_as_complex(a.view(3, 4, 2, 2)).abs()"""
    results = ", ".join(f"weighed({use.strip()}, a)" for use in re.split("[;\n]", uses))
    source = f"""{HEADER}
def weighed(y: Tensor, a: Tensor):
    return slope((y.flatten() * torch.arange(y.numel()).sin()).sum(), a).contiguous()

def forward(x: Tensor, w: Tensor, is_leaf: bool):
    a = x.detach().requires_grad_().expand(3, 4, 4)
    a = a.detach().requires_grad_() if is_leaf else a
    return [{results}]
"""
    for is_leaf in (False, True):
        rushlight.check(source, torch.randn(sizes), torch.randn(4, 4), is_leaf, reshapes=False)


def test_each_element_of_overlapping_windows_has_its_own_gradient(rushlight):
    def slopes(line: Tensor, weights: Tensor):
        x = line.unfold(0, 2, 1).detach().requires_grad_()
        views = [x.t().t(), x[1:].sum(0), torch.constant_pad_nd(x, [0, 0, -1, 1])]
        return [torch.autograd.grad([(view * weights).sum()], [x])[0] for view in views]

    rushlight.check(slopes, torch.zeros(4), torch.arange(1.0, 7).view(3, 2))
