"""The shortcuts that calls from a host take."""

import gc
import io
import sys

import pytest
import rushlight as rl
import torch
from embedding_support import BUILD, run
from harness import ROOT

pytestmark = pytest.mark.any_build
call = rl.call_operator


def test_an_overload_is_remembered_only_for_the_same_types():
    x = torch.arange(6.0).view(2, 3)
    for _ in range(2):
        assert call("aten::add", 1, 2) == 3
        assert call("aten::add", 1, 2.5) == 3.5
        assert call("aten::add", "a", "b") == "ab"
        assert call("aten::add", [1], [2]) == [1, 2]
        assert call("aten::add", [1.5], [2.5]) == [1.5, 2.5]
        assert call("aten::add", x, x, alpha=2).tolist() == (3 * x).tolist()
        assert call("aten::sum", x, [1]).tolist() == [3, 12]
        assert call("aten::sum", x, (0, 1)).tolist() == 15
        assert call("aten::sum", x, []).tolist() == 15
        assert call("aten::clamp", x[0], min=1).tolist() == [1, 1, 2]
        assert call("aten::clamp", x[0], max=1).tolist() == [0, 1, 1]
        assert call("aten::view", x, 3, 2).shape == (3, 2)
        assert call("aten::select", x, 0, torch.tensor(1)).tolist() == [3, 4, 5]
        with pytest.raises(rl.Error, match="no overload"):
            call("aten::sum", x, ["a"])


def test_calls_with_more_signatures_than_can_be_remembered():
    for count in (*range(100, 130), 256, 257, 1000):
        assert call("aten::format", "{}" * count, *[1] * count) == "1" * count
    for number in range(4096):
        digits = [1.5 if digit == "1" else 0 for digit in f"{number:012b}"]
        assert call("aten::format", "{}" * 12, *digits) == "".join(map(str, digits))


def test_a_new_overload_takes_the_calls_that_it_fits_better():
    rl.register_operator("short::kind.real(float x) -> str", lambda x: "float")
    assert call("short::kind", torch.tensor(1.0)) == "float"
    rl.register_operator("short::kind.tensor(Tensor x) -> str", lambda x: "tensor")
    assert call("short::kind", torch.tensor(1.0)) == "tensor"


@pytest.mark.parametrize("name", "bool uint8 int32 half bfloat16 float double cfloat".split())
def test_tolist(name):
    x = (torch.arange(24).view(2, 3, 4) / 4).to(getattr(torch, name))
    for each in (x, x.permute(2, 0, 1), x[0, 0, 1], x[:, :0], x[0, 0].expand(2, 4), x.conj()):
        assert repr(rl.from_dlpack(each).tolist()) == repr(each.tolist())


def test_small_writes_reach_the_tape_and_spare_clones():
    x = rl.from_dlpack(torch.ones(3)).clone().requires_grad_()
    factor = rl.from_dlpack(torch.ones(3)).clone()
    product = call("aten::mul", x, factor)
    call("aten::zero_", factor)
    with pytest.raises(rl.Error):
        product.backward(torch.ones(3))
    assert rl.gradients(call("aten::copy_", factor, x), x)[0].tolist() == [1, 1, 1]
    assert repr(call("aten::fill_", factor.detach(), -0.0).tolist()) == "[-0.0, -0.0, -0.0]"

    model = rl.load(saved(torch.jit.script(torch.nn.Linear(2, 2))))
    before, twin = model(torch.ones(2)).tolist(), model.clone()
    call("aten::zero_", twin.weight)
    call("aten::copy_", twin.bias, torch.ones(2))
    assert (model(torch.ones(2)).tolist(), twin(torch.ones(2)).tolist()) == (before, [1, 1])


def saved(module):
    file = io.BytesIO()
    torch.jit.save(module, file)
    return file.getvalue()


@pytest.mark.parametrize("factor", [0.5, torch.tensor([0.5, 0.25])])
def test_a_converted_model_compiles_after_its_original_is_gone(factor):
    x = torch.ones(2)
    model = rl.load(saved(torch.jit.trace(lambda x: x * factor, x))).to(torch.bfloat16)
    gc.collect()
    result = model(x.bfloat16())
    assert (result.dtype, result.tolist()) == (rl.DType.bfloat16, (x * factor).tolist())


def test_the_sweep_runs():
    words = "add gelu_backward conv2d --size small --dtype float32".split()
    sweep = ROOT / "benchmarks" / "sweep.py"
    output = run(sys.executable, sweep, *words, env={"PYTHONPATH": BUILD / "python"})
    assert "gelu_backward" in output and "conv2d" in output and "values:" not in output
