"""What PyTorch's recipes for deployment leave in an archive, and the operators behind them."""

import pytest
import torch
from torch import Tensor, nn, randn
from torch.ao import quantization
from torch.utils import mkldnn

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
aten = torch.ops.aten
quantized = torch.ops.quantized


def trace(model, *args):
    return torch.jit.trace(model, args, check_trace=False)


def network():
    return nn.Sequential(
        nn.Conv2d(3, 8, 3, padding=1),
        nn.BatchNorm2d(8),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(8, 8, 3, groups=4),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(8, 5),
    ).eval()


def test_frozen_under_autocast(rushlight):
    x = randn(2, 3, 8, 8)
    with torch.autocast("cpu", cache_enabled=False), torch.no_grad():
        frozen = torch.jit.freeze(trace(network(), x))
    rushlight.check(frozen, x)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_mkldnn_modules(rushlight, dtype):
    if dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("PyTorch cannot run this here")

    class Converted(nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = mkldnn.to_mkldnn(network(), dtype)

        def forward(self, x: Tensor):
            return self.layers(x.to_mkldnn()).to_dense()

    x = randn(2, 3, 8, 8).to(dtype)
    rushlight.check(trace(Converted(), x), x)


@pytest.mark.parametrize("observes", [False, True])
def test_traced_before_convert(rushlight, observes):
    model = quantization.QuantWrapper(network().train())
    model.qconfig = quantization.get_default_qat_qconfig("x86")
    model = quantization.prepare_qat(model)
    model(x := randn(2, 3, 8, 8))
    if not observes:
        model.apply(quantization.disable_observer)
    rushlight.check(trace(model.eval(), x), x * 1.5)


def test_fused_observer(rushlight):
    def observe(x: Tensor):
        results = []
        on = torch.ones(1, dtype=torch.int64)
        for lowest, highest in [(0, 255), (-128, 127), (0, 127), (-127, 127), (0, 15)]:
            for is_symmetric in [False, True]:
                state = [torch.zeros(0), torch.zeros(0), torch.ones(1), torch.zeros(1).int()]
                least, most, scale, point = state
                for observer, rounder, given in [
                    (on, on * 0, x),
                    (on, on, x * 2),
                    (on * 0, on, x * 3),
                ]:
                    results += list(
                        aten._fused_moving_avg_obs_fq_helper(
                            given,
                            observer,
                            rounder,
                            least,
                            most,
                            scale,
                            point,
                            0.25,
                            lowest,
                            highest,
                            0,
                            True,
                            is_symmetric,
                        )
                    )
                results += state
        return results

    x = randn(7, 9)
    x[0], x[1], x[2], x[3], x[4] = x[0].abs(), -x[1].abs(), 0, x[3] * 1e-4, x[4].abs() * 1e-5
    rushlight.check(observe, x, reshapes=False, atol=1e-9)


def test_fake_quantization_and_its_gradients(rushlight):
    def snap(x: Tensor, scale: Tensor, point: Tensor):
        given = [x.requires_grad_(True), scale.requires_grad_(True), point.requires_grad_(True)]
        rows = aten._fake_quantize_learnable_per_channel_affine(x, scale, point, 0, -8, 7, 0.5)
        whole = aten._fake_quantize_learnable_per_tensor_affine(x, scale[:1], point[:1], -8, 7)
        masked = aten.fake_quantize_per_tensor_affine_cachemask(x, 0.1, 1, -8, 7)
        return (
            rows,
            whole,
            masked,
            torch.autograd.grad([(rows * x + whole + masked[0]).sum()], given),
        )

    rushlight.check(
        snap, randn(3, 20), torch.rand(3) / 4 + 0.05, torch.tensor([0.2, -2.9, 1]), reshapes=False
    )


def codes(*sizes, scale=0.05, point=100):
    return torch.quantize_per_tensor(randn(*sizes), scale, point, torch.quint8)


def test_quantized_operators_that_write(rushlight):
    def write(a: Tensor, b: Tensor, like: Tensor):
        outs = [like.clone() for _ in range(12)]
        quantized.add_out(a, b, outs[0])
        quantized.add_relu_out(a, b, outs[1])
        quantized.mul_out(a, b, outs[2])
        quantized.mul_relu(a, b, outs[3])
        quantized.add_scalar_out(a, 3, outs[4])
        quantized.add_scalar_relu_out(a, -0.5, outs[5])
        quantized.mul_scalar_out(a, -2, outs[6])
        outs.append(quantized.mul_scalar_relu_out(a, torch.tensor(1.5), outs[7]))
        quantized.add_scalar_out(outs[11], 9, outs[11])
        quantized.add(a, 9.0, outs[8])
        outs.append(quantized.cat_out([a[:1], b[1:]], 0, outs[9]))
        outs.append(quantized.cat_relu_out([a[:1], b[1:]], 0, outs[10]))
        outs.append(quantized.add_scalar_relu(a, torch.tensor(0.5)))
        outs.append(quantized.add_scalar_relu_out(a, torch.tensor(0.5), like.clone()))
        outs.append(quantized.dropout(a, 0.2, 3))
        outs.append(aten.quantized_max_pool1d(a[None], [2]))
        return [(out.int_repr(), out.q_scale(), out.q_zero_point()) for out in outs]

    rushlight.check(
        write, codes(3, 8), codes(3, 8, scale=0.0317), codes(3, 8, scale=0.0713, point=60)
    )


def test_quantized_layouts(rushlight):
    def layers(x: Tensor):
        results = [
            quantized.elu(x, 0.03, 40),
            quantized.celu(x, 0.03, 40),
            torch.avg_pool1d(x.flatten(2), 2),
        ]
        return [each.int_repr() for each in results]

    rushlight.check(
        layers, codes(2, 64, 2, 3, point=67).contiguous(memory_format=torch.channels_last)
    )


def test_quantize_jit_in_place(rushlight):
    class Shifted(nn.Module):
        def __init__(self):
            super().__init__()
            self.conv = nn.Conv2d(2, 2, 2)

        def forward(self, x: Tensor):
            y = self.conv(x)
            y += 3
            y *= 2
            return y

    config = {"": quantization.get_default_qconfig(torch.backends.quantized.engine)}
    x = torch.rand(2, 2, 6, 6)
    model = torch.jit.script(Shifted().eval())
    rushlight.check(quantization.quantize_jit(model, config, lambda m, x: m(x), [x]), x)


def test_packed_embedding_tables(rushlight):
    def tables(weight: Tensor, rows: Tensor, offsets: Tensor, mapping: Tensor):
        byte = quantized.embedding_bag_byte_prepack(weight)
        four = quantized.embedding_bag_4bit_prepack(weight)
        two = quantized.embedding_bag_2bit_prepack(weight)
        ranges = torch.stack([weight.amin(1) - 1, weight.amax(1) + 1], 1)
        return [
            byte,
            four,
            two,
            quantized.embedding_bag_4bit_prepack_with_rowwise_min_max(weight, ranges),
            quantized.embedding_bag_byte_unpack(byte),
            quantized.embedding_bag_4bit_unpack(four),
            quantized.embedding_bag_2bit_unpack(two),
            quantized.embedding_bag_2bit_rowwise_offsets(two, rows, offsets),
            quantized.embedding_bag_byte_rowwise_offsets(
                byte, rows, offsets, False, 0, True, None, mapping
            ),
            quantized.embedding_bag_4bit_rowwise_offsets(
                four, rows, offsets, False, 0, True, None, mapping
            ),
        ]

    weight = randn(6, 16)
    weight[2] = 1.5
    mapping = torch.tensor([5, -1, 0, 1, -1, 2], dtype=torch.int32)
    rushlight.check(
        tables, weight, torch.tensor([1, 0, 5, 2, 4]), torch.tensor([0, 3]), mapping, reshapes=False
    )


@pytest.mark.skipif("onednn" not in torch.backends.quantized.supported_engines, reason="no oracle")
def test_fused_quantized_layers(rushlight, monkeypatch):
    def layers(x: Tensor, addend: Tensor, filters: Tensor, matrix: Tensor, bias: Tensor):
        conv = quantized.conv2d_prepack(filters, bias, [1, 2], [1, 0], [1, 1], 1)
        # PyTorch remembers the first activation that packed weights meet.
        other = quantized.conv2d_prepack(filters, bias, [1, 2], [1, 0], [1, 1], 1)
        written = addend.contiguous(memory_format=torch.channels_last)
        results = [
            quantized.conv2d_add(x, addend, conv, 0.11, 64),
            quantized.conv2d_add_relu(x, written, other, 0.07, 10),
            written,
            quantized.linear_tanh(x, quantized.linear_prepack(matrix, bias), 0.013, 100),
            quantized.linear_leaky_relu(x, quantized.linear_prepack(matrix, bias), 0.07, 30, 0.2),
        ]
        settings = [
            quantized.conv2d_stride(conv),
            quantized.conv2d_padding(conv),
            quantized.conv2d_output_padding(conv),
            [quantized.conv2d_groups(conv), quantized.conv2d_transpose(conv)],
        ]
        return [each.dequantize().contiguous() for each in results], settings

    def weight(*sizes):
        return torch.quantize_per_tensor(randn(*sizes) / 3, 0.0123, 0, torch.qint8)

    monkeypatch.setattr(torch.backends.quantized, "engine", "onednn", raising=False)
    x, addend = codes(2, 3, 5, 7, scale=0.0371, point=50), codes(2, 4, 5, 3, scale=0.11, point=64)
    rushlight.check(layers, x, addend, weight(4, 3, 3, 3), weight(4, 7), randn(4))


@pytest.mark.skipif("fbgemm" not in torch.backends.quantized.supported_engines, reason="no oracle")
def test_operators_of_jit_quantized(rushlight):
    def cells(x: Tensor, weight: Tensor, bias: Tensor):
        codes, sums, scale, point = torch.fbgemm_linear_quantize_weight(weight)
        packed = torch.fbgemm_pack_quantized_matrix(codes)
        given = (codes, codes, bias, bias, packed, packed, sums, sums, scale, scale, point, point)
        halves = torch.fbgemm_pack_gemm_matrix_fp16(weight)
        results = [
            codes,
            sums,
            torch.fbgemm_linear_fp16_weight(x, halves, bias),
            torch.fbgemm_linear_int8_weight(x, codes, packed, sums, scale, point, bias),
        ]
        if weight.size(0) == x.size(1):
            results += [
                torch.quantized_rnn_relu_cell(x, -x, *given),
                torch.quantized_rnn_tanh_cell(x, -x, *given),
            ]
        elif weight.size(0) == 3 * x.size(1):
            results.append(torch.quantized_gru_cell(x, -x, *given))
        else:
            results += list(torch.quantized_lstm_cell(x, [-x, x], *given))
        return results

    def every_cell(x: Tensor, weight: Tensor, bias: Tensor):
        return [cells(x, weight[:rows], bias[:rows]) for rows in [6, 18, 24]]

    # Without VNNI, PyTorch saturates where two large codes are neighbours. This range codes 0 as 0.
    weight = randn(24, 6)
    weight[:, ::2] = 0
    weight[0, 1], weight[0, 3] = -4, 4 * 127 / 128
    rushlight.check(every_cell, randn(3, 6), weight, randn(24), reshapes=False)


def integers(*sizes, dtype=torch.int8):
    return torch.randint(256, sizes).to(dtype)


def test_integer_products_are_exact(rushlight):
    class Products(nn.Module):
        def __init__(self):
            super().__init__()
            weight = integers(37, 2500)
            weight[0] = -127
            self.register_buffer("weight", weight)

        def forward(self, x: Tensor):
            weight = self.weight.t()
            return [
                torch._int_mm(x, weight),
                torch._int_mm(x.byte(), weight),
                torch._int_mm(x[:, :9], x[:3, :9].t()),
                torch._int_mm(x[:, :0], weight[:0]),
            ]

    x = integers(5, 2500)
    x[0], x[1] = -127, -1
    weight = (model := Products()).weight.t().long()
    pairs = [(x, weight), (x.byte(), weight), (x[:, :9], x[:3, :9].t()), (x[:, :0], weight[:0])]
    # PyTorch's own sums saturate on a processor without VNNI.
    rushlight.check(model, x, expected=[(a.long() @ b.long()).int() for a, b in pairs], meta=True)


@pytest.mark.parametrize("isa", ["baseline", "avx2", "avx512"])
def test_coded_weights(rushlight, isa):
    def products(inputs: list[Tensor], bytes_: Tensor, nibbles: Tensor, pairs: Tensor):
        packed = torch._convert_weight_to_int4pack_for_cpu(nibbles, 1)
        results = [packed]
        for x in inputs:
            own = pairs.to(x.dtype)
            depth = 123 if x.dtype == torch.float32 else 112
            results.append(
                torch._weight_int8pack_mm(
                    x[:, :depth], bytes_[:, :depth].contiguous(), own[0, :39, 0].contiguous()
                )
            )
            results.append(torch._weight_int4pack_mm_for_cpu(x, packed, 32, own))
            results.append(torch._weight_int4pack_mm_for_cpu(x, packed, 64, own[:2]))
        return results

    inputs = [randn(rows, 128) for rows in (1, 2, 5, 23)] + [
        randn(3, 128).bfloat16(),
        randn(3, 128).half(),
    ]
    inputs[2][1, 40] = torch.inf
    nibbles = torch.randint(16, (176, 128), dtype=torch.int32)
    arguments = inputs, integers(39, 128), nibbles, randn(4, 176, 2) / 200
    rushlight.check(products, *arguments, env={"RUSHLIGHT_ISA": isa}, meta=True)


def test_scaled_and_dynamic_products(rushlight):
    def products(x: Tensor, weight: Tensor, nibbles: Tensor, scales: Tensor):
        a, b = x.to(torch.float8_e4m3fn), weight.to(torch.float8_e4m3fn).t()
        half, bias = torch.tensor(0.5), scales[:, 1].contiguous()
        by_rows = aten._dyn_quant_pack_4bit_weight(nibbles, scales[:, :1], bias, 64, 64, 16)
        by_blocks = aten._dyn_quant_pack_4bit_weight(nibbles, scales, None, 32, 64, 16)
        return [
            torch._scaled_mm(a, b, half, half),
            torch._scaled_mm(a, b, half, half, bias, half, torch.float32),
            torch._scaled_mm(a, b, x[:, :1].abs(), bias[None], out_dtype=torch.bfloat16),
            by_rows,
            aten._dyn_quant_matmul_4bit(x, by_rows, 64, 64, 16),
            aten._dyn_quant_matmul_4bit(x, by_blocks, 32, 64, 16),
        ]

    nibbles = integers(16, 32, dtype=torch.uint8)
    rushlight.check(
        products, randn(5, 64), randn(16, 64), nibbles, torch.rand(16, 2) / 8, meta=True
    )


@pytest.mark.parametrize(
    "call, words",
    [
        ("_int_mm(x, x)", ["int8", "float32"]),
        ("_weight_int8pack_mm(x, x.char(), x[0])", ["scales"]),
        ("_weight_int4pack_mm_for_cpu(x, x.byte(), 32, x)", ["4-bit weight"]),
        ("_convert_weight_to_int4pack_for_cpu(x.int(), 1)", ["multiple of 16"]),
        ("_dyn_quant_matmul_4bit(x, x[0], 32, 32, 2)", ["other sizes"]),
    ],
)
def test_products_check_their_shapes(rushlight, call, words):
    source = f"import torch\ndef forward(x):\n    return torch.ops.aten.{call}\n"
    rushlight.fails(source, randn(2, 32), words=words)


@pytest.mark.skipif("onednn" not in torch.backends.quantized.supported_engines, reason="no oracle")
def test_a_convolution_that_adds_its_own_input(rushlight, monkeypatch):
    def residual(x: Tensor, filters: Tensor, is_shared: bool):
        conv = quantized.conv2d_prepack(filters, None, [1, 1], [1, 1], [1, 1], 1)
        return quantized.conv2d_add(x, x if is_shared else x.clone(), conv, 0.11, 64).int_repr()

    monkeypatch.setattr(torch.backends.quantized, "engine", "onednn")
    x = torch.quantize_per_tensor(randn(2, 9, 9, 8), 0.05, 60, torch.quint8).permute(0, 3, 1, 2)
    filters = torch.quantize_per_tensor(randn(8, 8, 3, 3) / 9, 0.01, 0, torch.qint8)
    codes = rushlight.run(rushlight.save(residual), x, filters, True)
    assert (codes.int() - residual(x, filters, False).int()).abs().max() <= 1


@pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="other kernels"
)
@pytest.mark.parametrize("channels", [5, 16, 21])
def test_ties_in_channels_last_average_pooling(rushlight, channels):
    def pool(x: Tensor):
        codes = torch.quantize_per_tensor(x, 0.125, 3, torch.quint8)
        return torch.nn.functional.avg_pool2d(codes, 2).dequantize()

    rushlight.check(pool, torch.rand(2, 8, 8, channels).permute(0, 3, 1, 2) * 20)
