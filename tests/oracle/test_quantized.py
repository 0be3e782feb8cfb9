"""Quantized tensors, operators and modules, against PyTorch's fbgemm engine."""

import io
import json
import re
import zipfile
from typing import Optional

import pytest
import torch
from expressions import evaluate, program
from harness import LEVELS, assert_same, pytorch_result
from torch import Tensor, nn
from torch.ao import quantization
from torch.ao.nn import quantized as nnq
from torch.ao.quantization import quantize_fx

pytestmark = pytest.mark.filterwarnings("ignore")
ECHO = "from typing import Any\n\ndef forward(x: Any):\n    return x\n"


@pytest.fixture(autouse=True)
def fbgemm(monkeypatch):
    monkeypatch.setattr(torch.backends.quantized, "engine", "fbgemm")


def codes(*sizes, dtype=torch.quint8, scale=0.043117, zero_point=57, highest=255):
    values = torch.randint(highest + 1, sizes, dtype=torch.uint8)
    if dtype == torch.qint8:
        values, zero_point = values.view(torch.int8), zero_point - 64
    return torch._make_per_tensor_quantized_tensor(values, scale, zero_point)


def assert_same_codes(actual, expected, where):
    """A code may be one step off where it was rounded from a tie, which must be rare."""
    if isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            assert_same_codes(*pair, where)
    elif isinstance(expected, Tensor) and expected.is_quantized:
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), where
        assert actual.q_scale() == pytest.approx(expected.q_scale(), rel=1e-6), where
        assert actual.q_zero_point() == expected.q_zero_point(), where
        steps = (actual.int_repr().long() - expected.int_repr().long()).abs()
        assert (steps <= 1).all() and steps.sum() <= 1 + steps.numel() / 500, f"{where}: {steps}"
        blanks = [torch.empty_strided(t.shape, t.stride()).zero_() for t in (actual, expected)]
        assert_same(*blanks, where=where)
    else:
        assert_same(actual, expected, where=where)


def check_codes(rushlight, expressions, **tensors):
    expressions = [line for line in re.split(r";\s*|\n\s*", expressions) if line]
    model = rushlight.save(program(expressions, tensors))
    for level in LEVELS:
        results = rushlight.run(model, *tensors.values(), options=level)
        for expression, result in zip(expressions, results, strict=True):
            assert_same_codes(result, evaluate(expression, tensors), expression)


def test_quantized_tensors_are_read_and_written(rushlight):
    x, scales = torch.randn(3, 4, 5), torch.rand(4) / 20 + 0.01
    tensors = [
        *(torch.quantize_per_tensor(x, 0.02, 7, kind) for kind in (torch.quint8, torch.qint32)),
        torch.quantize_per_tensor(x, 0.02, -7, torch.qint8)[1:].transpose(0, 2),
        torch.quantize_per_channel(x, scales, torch.arange(4), 1, torch.qint8),
        torch.quantize_per_channel(x, scales, torch.rand(4) * 200, 1, torch.quint8),
    ]
    for result, tensor in zip(rushlight.run(ECHO, tensors), tensors, strict=True):
        assert (result.qscheme(), result.stride()) == (tensor.qscheme(), tensor.stride())
        assert torch.equal(result.int_repr(), tensor.int_repr())
        assert torch.equal(result.dequantize(), tensor.dequantize())
    rushlight.fails(ECHO, tensors, device="meta", options=["-o", "x.pt"], words=["without data"])


def test_conversions(rushlight):
    expressions = """
    torch.quantize_per_tensor(x, 0.013, 100, torch.quint8); q.dequantize(); q.int_repr()
    torch.quantize_per_tensor(halves, 1.0, 3, torch.quint8).int_repr(); q.q_scale()
    torch.quantize_per_tensor(halves, 1.0, 3, torch.qint8).int_repr(); q.q_zero_point()
    torch.quantize_per_tensor(x.transpose(0, 3), 0.013, -9, torch.qint8); q.is_quantized
    torch.quantize_per_tensor(x, 1e-3, 12345, torch.qint32); x.dequantize()
    torch.quantize_per_tensor(x, scales[0], points[1], torch.quint8)
    torch.quantize_per_tensor_dynamic(x, torch.quint8, True)
    torch.quantize_per_tensor_dynamic(x, torch.qint8, False)
    torch.quantize_per_tensor_dynamic(x * 0, torch.qint8, False)
    torch.quantize_per_channel(x, scales, points, 1, torch.qint8).dequantize()
    torch.quantize_per_channel(x, scales, points / 3, 1, torch.quint8).int_repr()
    torch.quantize_per_channel(x, scales, points, 1, torch.quint8).q_per_channel_scales()
    torch.quantize_per_channel(x, scales, points, 1, torch.quint8).q_per_channel_zero_points()
    torch._make_per_channel_quantized_tensor(q.int_repr(), scales, points, 1).clone().dequantize()
    torch._choose_qparams_per_tensor(x); torch._choose_qparams_per_tensor(x.abs(), True)
    torch._choose_qparams_per_tensor(x * 1e-4); torch._choose_qparams_per_tensor(x * 0)
    torch._choose_qparams_per_tensor(-1e-4 * x.abs()); torch._choose_qparams_per_tensor(x.half())
    torch.fake_quantize_per_tensor_affine(x, 0.013, 100, 0, 255)
    torch.fake_quantize_per_tensor_affine(x, scales[:1], points[:1].int(), -128, 127)
    torch.fake_quantize_per_channel_affine(x, scales, points.int(), 1, 0, 127)
    """
    tensors = {"x": torch.randn(2, 3, 7, 9), "q": codes(2, 3, 7, 9)}
    tensors |= {"scales": torch.rand(3) / 20 + 0.01, "points": torch.tensor([0, 50, 120])}
    check_codes(rushlight, expressions, halves=torch.arange(-300, 600) / 2, **tensors)


@pytest.mark.parametrize("dtype", [torch.quint8, torch.qint8])
def test_aten_operators_on_quantized_tensors(rushlight, dtype):
    # PyTorch rounds the ties of a mean another way in channels that do not fill one of its vectors.
    tensors = {"q": codes(2, 16, 10, 12, dtype=dtype), "at": torch.tensor([1, 0, 1])}
    tensors["last"] = tensors["q"].contiguous(memory_format=torch.channels_last)
    expressions = """
    q.relu(); last.relu(); q.clone().relu_(); q.sigmoid(); q.tanh()
    F.hardsigmoid(q); F.hardtanh(q, -0.5, 2.0); F.relu6(q); q.clamp(0.3, 1.7); F.gelu(q)
    F.threshold(q, 0.5, 2.0); F.leaky_relu(q, 0.1713); q.max(); q.min(); q > 0.5; q == last
    q.flatten(1); last.reshape(2, -1); q.permute(0, 2, 3, 1).contiguous(); q[1, :, 2:5]; q.detach()
    q.repeat(1, 2, 1, 1); q.index_select(1, at); q[at]; q[0, 0, 0, 0].item(); q.chunk(2, 1)[1]
    F.max_pool2d(q, 3, 2, 1); F.max_pool2d(last, 3, 2, 1); F.max_pool1d(q[0], 2); q.topk(3)[0]
    F.avg_pool2d(q, 3, 2, 1); F.adaptive_avg_pool2d(last, [1, 1]); F.pixel_shuffle(q, 2)
    F.interpolate(last, scale_factor=2.0); torch.cat([q, q], 1); torch.stack([q, q])
    F.pad(q, [1, 2], value=0.4); F.pad(q, [1, 2, 2, 1], mode="reflect")
    F.avg_pool2d(last, 2); F.avg_pool2d(q, 2); q.mean([2, 3]); F.adaptive_avg_pool2d(q, [5, 6])
    F.interpolate(q, scale_factor=2.0, mode="bilinear"); q.flip(1); last[:, :, :2, :2].mean([2, 3])
    """
    check_codes(rushlight, expressions.replace("F.", "torch.nn.functional."), **tensors)


def test_quantized_operators(rushlight):
    expressions = """
    Q.add(a, b, 0.07, 90); Q.add_relu(a, b, 0.07, 90); Q.mul(a, b, 0.21, 30)
    Q.mul_relu(a, b, 0.21, 30); Q.add_scalar(a, 1.3); Q.add_scalar(a, 7.7); Q.add(a, -13.1)
    Q.add_scalar_relu(a, -2); Q.mul_scalar(a, 2.5); Q.mul(a, -0.3); Q.mul_scalar(a, 0)
    Q.mul_scalar_relu(a, -2); Q.cat([a, b], 1, 0.0517, 99); Q.cat_relu([a, b], 0, 0.0517, 99)
    Q.matmul(a, b.transpose(2, 3), 0.9, 70); Q.relu6(a); Q.hardswish(a, 0.03, 20)
    Q.sigmoid(a, 0.005, 3); Q.softmax(a, 3, 0.004, 0); Q.leaky_relu(a, 0.1, False, 0.03, 20)
    Q.elu(a, 0.03, 40, 1.2); Q.celu(a, 0.03, 40, 0.7); Q.clamp(a, 0.1, 2); Q.threshold(a, 1, 0.5)
    Q.batch_norm2d(a, w, w, w, w.abs(), 1e-3, 0.09, 77); torch.channel_shuffle(a, 2)
    Q.batch_norm1d_relu(a[:, :, 0], w, w, w, w.abs(), 1e-3, 0.09, 77)
    Q.layer_norm(a.transpose(1, 3).contiguous(), [4], w, w, 1e-5, 0.02, 120)
    Q.group_norm(a, 2, w, w, 1e-5, 0.02, 120); Q.instance_norm(a, w, w, 1e-5, 0.02, 120)
    """
    a, b = codes(2, 4, 6, 9), codes(2, 4, 6, 9, scale=0.017139, zero_point=140)
    expressions = expressions.replace("Q.", "torch.ops.quantized.")
    check_codes(rushlight, expressions, a=a, b=b, w=torch.randn(4))
    # PyTorch's own kernel is often a step below the nearest code.
    w = b[0, :, 0, 0].contiguous()
    real = nn.functional.prelu(a.dequantize(), w.dequantize())
    result = rushlight.run(program(["torch.ops.quantized.prelu(a, w, 0.05, 99)"], "aw"), a, w)
    assert_same_codes(result[0], torch.quantize_per_tensor(real, 0.05, 99, a.dtype), "prelu")


def statically_quantized(model, x, *, per_channel=True):
    model = quantization.QuantWrapper(model).eval()
    model.qconfig = quantization.get_default_qconfig("fbgemm")
    if not per_channel:
        model.qconfig = quantization.default_qconfig
    quantization.prepare(model, inplace=True)(x)
    return quantization.convert(model)


class Each(nn.Module):
    def __init__(self, *layers):
        super().__init__()
        self.layers = nn.ModuleList(layers)

    def forward(self, x: Tensor):
        return [layer(x) for layer in self.layers]


def with_relu(layer):
    return quantization.fuse_modules(nn.Sequential(layer, nn.ReLU()).eval(), ["0", "1"])


STATIC_LAYERS = {
    "linear": lambda: ((3, 5, 71), [nn.Linear(71, 130), with_relu(nn.Linear(71, 9, bias=False))]),
    "line": lambda: ((2, 6, 31), [nn.Conv1d(6, 17, 5, 2, 3), with_relu(nn.Conv1d(6, 4, 2))]),
    "image": lambda: (
        (2, 18, 11, 13),
        [
            nn.Conv2d(18, 70, 1),
            with_relu(nn.Conv2d(18, 5, 3, 2, 1)),
            nn.Conv2d(18, 6, (2, 3), (1, 2), (0, 2), 2, groups=2, bias=False),
            nn.Conv2d(18, 18, 3, 1, 1, groups=18),
            nn.Conv2d(18, 36, 3, groups=18),
            nn.Conv2d(18, 4, 3, padding=1, padding_mode="reflect"),
        ],
    ),
    "volume": lambda: ((1, 4, 5, 6, 7), [nn.Conv3d(4, 6, 3, padding=1)]),
    "transposed line": lambda: ((2, 4, 9), [nn.ConvTranspose1d(4, 6, 4, 2, 1)]),
    "transposed image": lambda: ((2, 4, 5, 6), [nn.ConvTranspose2d(4, 6, 3, 2, 1, 1, groups=2)]),
}


@pytest.mark.parametrize("kind", STATIC_LAYERS)
def test_static_layers(rushlight, kind):
    sizes, layers = STATIC_LAYERS[kind]()
    wrapped = statically_quantized(
        Each(*layers), torch.randn(sizes), per_channel="transposed" not in kind
    )
    # Seven bits, since fbgemm saturates on more where the processor has no VNNI.
    x = codes(*sizes, scale=float(wrapped.quant.scale), highest=127)
    script = torch.jit.script(wrapped.module)
    for form in (script, torch.jit.freeze(script)):
        path = rushlight.save(form)
        for result, expected in zip(rushlight.run(path, x), form(x), strict=True):
            assert_same_codes(result, expected, kind)


@pytest.mark.parametrize("weight_zero_point", [0, 5])
def test_sums_of_extreme_codes_are_exact(rushlight, weight_zero_point):
    layer = nnq.Linear(600, 40, bias_=False)
    weight = torch.where(torch.rand(40, 1) < 0.5, 127, -128).repeat(1, 600).to(torch.int8)
    weight[:, 300:] //= torch.arange(1, 41, dtype=torch.int8)[:, None]
    packed = torch._make_per_tensor_quantized_tensor(weight, 1.0, weight_zero_point)
    layer.set_weight_bias(packed, None)
    layer.scale, layer.zero_point = 2.0**18, 128
    x = torch.randint(200, 256, (7, 600), dtype=torch.uint8)
    sums = x.long() @ (weight.long() - weight_zero_point).T
    result = rushlight.run(layer, torch._make_per_tensor_quantized_tensor(x, 1.0, 0))
    assert torch.equal(result.int_repr().long(), (sums / 2**18).round().long() + 128)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 16, 3, 2, 1), nn.BatchNorm2d(16), nn.ReLU())
        self.branch = nn.Sequential(nn.Conv2d(16, 16, 3, 1, 1, groups=16), nn.Hardswish())
        self.head = nn.Linear(32, 10)

    def forward(self, x):
        x = nn.functional.max_pool2d(self.stem(x), 2)
        x = torch.cat([(self.branch(x) + x).relu(), x], 1)
        return self.head(nn.functional.adaptive_avg_pool2d(x, 1).flatten(1))


def test_a_network_quantized_by_fx(rushlight):
    x = torch.randn(3, 3, 28, 20)
    mapping = quantization.get_default_qconfig_mapping("fbgemm")
    observed = quantize_fx.prepare_fx(Block().eval(), mapping, (x,))
    observed(x)
    model = quantize_fx.convert_fx(observed)
    rushlight.check(model, x)
    rushlight.check(torch.jit.trace(model, x), x)
    rushlight.check(torch.jit.freeze(torch.jit.script(model)), x, meta=True)


@pytest.mark.parametrize(
    "config",
    ["default_dynamic_qconfig", "per_channel_dynamic_qconfig", "float16_dynamic_qconfig"],
)
def test_dynamic_linear(rushlight, config):
    layers = Each(nn.Linear(71, 130), nn.Linear(71, 3, bias=False), with_relu(nn.Linear(71, 17)))
    model = quantization.quantize_dynamic(layers.eval(), {"": getattr(quantization, config)})
    path = rushlight.save(model)
    rushlight.check(path, torch.randn(2, 29, 71), meta=True)
    for x in (torch.rand(71, 2).T + 1, torch.zeros(1, 71), torch.randn(0, 71)):
        rushlight.check(path, x)
    rushlight.check(torch.jit.freeze(torch.jit.script(model)), torch.randn(1, 71))


def test_an_input_that_is_not_finite_spoils_a_dynamic_layer(rushlight):
    model = quantization.quantize_dynamic(nn.Sequential(nn.Linear(40, 3)))
    x = torch.randn(2, 40)
    x[1, 17] = torch.nan
    assert rushlight.run(model, x).isnan().all()


def test_dynamic_convolution(rushlight):
    mapping = {nn.Conv1d: nnq.dynamic.Conv1d, nn.Conv2d: nnq.dynamic.Conv2d}
    layers = nn.Sequential(nn.Conv2d(3, 5, 3, padding=1))
    model = quantization.quantize_dynamic(layers, set(mapping), mapping=mapping)
    rushlight.check(model, torch.randn(2, 3, 8, 9))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(6, 7, num_layers=2, bidirectional=True, batch_first=True)
        self.gru = nn.GRU(6, 5)
        self.cells = nn.ModuleList([nn.GRUCell(6, 4), nn.RNNCell(6, 4, nonlinearity="relu")])
        self.lstm_cell = nn.LSTMCell(6, 4)

    def forward(self, x: Tensor, lengths: Tensor):
        packed = nn.utils.rnn.pack_padded_sequence(x, lengths, True)
        cells = [cell(x[0], x[1, :, :4]) for cell in self.cells]
        return self.lstm(x), self.lstm(packed)[0].data, self.gru(x), cells, self.lstm_cell(x[0])


@pytest.mark.parametrize("dtype", [torch.qint8, torch.float16])
def test_dynamic_recurrent_layers(rushlight, dtype):
    model = quantization.quantize_dynamic(Recurrent().eval(), dtype=dtype)
    rushlight.check(model, torch.randn(3, 4, 6), torch.tensor([4, 2, 1]))


class Tables(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(20, 8)
        self.bags = nn.EmbeddingBag(20, 8, mode="sum", include_last_offset=True)

    def forward(self, ids: Tensor, offsets: Tensor, weights: Optional[Tensor]):
        return self.words(ids.view(2, 3)), self.bags(ids, offsets, weights)


@pytest.mark.parametrize("bits", ["", "_4bit"])
def test_embeddings(rushlight, bits):
    configs = {"words": quantization.float_qparams_weight_only_qconfig}
    configs["bags"] = getattr(quantization, f"float_qparams_weight_only_qconfig{bits}")
    model = quantization.quantize_dynamic(Tables().eval(), configs)
    path = rushlight.save(model)
    ids, offsets = torch.randint(20, (6,)), torch.tensor([0, 2, 2, 6])
    for weights in (None, torch.rand(6)):
        # PyTorch cannot load the archive that it saves of four-bit tables.
        expected = model(ids, offsets, weights)
        rushlight.check(path, ids, offsets, weights, expected=expected, meta=True)
    rushlight.fails(path, ids + 20, offsets, None, words=["out of"])


def test_tables_with_their_scales_in_their_rows(rushlight):
    table, ops = torch.randn(20, 8), torch.ops.quantized
    expressions = """
    torch.ops.quantized.embedding_bag_byte_rowwise_offsets(wide, ids, offsets)
    torch.ops.quantized.embedding_bag_4bit_rowwise_offsets(narrow, ids.view(2, 3))
    """
    tables = {"wide": ops.embedding_bag_byte_prepack(table)}
    tables["narrow"] = ops.embedding_bag_4bit_prepack(table)
    ids, offsets = torch.randint(20, (6,)), torch.tensor([0, 4])
    check_codes(rushlight, expressions, ids=ids, offsets=offsets, **tables)


def test_packed_weights_are_saved_as_pytorch_reads_them(rushlight):
    x = torch.randn(2, 3, 9)
    line = statically_quantized(nn.Sequential(nn.Conv1d(3, 4, 3, 2, 1), nn.Linear(5, 2)), x)
    tables = {"": quantization.float_qparams_weight_only_qconfig}
    ids, sequences = torch.randint(20, (6,)), (torch.randn(3, 4, 6), torch.tensor([4, 2, 1]))
    for model, args in [
        (line, (x,)),
        (torch.jit.freeze(torch.jit.script(line)), (x,)),
        (quantization.quantize_dynamic(Recurrent().eval()), sequences),
        (quantization.quantize_dynamic(Recurrent().eval(), dtype=torch.float16), sequences),
        (quantization.quantize_dynamic(Tables().eval(), tables), (ids, torch.tensor([0, 6]), None)),
    ]:
        path, copy = rushlight.save(model), rushlight.new_path("copy", ".pt")
        rushlight.command("convert", path, "-o", copy)
        expected = pytorch_result(path, args)
        assert_same(pytorch_result(copy, args), expected, rtol=0, atol=0)
        assert_same(rushlight.run(copy, *args), expected)


def edited(module, suffix, edit):
    """The archive of `module`, with `edit` applied to the records whose names end so."""
    saved, result = io.BytesIO(), io.BytesIO()
    torch.jit.save(torch.jit.script(module), saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            record = old.read(name)
            if not name.endswith(".debug_pkl"):
                new.writestr(name, edit(record) if name.endswith(suffix) else record)
    return result.getvalue()


def test_inspect_lists_packed_weights_and_finds_nothing_missing(rushlight):
    layers = nn.Sequential(nn.Conv2d(3, 4, 3), nn.Flatten(), nn.Linear(16, 5))
    script = torch.jit.script(statically_quantized(layers, torch.randn(1, 3, 4, 4)))
    for form, group in ((script, "parameters"), (torch.jit.freeze(script), "constants")):
        report = json.loads(rushlight.command("inspect", rushlight.save(form), "--json").stdout)
        weights = [t["shape"] for t in report[group]["tensors"] if t["dtype"] == "qint8"]
        assert weights == [[4, 3, 3, 3], [5, 16]]
        assert report["unsupported_operators"] == []
    assert "lacks" not in rushlight.command("inspect", rushlight.save(script.module)).stdout


def test_misuse_is_refused(rushlight):
    channels = torch.quantize_per_channel(
        torch.randn(3, 3), torch.ones(3), torch.arange(3), 0, torch.qint8
    )
    refused = {
        "q + q": "quint8",
        "q.float()": "quint8",
        "q.exp()": "quint8",
        "q.sum()": "quint8",
        "channels.t().dequantize()": "not supported",
        "channels.q_scale()": "one scale",
        "torch.quantize_per_tensor(x, 0.1, 300, torch.quint8)": "zero point",
        "torch.quantize_per_tensor(x, 0.1, 0, torch.int8)": "quint8, qint8 or qint32",
        "torch.quantize_per_channel(x, x[0, :2], x[0, :2], 0, torch.qint8)": "scales",
        "Q.linear(q, Q.linear_prepack(channels, x[0, :2]), 0.1, 0)": "2 biases",
        "Q.linear(q[:, :2], Q.linear_prepack(channels), 0.1, 0)": "cannot take",
        "Q.linear(x, Q.linear_prepack(channels), 0.1, 0)": "expected a quantized",
        "Q.linear_dynamic(q, Q.linear_prepack(channels))": "float32",
        "Q.linear_prepack(x)": "qint8 weight",
    }
    tensors = {"q": codes(3, 3), "channels": channels, "x": torch.rand(3, 3)}
    for expression, words in refused.items():
        model = program([expression.replace("Q.", "torch.ops.quantized.")], tensors)
        rushlight.fails(model, *tensors.values(), words=[words], levels=[()])


def test_damaged_packed_weights_are_refused(rushlight):
    x = torch.randn(1, 3, 4, 4)
    frozen = torch.jit.freeze(torch.jit.script(statically_quantized(nn.Conv2d(3, 4, 3), x)))
    settings = torch.tensor([2, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0], dtype=torch.int16)
    for position, value, words in [(0, 3, "settings"), (1, 0, "stride"), (9, 3, "groups")]:
        damaged = settings.clone()
        damaged[position] = value
        swap = settings.numpy().tobytes(), damaged.numpy().tobytes()
        archive = edited(frozen, "", lambda record: record.replace(*swap))
        rushlight.fails(archive, x, words=[words], levels=[()])


def test_products_round_ties_before_the_zero_point(rushlight):
    def square(x: Tensor):
        q = torch.quantize_per_tensor(x, 0.5, 0, torch.quint8)
        return torch.ops.quantized.mul(q, q, 0.5, 1).int_repr()

    rushlight.check(square, torch.arange(20) / 2)


def test_wide_codes_are_moved_exactly(rushlight):
    def move(codes: Tensor):
        q = torch._make_per_tensor_quantized_tensor(codes, 0.1, 3)
        return q.repeat(2).int_repr(), q.relu().int_repr(), q.sort()[0].int_repr()

    rushlight.check(move, torch.tensor([123456789, -(2**31), 2**31 - 1], dtype=torch.int32))
