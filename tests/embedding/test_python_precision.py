"""A lower precision in the Python package."""

import copy
import io
import pickle

import numpy as np
import pytest
import rushlight as rl
import torch
from torch import nn

pytestmark = pytest.mark.any_build


def mlp():
    return nn.Sequential(nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, 128)).eval()


@pytest.mark.parametrize("exports", [False, True])
@pytest.mark.parametrize("precision", ["bfloat16", "int8-weights"])
def test_it_stays_with_its_model(rushlight, precision, exports):
    x = torch.randn(1, 256)
    path = rushlight.save(torch.export.export(mlp(), (x,)) if exports else mlp())
    plain, model = rl.load(path), rl.load(path, precision=precision)
    exact, rounded = plain(x).numpy(), model(x).numpy()
    assert 0 < np.abs(rounded - exact).max() < 2e-2
    others = [model.clone(), copy.deepcopy(model), model.clone().to("float64").to("float32")]
    if not exports:
        others.append(pickle.loads(pickle.dumps(model)))
    for other in [*others, model]:
        assert other.precision() == precision
        assert np.array_equal(other(x).numpy(), rounded)
        assert np.array_equal(plain(x).numpy(), exact)


@pytest.mark.parametrize("precision", ["bfloat16", "int8-weights"])
def test_the_weights_stay_float32(rushlight, precision):
    original, x = mlp(), torch.randn(1, 256)
    model = rl.load(rushlight.save(original), precision=precision)
    before = model(x).numpy()
    model(torch.randn(40, 256))
    model.save(saved := io.BytesIO())
    saved.seek(0)
    torch.testing.assert_close(
        torch.jit.load(saved).state_dict(), original.state_dict(), rtol=0, atol=0
    )
    last = getattr(model, "2")
    last.weight, last.bias = -original[2].weight.detach(), -original[2].bias.detach()
    np.testing.assert_allclose(model(x).numpy(), -before, atol=2e-2)


def test_an_unknown_precision():
    with pytest.raises(rl.Error, match="float32, bfloat16 and int8-weights"):
        rl.compile("def f(x): return x", precision="fp16")
