"""`--precision`: what it rounds, what it leaves alone, and the error that the command reports."""

import json
import re

import pytest
import torch
from harness import assert_same, pytorch_result
from torch import Tensor, nn

LOWER = ["bfloat16", "int8-weights"]


def lowered(rushlight, model, *args, precision, options=(), **how):
    return rushlight.run(model, *args, options=["--precision", precision, *options], **how)


def relative_error(actual, expected):
    return ((actual - expected).abs().max() / expected.abs().max()).item()


def normed(layer, norm):
    norm.running_var.uniform_(0.1, 3)
    norm.running_mean.normal_(std=0.2)
    return nn.Sequential(layer, norm, nn.ReLU())


class Products(nn.Module):
    """Each has few enough rows for int8."""

    def __init__(self):
        super().__init__()
        self.linear = normed(nn.Linear(131, 200), nn.BatchNorm1d(200))
        self.line = normed(nn.Conv1d(66, 128, 3, padding=1, groups=2), nn.BatchNorm1d(128))
        self.lstm = nn.LSTM(70, 64, bidirectional=True)
        self.matrix = nn.Parameter(torch.randn(131, 131))

    def forward(self, rows: Tensor, line: Tensor, steps: Tensor):
        by_right, by_left = rows @ self.matrix, self.matrix @ rows[0]
        return self.linear(rows), self.line(line), self.lstm(steps)[0], by_right, by_left


@pytest.mark.parametrize("isa", ["", "avx2", "baseline"])
@pytest.mark.parametrize("precision", LOWER)
def test_products_are_rounded(rushlight, precision, isa):
    path = rushlight.save(Products().eval())
    args = torch.randn(3, 131), torch.randn(1, 66, 2), torch.randn(4, 1, 70)
    env = {"RUSHLIGHT_ISA": isa} if isa else None
    actual, expected = (
        lowered(rushlight, path, *args, precision=precision, env=env),
        pytorch_result(path, args),
    )
    assert_same(actual, expected, atol=1, rtol=0)
    for pair in zip(actual, expected):
        assert 1e-4 < relative_error(*pair) < 2e-2


def test_images_in_bfloat16_do_not_depend_on_threads(rushlight):
    model = nn.Sequential(
        normed(nn.Conv2d(3, 66, 5, stride=2), nn.BatchNorm2d(66)),
        normed(nn.Conv2d(66, 70, 3, padding=1), nn.BatchNorm2d(70)),
        nn.Conv2d(70, 96, 3),
        nn.GELU(),
        nn.Conv2d(96, 50, 1),
    ).eval()
    path, images = rushlight.save(model), torch.randn(2, 3, 61, 50)
    alone, shared = (
        lowered(rushlight, path, images, precision="bfloat16", options=["--threads", threads])
        for threads in "13"
    )
    assert torch.equal(alone, shared)
    assert 1e-4 < relative_error(alone, pytorch_result(path, [images])) < 2e-2


class Unrounded(nn.Module):
    def __init__(self):
        super().__init__()
        self.tiny = nn.Linear(20, 20)
        self.depthwise = nn.Conv1d(512, 512, 9, groups=512)
        self.double_layer = nn.Linear(100, 100).double()
        self.infinite = nn.Linear(100, 100)
        self.infinite.weight.data[3, 5] = torch.inf
        self.infinite.weight.data[4, 6] = torch.nan

    def forward(self, x: Tensor, line: Tensor):
        layers = self.tiny(x[:, :20]), self.double_layer(x.double()), self.infinite(x)
        return layers, self.depthwise(line), x.t() @ x


@pytest.mark.parametrize("precision", LOWER)
def test_what_stays_as_it_is(rushlight, precision):
    path, args = rushlight.save(Unrounded()), (torch.randn(1, 100), torch.randn(1, 512, 9))
    assert_same(lowered(rushlight, path, *args, precision=precision), pytorch_result(path, args))


def test_each_output_has_its_own_int8_scale(rushlight):
    layer = nn.Linear(128, 64, bias=False)
    layer.weight.data = layer.weight.data.abs() * torch.logspace(-20, 20, 64)[:, None]
    layer.weight.data[7] = 0
    x = torch.rand(1, 128)
    actual = lowered(rushlight, layer, x, precision="int8-weights")
    assert_same(actual, layer(x).detach(), rtol=5e-3, atol=0)


@pytest.mark.parametrize("precision", LOWER)
def test_a_backward_pass_has_the_float32_weights(rushlight, precision):
    layer, x = nn.Linear(128, 96), torch.randn(2, 128)
    _, gradient = lowered(rushlight, layer, x, precision=precision, options=["--grad", "0"])
    assert_same(gradient, layer.weight.detach().sum(0).repeat(2, 1))


class Restless(nn.Module):
    """It has state, draws random numbers, writes its input and prints."""

    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(128, 128)
        self.register_buffer("state", torch.zeros(1, 128))

    def forward(self, x: Tensor):
        print("called")
        self.state.add_(self.layer(x.add_(1) + torch.randn_like(x)))
        return {"state": self.state, "best": torch.ones(3).long()}


@pytest.mark.parametrize("precision", LOWER)
def test_the_comparison_is_fair(rushlight, precision):
    words = rushlight.save(Restless()), "f32[1,128]", "--precision", precision
    done = rushlight.command("run", *words)
    assert done.stdout.count("called") == 1
    found = re.search(r"relative (\S+), cosine (\S+); 0 of 3 integers differ", done.stderr)
    assert 0 < float(found[1]) < 2e-2 and float(found[2]) > 0.9999
    text = rushlight.command("bench", *words, "--seconds", "0.001", "--json").stdout
    report = json.loads(text[text.index("{") :])
    assert report["precision"] == precision
    assert 0 < report["error"]["max_relative"] < 2e-2 and report["error"]["cosine"] > 0.9999


def test_the_reported_error_is_the_real_one(rushlight):
    path = rushlight.save(nn.Linear(128, 96).eval())
    torch.save(x := torch.randn(5, 128), rushlight.folder / "x.pt")
    words = "bench", path, "x.pt", "--seconds", "0.001", "--json"
    text = rushlight.command(*words, "--precision", "bfloat16", "-o", "y.pt").stdout
    actual, expected = torch.load(rushlight.folder / "y.pt"), pytorch_result(path, [x])
    error = json.loads(text)["error"]
    assert error["max_absolute"] == pytest.approx((actual - expected).abs().max().item(), 1e-2)
    assert error["max_relative"] == pytest.approx(relative_error(actual, expected), 1e-2)
    assert "error" not in json.loads(rushlight.command(*words).stdout)
    assert rushlight.command("run", path, "x.pt").stderr == ""


def test_an_unknown_precision(rushlight):
    message = rushlight.command("run", "model.pt", "--precision", "half", status=2).stderr
    assert all(name in message for name in ["'half'", "float32", *LOWER])
