"""Plans that stay on 8-bit codes. They must give the very codes that the unplanned call does."""

import re

import pytest
import torch
from expressions import program
from test_quantized import assert_same_codes, codes, statically_quantized
from torch import Tensor, nn
from torch.ao.nn import quantized as nnq

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def fbgemm(monkeypatch):
    monkeypatch.setattr(torch.backends.quantized, "engine", "fbgemm")


def channels_last(x):
    return x.contiguous(memory_format=torch.channels_last)


def planned_results(rushlight, model, *args):
    results = rushlight.run(model, *args)
    plain = rushlight.run(model, *args, options=["-O0"])
    for i, (result, expected) in enumerate(zip(results, plain, strict=True)):
        if expected.is_quantized:
            assert result.stride() == expected.stride(), i
            result, expected = result.int_repr(), expected.int_repr()
        assert torch.equal(result, expected), i
    return results


def expressions_in(text):
    text = text.replace("Q.", "torch.ops.quantized.").replace("F.", "torch.nn.functional.")
    return [line for line in re.split(r";\s*|\n\s*", text) if line]


def operands(channels):
    a, b = codes(2, channels, 19, 21), codes(2, channels, 19, 21, scale=0.0171, zero_point=140)
    gate = codes(2, channels, 1, 1, scale=1 / 256, zero_point=0)
    images = {"a": a, "b": b, "tiny": codes(500, channels, 2, 2)}
    return {name: channels_last(x) for name, x in images.items()} | {"c": a, "gate": gate}


@pytest.mark.parametrize("channels", [8, 75])
def test_operators_need_no_floats(rushlight, channels):
    expressions = expressions_in("""
    Q.add(a, b, 0.07, 90); Q.add_relu(b, a, 0.07, 90); Q.add(c, b, 1e-6, 3); Q.add(a, gate, 0.1, 0)
    Q.add(a, a, 0.086234, 3); Q.mul(a, b, 0.21, 30); Q.mul_relu(gate, a, 0.02, 30)
    Q.mul(c, gate, 0.02, 255); Q.add(a[:, :, 1:], b[:, :, :-1], 0.05, 128); Q.add_scalar(a, 1.3)
    Q.hardswish(a, 0.03, 20); F.hardsigmoid(c); a.sigmoid(); Q.elu(b, 0.03, 40, 1.2); b.tanh()
    Q.cat([a, b], 1, 0.0517, 99); Q.cat([c, b, a], 1, 0.0517, 99); Q.cat([a, b], 3, None, None)
    F.max_pool2d(a, 3, 2, 1); F.max_pool2d(b, 3, 2, 0, 1, True); F.max_pool2d(c, 3, 1, 1)
    F.max_pool2d(a, [2, 3], [3, 1], 1, [3, 2]); F.max_pool2d(tiny, 2, 1, 1, 3)
    F.avg_pool2d(a, 3, 1, 1); F.avg_pool2d(b, 3, 2, 1, True, False); F.avg_pool2d(a, 2)
    F.avg_pool2d(a, 3, 2, 1, False, True, 2); F.adaptive_avg_pool2d(a, [1, 1])
    F.adaptive_avg_pool2d(b, [5, 10]); F.interpolate(a, scale_factor=2.0)
    F.pad(c, [1, 2, 2, 1], mode="reflect")
    """)
    tensors = operands(channels)
    model = rushlight.save(program(expressions, tensors))
    planned_results(rushlight, model, *tensors.values())
    # Channels past PyTorch's last vector are pooled apart, and under 8 are faster as floats.
    conversions = re.findall(r".*quantize\(.*", rushlight.plan(model, *tensors.values()))
    tail = rf"\[2, {channels % 8}, .* # aten::avg_pool2d$"
    assert all(re.search(tail, line) for line in conversions)


def test_floats_that_are_seen_or_changed(rushlight):
    source = """
import torch
from torch import Tensor

def forward(a: Tensor, b: Tensor):
    seen = a.dequantize() + b.dequantize()
    early = a.dequantize()
    a.copy_(b)
    patched = b.dequantize() * 2
    patched[0] = 1.0
    twice = (b.dequantize() + a.dequantize()).relu()
    floats = [seen, early.exp(), patched, twice, twice * early, early.transpose(2, 3)]
    return [torch.quantize_per_tensor(x, 0.05, 77, torch.quint8) for x in floats] + [seen]
"""
    planned_results(rushlight, source, codes(2, 16, 19, 21), codes(2, 16, 19, 21))


class Branches(nn.Module):
    """Each method of the layers, with each thing that a plan gives a layer to do."""

    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(
            layer
            for _ in range(3)
            for layer in (
                nn.Conv2d(70, 70, 1),
                nn.Conv2d(70, 70, 3, padding=1),
                nn.Conv2d(70, 70, 3, padding=1, groups=70),
                nn.Conv2d(70, 70, 3, padding=2, dilation=2),
            )
        )
        self.sums = nn.ModuleList(nnq.FloatFunctional() for _ in range(4))
        self.activations = nn.ModuleList([nn.Hardswish(), nn.ReLU6(), nn.Hardswish(), nn.ReLU()])
        self.join = nnq.FloatFunctional()

    def forward(self, x: Tensor):
        y = [layer(x) for layer in self.layers]
        sums = [each.add_relu(x, y[i]) for i, each in enumerate(self.sums)]
        activated = [each(y[4 + i]) for i, each in enumerate(self.activations)]
        return (*sums, *activated, self.join.cat(y[8:], 1))


def test_layers_take_the_steps_after_them(rushlight):
    wrapped = statically_quantized(Branches(), torch.randn(2, 70, 15, 19))
    # Seven bits, since fbgemm saturates on more where the processor has no VNNI.
    x = channels_last(codes(2, 70, 15, 19, scale=float(wrapped.quant.scale), highest=127))
    model = rushlight.save(torch.jit.trace(wrapped.module, x))
    for result, expected in zip(planned_results(rushlight, model, x), wrapped.module(x)):
        assert_same_codes(result, expected, "branches")
    assert re.findall(r" = ([\w ]+)\(", rushlight.plan(model, x)) == ["int8 layer"] * 12


class Unpacking(nn.Module):
    def __init__(self, weight, groups):
        super().__init__()
        self.layer = nnq.Conv2d(weight.size(1) * groups, weight.size(0), 3, groups=groups)
        self.layer.set_weight_bias(torch._make_per_tensor_quantized_tensor(weight, 1.0, 0), None)
        self.layer.scale, self.layer.zero_point = 2.0**19, 128

    def forward(self, x: Tensor):
        y = self.layer(x).int_repr()
        return y, int(y.sum()), self.layer._weight_bias()[0].int_repr()


@pytest.mark.parametrize(
    ("outputs", "inputs", "groups"), [(24, 226, 1), (24, 228, 1), (130, 29, 1), (3700, 1, 3700)]
)
def test_extreme_sums_and_weights_that_are_read_back(rushlight, outputs, inputs, groups):
    weight = torch.where(torch.rand(outputs, 1, 3, 3) < 0.5, 127, -128).repeat(1, inputs, 1, 1)
    weight[0], weight[1], weight[2] = -128, 127, torch.randint(-128, 128, (inputs, 3, 3))
    x = (255 * torch.randint(2, (1, 1, 18, 18))).repeat(1, inputs * groups, 1, 1)
    x[..., :6, :6], x[..., 6:12, :6] = 0, 255
    sums = nn.functional.conv2d(x.double(), weight.double(), groups=groups)
    quantized = torch._make_per_tensor_quantized_tensor(x.to(torch.uint8), 1.0, 0)
    y, _, kept = rushlight.run(Unpacking(weight.to(torch.int8), groups), quantized)
    assert torch.equal(y, ((sums.float() / 2**19).round() + 128).to(torch.uint8))
    assert torch.equal(kept, weight.to(torch.int8))


def test_max_pooling_of_windows_that_are_all_padding(rushlight):
    source = """
import torch
from torch import Tensor

def forward(x: Tensor):
    return (
        [torch.max_pool2d(x.to(kind), [2], [1], [1], [3]) for kind in [0, 1, 2, 3, 4, 6]],
        torch.ops.aten.max_pool2d_with_indices(x, [2, 3], [1, 2], [1, 1], [3, 1]),
        torch.ops.aten.max_pool2d_with_indices(x.transpose(2, 3).int(), [3, 2], [1], [1], [1, 3]),
        torch.max_pool1d_with_indices(x[0].transpose(1, 2), [2], [1], [1], [3]),
    )
"""
    x = torch.randperm(120).view(2, 6, 2, 5).float()
    rushlight.check(source, x, reshapes=False)
