"""The strides, shapes and dtypes of less usual results, and of gradients."""

import pytest
import torch
from expressions import check_all, entries

A = "torch.ops.aten"
F = "torch.nn.functional"


def channels_last(tensor):
    return tensor.movedim(1, -1).contiguous().movedim(-1, 1)


def test_results_of_transposed_operands(rushlight):
    expressions = entries(f"""
        torch.complex(x.t(), x.t()); torch.complex(x.t(), x.t().contiguous())
        torch.polar(x.t(), x[:, 0]); torch.addr(x.t(), x[0], x[:, 0])
        torch.addr(x[0], x[:, 0], x[0])
        {A}.rrelu_with_noise_functional(x.t(), x.t())
        torch.rrelu(x.t()); {A}.native_dropout(x.t(), 0.0, True); {A}.log_sigmoid_forward(x.t())
        {A}.elu_backward(x.t(), 2, 3, 0.5, False, x.t().contiguous())
        {A}.softplus_backward(x.t(), x.t().contiguous(), 2, 1)
        torch.fft.ihfft2(cube); torch.fft.ihfftn(cube.transpose(0, 1))
        torch.fft.ihfftn(cube, dim=[2, 0, 1]); torch.fft.ihfftn(cube, dim=[-1, 0])
    """)
    expressions += [
        f"{A}.{name}_loss_backward(x[0, 0], x.t(), x.t() * 2, 1{more})"
        for name, more in [("mse", ""), ("huber", ", 1.0"), ("soft_margin", "")]
    ]
    check_all(rushlight, expressions, meta=False, x=torch.randn(4, 5), cube=torch.randn(3, 4, 6))


def test_resized_outputs(rushlight):
    source = """
        import torch
        def forward(x: torch.Tensor):
            a, b = torch.empty(0), torch.empty(0)
            return torch.add(x.t(), 2, out=a), torch.add(x.t(), x.t(), out=b)
    """
    rushlight.check(source, torch.randn(4, 5))


def test_statistics_of_halves(rushlight):
    expressions = [
        f"{A}._weight_norm_interface(x[0, 0], x[0, 0, :, :1].contiguous())",
        f"{A}._scaled_dot_product_flash_attention_for_cpu(x, x, x)",
    ]
    check_all(rushlight, expressions, x=torch.randn(2, 3, 5, 4).half())


@pytest.mark.skipif(not torch.ops.mkldnn._is_mkldnn_bf16_supported(), reason="another kernel")
def test_bfloat16_volumes(rushlight):
    x = channels_last(torch.randint(3, (1, 4, 5, 5, 5)).bfloat16())
    expressions = ["torch.conv3d(x, w)", "torch.conv_transpose3d(x, w)"]
    check_all(rushlight, expressions, x=x, w=torch.randint(2, (4, 4, 2, 2, 2)).bfloat16())


def test_reports_of_bags(rushlight):
    expressions = [
        f"torch.embedding_bag({table}, ids, starts, False, {mode}, False, None, {last}, {padding})"
        for table in ("table", "table.double()", "table.t()")
        for mode in range(3)
        for last, padding in [(False, None), (True, None), (False, 1)]
    ]
    expressions += entries(f"""
        torch.embedding_bag(table, ids.int(), starts.int(), False, 1)
        {A}._embedding_bag(table, ids, starts, False, 0, False, None, True)
        {A}._embedding_bag_forward_only(table, ids, starts, False, 0, False, None, True)
        {A}.embedding_dense_backward(table[:5].t()[:5], ids, 7, 1, True)
    """)
    ids, starts = torch.tensor([1, 2, 1, 4, 5]), torch.tensor([0, 2, 5])
    check_all(rushlight, expressions, table=torch.randn(6, 6), ids=ids, starts=starts)


@pytest.mark.parametrize("layout", [torch.clone, channels_last])
def test_backward_operators(rushlight, layout):
    window = "[1, 1], [1, 1], [0, 0]"
    expressions = entries(f"""
        {A}.avg_pool2d_backward(g, x, [3, 3], [1, 1], [1, 1], False, False, None)
        {A}._adaptive_avg_pool2d_backward(g[:, :, :4, :2], x)
        {A}.max_pool2d_with_indices_backward(g, x, {window}, [1, 1], False, places)
        {A}.adaptive_max_pool2d_backward(g, x, places)
        {A}.reflection_pad2d_backward(g, x[:, :, 2:, 2:], [1, 1, 1, 1])
        {A}.replication_pad2d_backward(g, x[:, :, 2:, 2:], [1, 1, 1, 1])
        {A}.upsample_nearest2d_backward(x, [6, 5], [2, 4, 4, 3])
        {A}.upsample_bilinear2d_backward(x, [6, 5], [2, 4, 4, 3], False)
        {A}.upsample_bicubic2d_backward(x, [6, 5], [2, 4, 4, 3], False)
    """)
    every = "[True, True, True]"
    expressions += [
        f"{A}.convolution_backward(g, x, w, [4], [1, 1], [1, 1], [1, 1], False, [0, 0], 1, "
        f"{every})",
        f"{A}.native_group_norm_backward(x * x, x, mean, rstd, w[:, 0, 0, 0].contiguous(), "
        f"2, 4, 30, 2, {every})",
    ]
    x, g = layout(torch.randn(2, 4, 6, 5)), torch.randn(2, 4, 6, 5)
    _, mean, rstd = torch.native_group_norm(x, None, None, 2, 4, 30, 2, 1e-5)
    others = {"places": torch.randint(30, g.shape), "w": torch.randn(4, 4, 3, 3) / 4}
    check_all(rushlight, expressions, x=x, g=g, mean=mean, rstd=rstd, **others)


def gradient_program(layers, is_second):
    lines = []
    for layer in layers:
        lines += [f"y = {layer}", "g = slope(y * y, x)"]
        lines += ["found.append(slope(g * g, x).contiguous())" if is_second else "found.append(g)"]
    body = "\n            ".join(lines)
    return f"""
        from typing import List
        import torch
        def slope(y: torch.Tensor, x: torch.Tensor):
            gradient = torch.autograd.grad([y.sum()], [x], create_graph={is_second})[0]
            assert gradient is not None
            return gradient
        def forward(given: torch.Tensor):
            x = given.detach().requires_grad_(True)
            found: List[torch.Tensor] = []
            {body}
            return [each.detach() for each in found]
    """


def layers_of_rank(rank):
    linear = ["linear", "bilinear", "trilinear"][rank - 1]
    modes = ["'nearest'", "'nearest-exact'", f"'{linear}'", f"'{linear}', align_corners=True"]
    modes += ["'bicubic'", "'bilinear', antialias=True"] if rank == 2 else []
    layers = [
        f"{F}.interpolate(x, scale_factor={factor}, mode={mode})"
        for mode in modes
        for factor in (2.0, 1.7, 0.4)
    ]
    windows = ["2", "3, 1, 1", "4, 1, 1, False, False", "3, 2, 1, True, False", "2, 3"]
    layers += [f"{F}.avg_pool{rank}d(x, {window})" for window in windows]
    layers += [f"{F}.adaptive_avg_pool{rank}d(x, {size})" for size in (3, 11)]
    return layers + [f"{F}.max_pool{rank}d(x, 3, 2, 1)", f"{F}.adaptive_max_pool{rank}d(x, 3)[0]"]


@pytest.mark.parametrize("layout", [torch.clone, channels_last])
@pytest.mark.parametrize("sizes", [(2, 3, 19), (2, 17, 8, 18), (2, 3, 5, 6, 4)])
def test_gradients_of_resizing_and_pooling(rushlight, sizes, layout):
    x = layout(torch.randn(sizes, dtype=torch.float64))
    rushlight.check(gradient_program(layers_of_rank(x.dim() - 2), False), x, reshapes=False)


def test_second_derivatives(rushlight):
    x = torch.randn(1, 2, 6, 5, dtype=torch.float64)
    rushlight.check(gradient_program(layers_of_rank(2), True), x, reshapes=False)


def test_gradients_of_distances(rushlight):
    layers = ["torch.cdist(x, x)", "torch.cdist(x, x[0, :3] * 2)", "torch.pdist(x[1])"]
    x = torch.randn(2, 9, 5)
    x[:, 1] = x[:, 0]
    rushlight.check(gradient_program([f"{each}.sin()" for each in layers], False), x)


@pytest.mark.parametrize("shape", [(1, 4, 1, 1), (2, 4, 1, 1), (1, 1, 3, 3)])
def test_a_number_orders_single_dimensions_as_a_tensor_does(rushlight, shape):
    expressions = entries("""
        x * 3; 3 - x; x + 1; x / 2; x > 0; x % 2; x.fmod(2); x.long() & 3; x.half() * 0.1
        x.pow(2); x.clamp(min=0); torch.cat([x * 3, x * 2], 2)
    """)
    n, c, h, w = shape
    check_all(rushlight, expressions, x=torch.randn(n, h, w, c).permute(0, 3, 1, 2))
