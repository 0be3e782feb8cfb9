"""Exported programs through the Python package."""

import collections
import copy
import dataclasses
import io
import pickle

import numpy as np
import pytest
import rushlight as rl
import torch
from exporting import ANY, Applied, export
from harness import assert_same
from torch import nn, randn

pytestmark = pytest.mark.any_build


def loaded(program, **options):
    torch.export.save(program, file := io.BytesIO(), extra_files={"note": "kept"})
    return rl.load(file.getvalue(), **options)


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(3, 2))
        self.register_buffer("total", torch.zeros(2))

    def forward(self, x):
        self.total += self.layers(x).sum(0)
        return self.total + torch.arange(2, device=x.device)


@pytest.fixture(params=["as exported", "decomposed"])
def counter(request):
    program = export(Counter().requires_grad_(False), randn(4, 3), sizes=({0: ANY},))
    return program.run_decompositions() if request.param == "decomposed" else program


def test_copies_and_saved_files_go_on_from_the_state(counter):
    model, theirs, x = loaded(counter), counter.module(), randn(5, 3)
    model(x), theirs(x)
    model.save(file := io.BytesIO())
    copies = [model.clone(), copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    copies += [rl.load(file.getvalue()), torch.export.load(io.BytesIO(file.getvalue())).module()]
    expected = theirs(x)
    for each in [model, *copies]:
        assert_same(torch.from_dlpack(each(x)), expected)
    assert copies[2].extra_files() == {"note": b"kept"}


def test_weights_are_attributes(counter):
    model, x = loaded(counter), randn(5, 3)
    assert (model.method_names(), model.layers.method_names()) == (["forward"], [])
    model(x)
    model.total = np.zeros(2, np.float32)
    getattr(model.layers, "0").weight = np.zeros((2, 3), np.float32)
    bias = torch.from_dlpack(getattr(model.layers, "0").bias)
    assert_same(torch.from_dlpack(model.eval()(x=x)), 5 * bias + torch.arange(2))


def test_moving_and_converting(counter):
    x = randn(5, 3)
    for model in (loaded(counter, device="meta"), loaded(counter).to("meta")):
        assert model(x).device == rl.Device("meta")
    wide = loaded(counter).to("float64")
    assert_same(torch.from_dlpack(wide(x.double())), counter.module().double()(x.double()))


def test_gradients():
    model, x = nn.Sequential(nn.Linear(3, 4), nn.SiLU(), nn.Linear(4, 1)), randn(2, 3)
    leaf = rl.from_dlpack(x).requires_grad_()
    (slope,) = rl.gradients(loaded(export(model, x))(leaf), leaf)
    expected = torch.autograd.grad(model(x.requires_grad_()).sum(), x)[0]
    assert_same(torch.from_dlpack(slope), expected)


@dataclasses.dataclass
class Output:
    scores: torch.Tensor
    hidden: torch.Tensor | None = None


Span = collections.namedtuple("Span", "start end")
torch.export.register_dataclass(Output, serialized_type_name="tests.Output")
torch.utils._pytree._register_namedtuple(Span, serialized_type_name="tests.Span")


def test_keywords_and_classes():
    class Model(nn.Module):
        def forward(self, earlier, first=None, second=None):
            return Output(earlier.scores + first - second), Span(first, second)

    one = torch.ones(2)
    model = loaded(
        torch.export.export(Model(), (Output(one * 1),), {"second": one * 1, "first": one * 1})
    )
    output, span = model({"scores": one}, first=one * 5, second=one * 2)
    assert (output["scores"].tolist(), output["hidden"]) == ([4, 4], None)
    assert (span.start.tolist(), span.end.tolist()) == ([5, 5], [2, 2])
    assert model(output, first=one, second=one)[0]["scores"].tolist() == [4, 4]
    # The file does not say which of the two comes first.
    with pytest.raises(rl.Error, match="by position"):
        model({"scores": one}, one, one)


@torch.library.custom_op("exported_tests::triple", mutates_args=())
def triple(x: torch.Tensor) -> torch.Tensor:
    return x * 3


triple.register_fake(torch.empty_like)


def test_a_custom_operator():
    rl.register_operator("exported_tests::triple(Tensor x) -> Tensor", lambda x: x.numpy() * 3)
    assert loaded(export(Applied(triple), torch.ones(2)))(torch.ones(2)).tolist() == [3, 3]


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("state", torch.zeros(2, 2))
        self.register_buffer("rows", torch.zeros(2, 2))

    def forward(self, x):
        self.state = (self.state + x).tanh()
        self.rows = self.rows.index_put((torch.tensor([0]),), self.state[:1])
        return self.state.view(2, 2), self.rows[0]


def test_a_later_call_leaves_earlier_results_alone():
    x = torch.ones(2, 2)
    model = loaded(export(Recurrent(), x).run_decompositions())
    first = model(x)
    model(x)
    assert_same([torch.from_dlpack(each) for each in first], [x.tanh(), x[0].tanh()])
