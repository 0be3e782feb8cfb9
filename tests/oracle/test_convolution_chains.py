"""Blocks of convolutions that a plan runs a few lines at a time."""

import json

import pytest
import torch
from torch import nn


def unit(inputs, outputs, side=1, activation=nn.Hardswish, **options):
    padding = side // 2 * options.get("dilation", 1)
    norm = nn.BatchNorm2d(outputs)
    norm.running_var.uniform_(0.5, 2)
    norm.running_mean.normal_()
    return [nn.Conv2d(inputs, outputs, side, padding=padding, **options), norm, activation()]


class Block(nn.Module):
    def __init__(self, side, keeps=False, **options):
        super().__init__()
        self.keeps = keeps
        self.expand = nn.Sequential(*unit(24, 72))
        self.rest = nn.Sequential(
            *unit(72, 72, side, nn.ReLU, groups=72, **options), *unit(72, 24, 1, nn.Identity)
        )

    def forward(self, x):
        wide = self.expand(x)
        y = self.rest(wide)
        y = y + x if y.shape == x.shape else y
        return (y, wide) if self.keeps else y


@pytest.mark.parametrize("threads", ["1", "2", "16"])
@pytest.mark.parametrize("side, options", [(3, {}), (5, {"stride": 2}), (3, {"dilation": 2})])
def test_an_inverted_residual_is_one_kernel(rushlight, threads, side, options):
    x = torch.randn(2, 24, 45, 51).to(memory_format=torch.channels_last)
    model = torch.jit.trace(Block(side, **options).eval(), x)
    assert rushlight.plan(model, x).count("convolution chain(") == 1
    assert "convolution(" not in rushlight.plan(model, x)
    rushlight.check(model, x, env={"OMP_NUM_THREADS": threads})


def test_an_image_that_is_also_returned_is_made_whole(rushlight):
    x = torch.randn(1, 24, 45, 51)
    model = torch.jit.trace(Block(3, keeps=True).eval(), x)
    assert rushlight.plan(model, x).count("convolution(") == 1
    rushlight.check(model, x)


def test_a_chain_may_begin_with_the_picture(rushlight):
    layers = [*unit(3, 32, 3, stride=2), *unit(32, 32, 3, groups=32), *unit(32, 16)]
    x = torch.randn(1, 3, 131, 140)
    model = torch.jit.trace(nn.Sequential(*layers).eval(), x)
    assert "convolution(" not in rushlight.plan(model, x)
    rushlight.check(model, x)


@pytest.mark.parametrize(
    "pool",
    [nn.MaxPool2d(3, 2, 1), nn.MaxPool2d(2, ceil_mode=True), nn.MaxPool2d((3, 2), (1, 3), 1, 2)],
    ids=str,
)
def test_a_first_layer_is_pooled_line_by_line(rushlight, pool):
    x = torch.randn(2, 3, 121, 129)
    x[0, 1, 40, 0] = float("nan")
    model = torch.jit.trace(nn.Sequential(*unit(3, 40, 7, nn.Tanh, stride=2), pool).eval(), x)
    assert "pool(" not in rushlight.plan(model, x)
    rushlight.check(model, x)


@pytest.mark.parametrize("stride, padding", [(1, 4), (2, 8)])
def test_a_cropped_depthwise_row_leaves_the_next_alone(rushlight, stride, padding):
    layer = nn.ConvTranspose2d(64, 64, (1, 3 * stride), (1, stride), (0, padding), groups=64)
    rushlight.check(layer.eval(), torch.randn(1, 64, 300, 25), env={"OMP_NUM_THREADS": "16"})


def test_a_chain_does_not_write_over_what_it_still_reads(rushlight):
    class Overwrites(nn.Module):
        def __init__(self):
            super().__init__()
            self.block = Block(3)

        def forward(self, x):
            return x.copy_(self.block.rest(self.block.expand(x)))

    x = torch.randn(1, 24, 45, 51).to(memory_format=torch.channels_last)
    rushlight.check(torch.jit.trace(Overwrites().eval(), x.clone(), check_trace=False), x)


@pytest.mark.parametrize("side", [1, 3, (1, 9)])
def test_branches_write_into_their_concatenation_and_read_from_its_halves(rushlight, side):
    class Fire(nn.Module):
        def __init__(self):
            super().__init__()
            self.first = nn.Conv2d(8, 96, 1)
            self.left = nn.Conv2d(48, 20, 1)
            self.right = nn.Conv2d(96, 64, side, padding="same")
            self.last = nn.Conv2d(84, 16, 1)

        def forward(self, x):
            x = self.first(x)
            return self.last(torch.cat([self.left(x[:, 48:]).relu(), self.right(x).relu()], 1))

    x = torch.randn(2, 8, 21, 40)
    model = torch.jit.trace(Fire().eval(), x)
    assert "loop(" not in rushlight.plan(model, x)
    rushlight.check(model, x)


def test_layers_with_batch_norms_are_replayed(rushlight):
    x = torch.randn(1, 24, 9, 9)
    model = torch.jit.trace(nn.Sequential(nn.BatchNorm2d(24), Block(3)).eval(), x)
    report = rushlight.command(
        "bench", rushlight.save(model), "f32[1,24,9,9]", "--profile", "--json", "--seconds", "0.01"
    )
    # An operator that is recorded takes time and runs no kernel.
    assert all(row["runs"] > 0 for row in json.loads(report.stdout)["profile"])


class Beside(nn.Module):
    def __init__(self, inputs, outputs, size):
        super().__init__()
        self.first, self.second = (
            nn.Conv2d(inputs, outputs, size, padding="same") for _ in range(2)
        )

    def forward(self, x):
        y = self.first(x).relu()
        return torch.cat([y, (self.second(x) + y).relu()], 1)


@pytest.mark.parametrize(
    ("inputs", "outputs", "size", "side"),
    [(48, 72, 3, 45), (96, 200, 3, 14), (160, 144, 3, 7), (32, 32, (1, 7), 30)],
)
def test_threads_share_winograd_tiles_and_filters(rushlight, inputs, outputs, size, side):
    x = torch.randn(1, inputs, side, side)
    x[..., : side // 3] = 0
    x[..., -2, :] *= 1e-6
    path = rushlight.save(Beside(inputs, outputs, size).eval())
    alone = rushlight.check(path, x, env={"OMP_NUM_THREADS": "1"})
    for threads in ["2", "5", "16"]:
        assert torch.equal(rushlight.run(path, x, env={"OMP_NUM_THREADS": threads}), alone)
