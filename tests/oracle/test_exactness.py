"""What PyTorch gets exactly, no faster method may turn into noise."""

import pytest
import torch
import torch.nn.functional as F
from torch import Tensor, nn

ISAS = ["avx512", "avx2", "baseline"]
# Sizes at which each of the two Winograd tiles is chosen.
SHAPES = [(64, 30), (96, 11)]
EXACT = {"rtol": 0, "atol": 0, "reshapes": False}


def convolution(weight, bias=None, padding=1):
    layer = nn.Conv2d(weight.size(1), weight.size(0), 3, padding=padding, bias=bias is not None)
    layer.weight.data = weight
    if bias is not None:
        layer.bias.data = bias
    return layer.eval()


def with_hole(x, value=0.0):
    side = x.size(-1)
    x[..., side // 5 : side - 2, side // 4 :] = value
    return x


def traced(x, layers, finish=lambda y: y):
    class Model(nn.Sequential):
        def forward(self, x):
            return finish(super().forward(x))

    return torch.jit.trace(Model(*layers).eval(), x)


@pytest.mark.parametrize("channels, side", SHAPES)
@pytest.mark.parametrize("weights", ["ones", "integers", "quarters", "copy"])
def test_counting_filters_are_exact(rushlight, weights, channels, side):
    size = (channels, channels, 3, 3)
    weight = {
        "ones": torch.ones(size),
        "integers": torch.randint(-127, 128, size).float(),
        "quarters": torch.randint(-2, 3, size) / 4,
        "copy": nn.init.dirac_(torch.empty(size)) * 0.3,
    }[weights]
    counts = torch.randint(0, 5, (1, channels, side, side)).float()
    rushlight.check(convolution(weight), with_hole(counts), **EXACT)


def test_one_exact_filter_among_ordinary_ones(rushlight):
    weight = torch.randn(64, 64, 3, 3)
    weight[37] = 1
    mask = (torch.rand(1, 64, 28, 28) < 0.5).float()
    rushlight.check(traced(mask, [convolution(weight)], lambda y: y[:, 37]), mask, **EXACT)


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("channels, side", SHAPES)
@pytest.mark.parametrize("padding", [0, 1, 2])
def test_a_blank_region_stays_zero_through_layers(rushlight, isa, channels, side, padding):
    def layer():
        return convolution(torch.randn(channels, channels, 3, 3) / 24, padding=padding)

    x = with_hole(torch.randn(2, channels, side + 4, side + 4))
    model = traced(x, [layer(), nn.Tanh(), layer()], lambda y: (y == 0, F.normalize(y, dim=1)))
    assert model(x)[0].any()
    rushlight.check(model, x, env={"RUSHLIGHT_ISA": isa})


@pytest.mark.parametrize("channels, side", SHAPES)
def test_a_flat_region_stays_flat(rushlight, channels, side):
    def layer():
        return convolution(torch.randn(channels, channels, 3, 3) / 24, torch.randn(channels))

    def equal_neighbours(y):
        return (y[..., 1:] == y[..., :-1]).all(1), (y[..., 1:, :] == y[..., :-1, :]).all(1)

    x = with_hole(torch.randn(1, channels, side + 4, side + 4), 0.45)
    model = traced(x, [layer(), nn.ReLU(), layer()], equal_neighbours)
    assert all(flat.any() for flat in model(x))
    rushlight.check(model, x, reshapes=False)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("channels, side", SHAPES)
def test_sums_of_one_sign_keep_it(rushlight, seed, channels, side):
    torch.manual_seed(seed)
    # Each half of the filters reads its own half of the channels, of which one has the hole.
    weight = torch.rand(channels, channels, 3, 3)
    weight[: channels // 2, channels // 2 :] = 0
    x = torch.rand(1, channels, side, side)
    with_hole(x[:, : channels // 2], 0.0 if seed % 2 else 1e-9)
    rushlight.check(traced(x, [convolution(weight)], torch.sqrt), x)


def test_a_faint_region_is_accurate_once_normalized(rushlight):
    x = torch.randn(1, 64, 30, 30)
    x[..., 7:22, 9:25] *= 1e-3
    model = traced(x, [convolution(torch.randn(64, 64, 3, 3))], lambda y: F.normalize(y, dim=1))
    rushlight.check(model, x)


@pytest.mark.parametrize("kind", ["dense", "depthwise", "pointwise", "linear"])
def test_a_batch_norm_keeps_sums_that_cancel(rushlight, kind):
    layer = {
        "dense": nn.Conv2d(32, 32, 3, padding=1, bias=False),
        "depthwise": nn.Conv2d(32, 32, 3, padding=1, groups=32, bias=False),
        "pointwise": nn.Conv2d(32, 32, 1, bias=False),
        "linear": nn.Linear(32, 32, bias=False),
    }[kind]
    layer.weight.data = torch.randint(-3, 4, layer.weight.shape).float()
    norm = nn.BatchNorm1d(32) if kind == "linear" else nn.BatchNorm2d(32)
    norm.running_var.uniform_(0.5, 2)
    spikes = (torch.rand((200, 32) if kind == "linear" else (1, 32, 16, 16)) < 0.3).float()
    rushlight.check(traced(spikes, [layer, norm], torch.sign), spikes)


def test_equal_counts_stay_equal_under_a_bias(rushlight):
    layer = nn.Linear(200, 40)
    layer.weight.data = torch.randint(-1, 2, (40, 200)).float()
    layer.bias.data.fill_(0.1)
    votes = torch.randint(0, 2, (50, 200)).float()
    expected = votes @ layer.weight.detach().T + 0.1
    rushlight.check(layer, votes, expected=expected, **EXACT)


def test_the_spectrum_of_a_constant_has_one_line(rushlight):
    def lines(x: Tensor):
        return torch.fft.rfft(x) != 0

    for length in (10, 48, 400):
        rushlight.check(
            lines, torch.full([length], 0.1), expected=torch.arange(length // 2 + 1) == 0
        )


def line_convolution(taps, weight=None, **options):
    layer = nn.Conv1d(96, 96, taps, bias=False, **options)
    if weight is not None:
        layer.weight.data = weight
    return layer.eval()


LINES = [{"taps": 7}, {"taps": 3, "padding": 4, "dilation": 4}, {"taps": 10, "stride": 2}]


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("form", LINES, ids=str)
def test_silence_stays_silent_and_a_level_stays_level(rushlight, isa, form):
    def exact_parts(y):
        return y == 0, (y[..., 1:] == y[..., :-1]).all(1), F.normalize(y, dim=1)

    x = torch.randn(1, 96, 1500)
    x[..., 201:433] = 0
    x[..., 702:951] = 0.45
    x[..., 1100:1300] *= 1e-4
    layer = line_convolution(**form)
    model = traced(x, [layer], exact_parts)
    silent, _, directions = (part.detach() for part in model(x))
    # On some processors PyTorch's own blocks round a level in two ways, so ask the windows.
    windows = F.unfold(
        x[:, :, None],
        (1, *layer.kernel_size),
        (1, *layer.dilation),
        (0, *layer.padding),
        (1, *layer.stride),
    )
    level = (windows[..., 1:] == windows[..., :-1]).all(1)
    assert silent.any() and level.any()
    expected = silent, level, directions
    rushlight.check(model, x, expected=expected, env={"RUSHLIGHT_ISA": isa}, reshapes=False)


def test_counting_along_a_line_is_exact(rushlight):
    layer = line_convolution(9, torch.randint(-5, 6, (96, 96, 9)).float())
    rushlight.check(layer, torch.randint(0, 5, (1, 96, 900)).float(), **EXACT)


@pytest.mark.parametrize("value", [float("inf"), float("nan"), -1e9])
def test_an_outlier_on_a_line_reaches_only_its_windows(rushlight, value):
    x = torch.randn(1, 96, 900)
    x[0, 5, 417] = value
    outside = torch.cat([torch.arange(411), torch.arange(418, 894)])
    rushlight.check(traced(x, [line_convolution(7)], lambda y: y[..., outside]), x, reshapes=False)


@pytest.mark.parametrize("isa", ISAS)
def test_equal_rows_give_equal_sums_whatever_zeros_lie_beside_them(rushlight, isa):
    x = torch.randn(200, 300)
    x[:100] = (x[:100] - 0.5).relu()
    x[[40, 199]] = x[0].clone()
    model = traced(x, [nn.Linear(300, 200)], lambda y: y[[40, 199]] - y[0])
    rushlight.check(model, x, expected=torch.zeros(2, 200), env={"RUSHLIGHT_ISA": isa}, **EXACT)
