"""Files that earlier releases wrote, each in a folder named after its release, still open whole."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import rushlight as rl
import torch
from harness import assert_same

pytestmark = pytest.mark.any_build

FIRST = Path(__file__).parent / "0.1.0"
X = torch.arange(6.0).view(2, 3)


def opened(name):
    path = FIRST / name
    return pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else rl.load(path)


@pytest.mark.parametrize("name", ["stateful.pt", "stateful.pickle"])
def test_a_model_goes_on_from_the_state_that_one_call_left(name):
    model = opened(name)
    total, view_of_total, names = model(np.ones(3, np.float32))
    assert (total.tolist(), view_of_total.tolist()) == ([6, 24], [24])
    assert names == ["é", "call", "call"]
    assert model.weight.tolist() == X.tolist()
    assert model.extra_files() == {"note.txt": b"kept"}


@pytest.mark.parametrize("name", ["from_source.pt", "source.pickle"])
def test_compiled_source(name):
    result = {key: torch.from_dlpack(value) for key, value in opened(name)(X).items()}
    assert_same(result, {"soft": (X * 2).softmax(-1), "columns": X.t()})


def test_pickled_values():
    plain, narrow, turned, device, dtype, packed, named = opened("values.pickle")
    assert_same(torch.from_dlpack(plain), X)
    assert_same(torch.from_dlpack(narrow), X.bfloat16())
    assert_same(torch.from_dlpack(turned), X.t(), strides=False)
    assert (device, dtype) == (rl.Device("cuda:1"), rl.DType.float16)
    assert (packed.data.tolist(), packed.batch_sizes.tolist()) == ([0, 1, 2, 3, 4], [3, 2])
    assert (named.x, named.tag) == (1.5, "a")


def test_results_are_inputs(rushlight):
    def returned(name, annotation):
        output = rushlight.new_path("again", ".pt")
        model = rushlight.save(f"def forward(x: {annotation}): return x")
        rushlight.command("run", model, FIRST / name, "-o", output)
        return torch.load(output)

    expected = {"soft": (X * 2).softmax(-1), "columns": X.t()}
    assert_same(returned("result.pt", "Dict[str, Tensor]"), expected)
    for name in ("result.npy", "result.safetensors"):
        assert_same(returned(name, "Tensor"), X.t(), strides=False)
