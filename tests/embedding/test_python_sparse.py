"""Sparse tensors in Python: those from PyTorch, in a state_dict, and whose indices are written."""

import io

import numpy as np
import pytest
import rushlight as rl
import torch
from torch import Tensor, nn

pytestmark = [pytest.mark.any_build, pytest.mark.filterwarnings("ignore:Sparse")]

DENSE = torch.tensor([[1.0, 0, 2], [0, 3, 0], [4, 0, 0]])
X = torch.arange(6.0).view(3, 2)
LAYOUTS = [torch.sparse_coo, torch.sparse_csr]
CHANGED = pytest.raises(rl.Error, match="indices of .* were changed in place")


class Spread(nn.Module):
    def __init__(self, links):
        super().__init__()
        self.register_buffer("links", links)

    def forward(self, x: Tensor):
        return torch.mm(self.links, x)


def loaded(layout):
    torch.jit.save(torch.jit.script(Spread(DENSE.to_sparse(layout=layout))), file := io.BytesIO())
    return rl.load(file.getvalue())


def assert_gives(call, dense):
    for _ in range(3):
        assert call().tolist() == (dense @ X).tolist()


def columns_of(sparse):
    return sparse._indices()[1] if sparse.is_sparse else sparse.col_indices()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_state_dict_may_hold_them(layout):
    model = loaded(layout)
    assert_gives(lambda: model(X), DENSE)
    other = DENSE.flip(1).to_sparse(layout=layout)
    model.load_state_dict({"links": other})
    other.values().zero_()
    assert_gives(lambda: model(X), DENSE.flip(1))
    with pytest.raises(rl.Error, match="cannot be copied"):
        model.load_state_dict({"links": DENSE})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("view", [lambda t: t, np.asarray])
def test_a_write_to_a_buffers_indices_is_noticed(layout, view):
    model = loaded(layout)
    columns = view(columns_of(model.links))
    assert_gives(lambda: model(X), DENSE)
    columns[0] = 1
    for use in (lambda: model(X), lambda: model.save(io.BytesIO()), model.links.double):
        with CHANGED:
            use()
    columns[0] = 0
    assert_gives(lambda: model(X), DENSE)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_write_to_an_arguments_indices_is_noticed(layout):
    spread = rl.compile("def spread(a, x): return a.mm(x)").spread
    theirs = DENSE.to_sparse(layout=layout)
    links = rl.from_dlpack(theirs)
    copy = links.clone()
    assert_gives(lambda: spread(links, X), DENSE)
    columns_of(theirs)[0] = 1
    with CHANGED:
        spread(links, X)
    assert_gives(lambda: spread(copy, X), DENSE)


SOURCE = """
import torch

def given(x):
    edges = torch.tensor([[0, 1], [0, 1]])
    links = torch.sparse_coo_tensor(edges, torch.ones(2), [3, 3])
    edges += 1
    return links.mm(x)

def taken(x):
    links = torch.eye(3).to_sparse()
    links._indices().zero_()
    return links.mm(x)

def rebuilt(x):
    links = torch.eye(2).to_sparse()
    links._indices().add_(1)
    return torch.sparse_coo_tensor(links._indices(), links._values(), [3, 3]).mm(x)
"""


@pytest.mark.parametrize("optimize", [True, False])
def test_a_write_within_a_call_is_noticed(optimize):
    functions = rl.compile(SOURCE, optimize=optimize)
    for function in (functions.given, functions.taken) * 2:
        with CHANGED:
            function(X)
    assert_gives(lambda: functions.rebuilt(X), torch.tensor([0.0, 1, 1]).diag())


class Rewiring(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("links", DENSE.to_sparse())
        self.register_buffer("edges", torch.zeros(2, 4, dtype=torch.long))

    def forward(self, x: Tensor, shrink: int):
        self.edges.floor_divide_(shrink)
        return self.links.to_dense().mm(x)

    @torch.jit.export
    def through_argument(self, x: Tensor, edges: Tensor, shrink: int):
        edges.floor_divide_(shrink)
        return self.links.to_dense().mm(x)


@pytest.mark.parametrize("as_argument", [False, True])
def test_a_write_under_another_name_is_noticed_in_the_same_call(as_argument):
    torch.jit.save(torch.jit.script(Rewiring()), file := io.BytesIO())
    model = rl.load(file.getvalue())
    model.edges = edges = model.links._indices()

    def call(shrink):
        return model.through_argument(X, edges, shrink) if as_argument else model(X, shrink)

    assert_gives(lambda: call(1), DENSE)
    with CHANGED:
        call(2)


def test_a_custom_operator_may_return_its_argument():
    rl.register_operator("graphs::same(Tensor links) -> Tensor", lambda links: links)
    assert rl.call_operator("graphs::same", DENSE.to_sparse()).to_dense().tolist() == DENSE.tolist()
