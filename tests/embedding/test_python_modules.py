"""Python's modules, beside those that torch.jit.load gives."""

import io

import numpy as np
import pytest
import rushlight as rl
import torch
from torch import nn

pytestmark = pytest.mark.any_build


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.randn(1))
        self.register_buffer("shift", torch.randn(1))
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 3, bias=False), nn.BatchNorm2d(32), nn.ReLU())
        self.heads = nn.ModuleDict({"a": nn.Linear(128, 128), "b": nn.Linear(128, 128)})
        self.heads["b"].weight = self.heads["a"].weight
        self.plain = torch.ones(1)

    def forward(self, x):
        y = self.stem(x).flatten(1)
        return self.heads["b"](self.heads["a"](y)) * self.scale + self.shift * self.plain


IMAGE = torch.randn(2, 3, 4, 4)


def saved(module, save=torch.jit.save, **how) -> bytes:
    save(module, file := io.BytesIO(), **how)
    return file.getvalue()


@pytest.fixture(scope="module")
def archive():
    return saved(torch.jit.script(Network().eval()), _extra_files={"note": "hello"})


def assert_runs_as(model, reference, x=IMAGE, **tolerance):
    with torch.no_grad():
        for _ in range(3):
            torch.testing.assert_close(torch.from_dlpack(model(x)), reference(x), **tolerance)


def test_members_are_listed_as_in_pytorch(archive):
    ours, theirs = rl.load(archive), torch.jit.load(io.BytesIO(archive))
    for a, b in ((ours, theirs), (ours.stem, theirs.stem)):
        assert list(a.state_dict(prefix="m.")) == list(b.state_dict(prefix="m."))
        for kind, options in [
            ("parameters", {}),
            ("parameters", {"recurse": False}),
            ("parameters", {"prefix": "p", "remove_duplicate": False}),
            ("buffers", {}),
            ("children", {}),
            ("modules", {"prefix": "p"}),
        ]:
            got, wanted = (dict(getattr(m, f"named_{kind}")(**options)) for m in (a, b))
            assert list(got) == list(wanted)
            assert len(list(getattr(a, kind)())) == len(list(getattr(b, kind)()))
        assert [m.original_name for m in a.modules()] == [m.original_name for m in b.modules()]
        assert a.code.split("\n")[:2] == b.code.split("\n")[:2] and "\n  return " in a.code
    for key, tensor in theirs.state_dict().items():
        assert ours.state_dict()[key].tolist() == tensor.tolist()
    assert ours.get_parameter("heads.a.bias") is ours.heads["a"].bias
    assert ours.get_buffer("shift") is ours.shift
    assert ours.get_submodule("stem.0").weight is ours.stem[-3].weight
    assert [m.original_name for m in ours.stem] == ["Conv2d", "BatchNorm2d", "ReLU"]
    assert len(ours.stem) == 3 and "a" in ours.heads and ours.stem[2]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_warm_model_notices_new_weights_and_its_clone_does_not(archive, precision):
    model, old, new = rl.load(archive, precision=precision), rl.load(archive), Network().eval()
    new.stem[1].running_mean.normal_()
    tolerance = {"atol": 1e-4 if precision == "float32" else 0.05, "rtol": 0}
    reference = torch.jit.load(io.BytesIO(archive))
    assert_runs_as(model, reference, **tolerance)
    clone = model.clone()
    assert (
        repr(model.load_state_dict(new.state_dict(keep_vars=True)))
        == "<All keys matched successfully>"
    )
    assert_runs_as(model, new, **tolerance)
    assert_runs_as(clone, reference, **tolerance)
    clone.load_state_dict({key: each.double() for key, each in model.state_dict().items()})
    assert_runs_as(clone, new, **tolerance)
    for parameter, wanted in zip(model.parameters(), old.parameters()):
        parameter.data.copy_(wanted)
    for buffer, wanted in zip(model.buffers(), old.buffers()):
        buffer[...] = wanted
    assert_runs_as(model, reference, **tolerance)


def test_a_state_that_does_not_fit_changes_nothing(archive):
    model = rl.load(archive)
    before = {key: each.tolist() for key, each in model.state_dict().items()}
    state = {key: np.zeros(each.shape) for key, each in model.state_dict().items()}
    partial = {"scale": state["scale"], "extra": state["shift"]}
    for given, words in [
        (partial, r'Missing key\(s\) in state_dict: "shift", (.|\n)*Unexpected key\(s\).*"extra"'),
        (state | {"heads.b.bias": np.zeros(3)}, r"size mismatch for heads.b.bias.*\[3\].*\[128\]"),
        (state | {"heads.b.bias": "text"}, "must be a tensor"),
        (state | {"heads.b.bias": rl.zeros(128, device="meta")}, "meta|no data"),
    ]:
        with pytest.raises(RuntimeError, match=words):
            model.load_state_dict(given)
        assert {key: each.tolist() for key, each in model.state_dict().items()} == before
    missing, unexpected = model.load_state_dict(partial, strict=False)
    assert (len(missing), unexpected, model.scale.item()) == (len(state) - 1, ["extra"], 0)


def test_exported_programs_and_source_have_members_too():
    old, new = Network().eval(), Network().eval()
    model = rl.load(saved(torch.export.export(old, (IMAGE,)), torch.export.save))
    assert sorted(model.state_dict()) == sorted(old.state_dict())
    assert len(list(model.parameters())) == len(list(old.parameters())) and "conv2d" in model.code
    assert_runs_as(model, old)
    model.load_state_dict(new.state_dict())
    assert_runs_as(model, new)
    functions = rl.compile("def f(x): return x")
    assert (functions.state_dict(), functions.code) == ({}, "def f(x): return x")


def test_load_takes_pytorchs_keywords(archive):
    extras = {"note": "", "absent": ""}
    model = rl.load(archive, map_location=torch.device("meta"), _extra_files=extras)
    assert model.scale.is_meta and extras == {"note": b"hello", "absent": ""}
    with pytest.raises(TypeError, match="one device"):
        rl.load(archive, map_location={"cuda:0": "cpu"})


def test_shorthands_convert_a_model(archive):
    model = rl.load(archive)
    for name, dtype in [("double", "float64"), ("half", "float16"), ("float", "float32")]:
        assert getattr(model, name)() is model and model.scale.dtype == dtype
        assert model(rl.from_dlpack(IMAGE).to(dtype)).dtype == dtype


class Around(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function, self.layer, self.norm = function, nn.Linear(4, 4), nn.LayerNorm(4)
        self.cell = nn.LSTM(4, 4)

    def forward(self, x):
        return self.function(self, x)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "function, works",
    [
        (lambda m, x: m.layer(x) * torch.tensor(0.5) / torch.tensor(x.size(0)).float(), True),
        (lambda m, x: m.layer(m.layer(x).float().softmax(-1).type_as(x)).float(), True),
        (lambda m, x: m.layer(x.masked_fill(torch.ones(3, 4).triu() == 0, 0)), True),
        (lambda m, x: m.layer(x.clone().add_(torch.ones(4))), True),
        (lambda m, x: m.cell(x)[0], False),
        (lambda m, x: m.layer(x.float()), False),
        (lambda m, x: m.norm(x + torch.arange(4.0)), False),
        (lambda m, x: m.layer(torch.cat([x, torch.zeros(1, 4)]).relu()), False),
        (lambda m, x: (x @ x.T).softmax(-1, dtype=torch.float32).to(x.dtype) @ x, False),
    ],
)
def test_a_trace_in_half_precision_runs_or_is_refused_at_once(function, works):
    x = torch.randn(3, 4)
    traced = torch.jit.trace(Around(function).eval(), x)
    model = rl.load(saved(traced))
    if works:
        result = torch.from_dlpack(model.to("float16")(x.half())).float()
        torch.testing.assert_close(result, traced(x), atol=0.02, rtol=0)
        return
    with pytest.raises(rl.Error, match=r"makes a float32 tensor(.|\n)*\.py:\d+(.|\n)*precision="):
        model.to("float16")
    assert_runs_as(model, traced, x)
    with pytest.raises(RuntimeError):
        traced.half()(x.half())


def test_a_wider_dtype_wins_over_the_one_that_was_traced():
    x = torch.randn(3, 4)
    traced = torch.jit.trace(Around(lambda m, x: m.layer(x + torch.ones(4))).eval(), x)
    assert_runs_as(rl.load(saved(traced)).double(), traced.double(), x.double())
