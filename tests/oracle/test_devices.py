"""Retargeting: a model runs on the device that is asked for, whatever it was saved on."""

from pathlib import Path

import torch
from harness import as_if_from_cuda, assert_same, pytorch_result
from torch import Tensor, nn

ASKS_FOR_CUDA = """
    import torch

    def forward(x: torch.Tensor, wanted: bool):
        if wanted:
            x = x.cuda() + torch.ones(2, device="cuda:1")
        return x, str(x.device)
"""


class Positions(nn.Module):
    """Tracing turns `offsets` into a constant, and `x.device` into a literal."""

    def __init__(self):
        super().__init__()
        self.mix = nn.Linear(3, 3)
        self.offsets = torch.randn(3)

    def forward(self, x: Tensor):
        steps = torch.arange(x.size(1) + 1, device=x.device)[1:]
        return self.mix(x) * 0.5 + self.offsets + steps


class Tied(nn.Module):
    def __init__(self):
        super().__init__()
        self.left = self.right = torch.randn(2)

    def forward(self, a: Tensor, b: Tensor):
        return self.left is self.right, a is b, self.left.is_meta, a


def traced_positions(rushlight) -> Path:
    return rushlight.save(torch.jit.trace(Positions(), torch.randn(2, 3)))


def test_an_archive_traced_on_cuda_runs_on_the_cpu_unasked(rushlight):
    original, x = traced_positions(rushlight), torch.randn(4, 3)
    moved = as_if_from_cuda(original)
    assert 'torch.device("cuda:0")' in rushlight.command("inspect", moved, "--code").stdout
    assert "saved on CUDA" in rushlight.command("inspect", moved).stdout
    rushlight.check(moved, x, expected=pytorch_result(original, [x]), meta=True)
    report = rushlight.command("check", moved, "f32[4,3]", "--device", "cuda:1").stdout
    assert "float32[4, 3] on cuda:1" in report and "Transfers: none" in report


def test_a_baked_in_cpu_follows_the_model(rushlight):
    model = traced_positions(rushlight)
    rushlight.check(model, torch.randn(4, 3), meta=True)
    report = rushlight.command("check", model, "f32[4,3]", "--device", "cuda").stdout
    assert "float32[4, 3] on cuda:0" in report and "int64[3] from cpu to cuda:0" in report


def test_code_that_asks_for_cuda_fails_only_when_reached(rushlight):
    x = torch.randn(2)
    rushlight.check(ASKS_FOR_CUDA, x, False)
    rushlight.fails(ASKS_FOR_CUDA, x, True, words=["cuda", "not available", "x.cuda()"])
    assert_same(rushlight.run(ASKS_FOR_CUDA, x, True, device="cpu"), (x + 1, "cpu"))


def test_moving_keeps_identity_and_strides(rushlight):
    x = torch.randn(2, 3).t()
    result = rushlight.run(Tied(), x, x, device="meta")
    assert_same(result, (True, True, True, x.to("meta")))
