"""Linear layers and convolutions in each float type, transposed too, and their input gradients."""

import pytest
import torch
from torch import Tensor, nn

DTYPES = [torch.float32, torch.float64, torch.float16, torch.bfloat16]


class Each(nn.Module):
    """Gives each layer its own input."""

    def __init__(self, layers):
        super().__init__()
        self.layers = nn.ModuleList(layers)

    def forward(self, inputs: list[Tensor]):
        return [layer(inputs[i]) for i, layer in enumerate(self.layers)]


class Slopes(Each):
    def forward(self, inputs: list[Tensor]):
        slopes: list[Tensor | None] = []
        for i, layer in enumerate(self.layers):
            x = inputs[i].detach().requires_grad_()
            slopes.append(torch.autograd.grad([layer(x).square().sum()], [x])[0])
        return slopes


def layers_and_inputs(dtype):
    """Small whole numbers, so that no order of summing can show in a narrow type."""
    cases = [
        (nn.Sequential(nn.Linear(70, 33), nn.ReLU()), (5, 70)),
        (nn.Sequential(nn.Linear(33, 130), nn.Hardtanh(-2.1, 3.0)), (1, 33)),
        (nn.Sequential(nn.Conv1d(6, 20, 3, 2, 1), nn.LeakyReLU(0.25)), (2, 6, 19)),
        (nn.Conv2d(32, 32, 3, padding=1, groups=32), (1, 32, 6, 11)),
        (nn.Conv2d(6, 10, (2, 3), (2, 3), groups=2), (2, 6, 7, 10)),
        (nn.Conv3d(2, 3, 2, (2, 1, 2), 1), (1, 2, 5, 4, 4)),
        (nn.Sequential(nn.ConvTranspose1d(8, 5, 16, 8, 4), nn.ReLU()), (2, 8, 9)),
        (nn.ConvTranspose1d(32, 32, 5, 2, 2, 1, groups=32), (1, 32, 9)),
        (nn.ConvTranspose1d(2, 3, 2, 3), (1, 2, 4)),
        (nn.ConvTranspose2d(6, 18, 4, 2, 1), (2, 6, 5, 7)),
        (nn.ConvTranspose2d(4, 6, 3, (2, 1), (3, 0), (1, 2), 2, dilation=3), (1, 4, 5, 3)),
        (nn.ConvTranspose3d(3, 2, 3, 2, 1, 1), (2, 3, 3, 4, 2)),
    ]
    layers = [layer.to(dtype).requires_grad_(False) for layer, _ in cases]
    for parameter in nn.ModuleList(layers).parameters():
        parameter.copy_(torch.randint(-1, 2, parameter.shape))
    return layers, [torch.randint(-2, 3, shape).to(dtype) for _, shape in cases]


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_layers(rushlight, dtype):
    layers, inputs = layers_and_inputs(dtype)
    rushlight.check(Each(layers), inputs, meta=True)


@pytest.mark.parametrize("dtype", DTYPES[:2], ids=str)
def test_input_gradients(rushlight, dtype):
    layers, inputs = layers_and_inputs(dtype)
    rushlight.check(Slopes(layers), inputs)


def test_a_transposed_convolution_multiplies_no_infinity_by_a_gap(rushlight):
    x = torch.randn(1, 4, 9)
    x[0, 1, 4] = torch.inf
    rushlight.check(nn.ConvTranspose1d(4, 3, 5, 3), x)


def test_narrow_and_transposed_layers_are_one_kernel_each(rushlight):
    model = nn.Sequential(nn.ConvTranspose1d(8, 8, 4, 2), nn.Tanh(), nn.Linear(22, 40), nn.GELU())
    plan = rushlight.plan(model.bfloat16(), torch.randn(3, 8, 10).bfloat16())
    assert "plan of 2 kernels" in plan


@pytest.mark.filterwarnings("ignore:.*quantiz")
def test_a_dynamically_quantized_model_is_one_plan(rushlight):
    model = nn.Sequential(nn.Linear(30, 50), nn.Tanh(), nn.Linear(50, 7)).eval()
    x = torch.randn(4, 30)
    traced = torch.jit.trace(torch.ao.quantization.quantize_dynamic(model), x)
    assert rushlight.plan(traced, x).count("int8 layer") == 2


def test_integer_products_wrap(rushlight):
    def multiply(a: Tensor, b: Tensor):
        return a @ b, a.mT @ a[..., :1], a.int() @ b.int(), a.byte() @ b[0].byte()

    rushlight.check(multiply, *[torch.randint(1 << 40, (2, *s)) for s in [(19, 7), (7, 77)]])


def test_a_large_depthwise_convolution_between_contiguous_images(rushlight):
    norm = nn.BatchNorm2d(96).eval()
    norm.running_var.uniform_(0.5, 2)
    model = nn.Sequential(nn.Conv2d(96, 96, 5, padding=2, groups=96), norm, nn.SiLU())
    rushlight.check(model.eval(), torch.randn(2, 96, 31, 29))


@pytest.mark.parametrize("dtype", DTYPES[:2], ids=str)
def test_a_weight_that_is_not_finite_spoils_only_what_it_reaches(rushlight, dtype):
    layers = [nn.ConvTranspose1d(2, 2, 3), nn.ConvTranspose2d(4, 2, 3, 2, 1, groups=2)]
    for layer in layers:
        layer.to(dtype).weight.data.flatten()[0] = torch.inf
    inputs = [torch.rand(2, 2, 5, dtype=dtype) + 1, torch.rand(1, 4, 3, 4, dtype=dtype) + 1]
    rushlight.check(Each(layers), inputs)


@pytest.mark.parametrize("dtype", DTYPES[2:], ids=str)
def test_a_narrow_batch_norm_still_cancels_its_mean(rushlight, dtype):
    model = nn.Sequential(nn.Conv2d(1, 1, 1, bias=False), nn.BatchNorm2d(1)).eval()
    model[0].weight.data.fill_(1)
    model[1].running_mean.fill_(100)
    model[1].running_var.fill_(2)
    rushlight.check(model.to(dtype), torch.full((1, 1, 2, 2), 100, dtype=dtype))
