"""Operators and spellings that few programs use, each beside PyTorch's."""

import harness
import pytest
import torch
from torch import Tensor, nn
from torch._awaits import _Await as Await

SPELLINGS = """
torch.LongTensor([1, 2])
torch.FloatTensor([[1], [2]])
torch.BoolTensor([1, 0])
torch.IntTensor([1.5, 2.5], device="cpu")
torch.DoubleTensor((1, 2))
torch.HalfTensor()
torch.ByteTensor(2, x.size(1)).fill_(3)
torch.zeros(torch.Size([]))
dict([])
torch.einsum(x, [0, 1], [1])
torch.einsum(x, [27, 1])
torch.einsum(x, [0, 1], x, [2, 1], [2, 0])
x.name
torch.tensor(x[0, 0].item()), torch.as_tensor(i[0].item())
"""
NAMES = """
a.special_erf(x), a.special_erfc(x), a.special_exp2(x), a.special_expit(x), a.special_expm1(x)
a.special_log1p(x), a.special_logit(x, 0.1), a.special_logsumexp(x, [1]), a.special_sinc(x)
a.special_round(x, decimals=1)
a.sym_numel(x), a.sym_stride(x), a.sym_stride(x, 0), a.sym_storage_offset(x[1])
a.is_non_overlapping_and_dense(x.t()), a.is_non_overlapping_and_dense(x[:, 1:])
a.is_inference(x), a.is_distributed(x), a._is_zerotensor(x), a.cudnn_is_acceptable(x)
a.data(x), a.lift(x), a._lazy_clone(x), a.zero(x), a._local_scalar_dense(x[0, 0])
a.ComplexImplicit(x[0, 0]), a._efficientzerotensor([2]), a._dim_arange(x, 1)
a.split_copy(x, 3, 1), a.view_as_complex_copy(x.view(4, 3, 2)), a._neg_view_copy(x)
a.view_as_real_copy(torch.complex(x, x)), a._conj_copy(torch.complex(x, x))
a._reshape_copy(x, [-1]), a._reshape_alias(x, [24], [1]), a._reshape_alias_copy(x, [2], [3])
a._reshape_from_tensor(x, torch.tensor([2, 12])), a.slice_inverse(x[1:], x, 0, 1)
a.resize(x, [5]), a.resize_as(x, x[0])
torch.range(1, 4), torch.range(2, 1, -0.3), torch.range(0, 5, 2, dtype=torch.int64)
a._convert_indices_from_coo_to_csr(i.sort()[0], 6), a._convert_indices_from_coo_to_csr(i[:0], 2)
a._convert_indices_from_csr_to_coo(torch.tensor([0, 0, 2, 2]), i[:2], transpose=True)
a._convert_indices_from_csr_to_coo(torch.tensor([0, 1, 2]), i[:2].int(), out_int32=True)
a._list_to_tensor([1, 2]), a._tensor_to_list(i.int()), a._to_cpu([x])
a.flatten_dense_tensors([x, x.t()]), a.unflatten_dense_tensors(x.flatten(), [x[:2], x[0]])
a._aminmax(x), a._aminmax(x, 1, True), a._is_all_true(x > 0.5), a._is_any_true(x > 0.5)
a.linalg__powsum(x, 3, [1]), a._stack([x, x], 1), a._logcumsumexp(x, 1)
a.hash_tensor(x), a.hash_tensor(i - 2), a.hash_tensor(image, [0, 3], keepdim=True)
a.unique_dim_consecutive(x[i] > 2, 0, True, True)
a._index_put_impl_(x.clone(), [i], x[0], True)
a._unsafe_index(x, [i]), a._unsafe_index_put(x, [i], x[0], True)
a._pad_enum(image, [1, 2, 0, 1], 0), a._pad_enum(image, [1, 1, 1, 1], 2)
a._pad_enum(x, [1, 1], 3, 2.0)
a._no_grad_embedding_renorm_(x.clone(), i, 0.5, 2.0)
a.rrelu_with_noise(x - 0.5, x.clone()), a.rrelu_with_noise_(x - 0.5, x.clone(), 0.1, 0.2)
a.__upsample(image, None, 2), a.__upsample_nearest(image, [3, 4]), a.__upsample_bilinear(image, 7)
a.__upsample_bilinear(image, None, [2, 3])
a._adaptive_avg_pool2d(image, [2, 3]), a._adaptive_avg_pool3d(image, [2, 2, 2])
a._cdist_forward(x, x[:2], 1.0, None), a._pdist_forward(x), a._euclidean_dist(x, x + 1)
a.native_channel_shuffle(image, 2)
a.thnn_conv2d(image, filters, [3, 3], x[0, :2], [2, 1], [1, 0])
a.slow_conv_dilated2d(image, filters, [3, 3], None, 1, 1, 2)
a.slow_conv3d(image[None], filters[:, :2, None], [1, 3, 3])
a.slow_conv_transpose2d(image[:, :2], filters, [3, 3], None, 2, 1, 1)
a.slow_conv_transpose3d(image[None], filters[:, :, None], [1, 3, 3])
a.conv_tbc(image[0], image[1, :2, :, :3], x[0, :3], 1)
a._batch_norm_no_update(image, None, None, x[:, 0], x[:, 1], 0.1, 1e-5)[0]
a._addmm_activation(x[:, 0], x - 0.5, x.t()), a._addmm_activation(x[:, 0], x, x.t(), use_gelu=True)
a._trilinear(x, image[0, :, :, :2].repeat(1, 2, 1)[:, :6], x[:, :2], [1, 3], [0], [1, 2], [2, 3])
a._fused_rms_norm(x, [6], x[0], None)
a._masked_softmax(x, x > 0.8, 1, 2), a._masked_softmax(image[:, :, :, :5], x[:2, :5] > 0.8, 3, 1)
a._transform_bias_rescale_qkv(x.repeat(1, 2)[None], x[:2].flatten(), 2)
a._scaled_dot_product_attention_math(image, image[:, :2], image[:, 2:], enable_gqa=True)
a._scaled_dot_product_attention_math(image, image, image, None, 0.0, True)
a._batch_norm_impl_index(image, None, None, x[:, 0], x[:, 1], False, 0.1, 1e-5, False)[0]
a._saturate_weight_to_fp16(x * 1e5)
a.ones_like(x, out=x.new_empty([0])), a.embedding(x, i, out=x[:3].clone())
a.pixel_shuffle(image, 2, out=x.new_empty([0]))
torch.ops.prims.digamma(x), torch.ops.prims.bessel_j1(x), torch.ops.prims.zeta(x + 2, x)
"""


def source_of(lines):
    results = "".join(f"        ({line}),\n" for line in lines.strip().splitlines())
    return (
        f"import torch\ndef forward(x, i, image, filters):\n    return (\n{results}    )\n".replace(
            "a.", "torch.ops.aten."
        )
    )


def arguments():
    return (
        torch.rand(4, 6),
        torch.tensor([3, 0, 0]),
        torch.randn(2, 4, 5, 5),
        torch.randn(2, 4, 3, 3),
    )


@pytest.mark.parametrize("lines", [SPELLINGS, NAMES], ids=["spellings", "names"])
def test_expressions(rushlight, lines):
    rushlight.check(source_of(lines), *arguments(), reshapes=False)


def test_saved_einsum_with_lists(rushlight):
    def outer(x: Tensor):
        return torch.einsum(x, [0], x, [1], [1, 0])

    rushlight.check(outer, torch.randn(3), meta=True)


def test_products_with_wider_sums(rushlight):
    """PyTorch has these only on a GPU."""

    def products(x: Tensor):
        wide = torch.float32
        return (
            torch.mm(x, x, wide),
            torch.addmm(x, x, x, wide, beta=2),
            torch.bmm(x[None], x[None], wide),
        )

    wide = (x := torch.randn(5, 5).bfloat16()).float()
    rushlight.check(products, x, expected=(wide @ wide, wide @ wide + 2 * wide, wide[None] @ wide))


def test_attention_kernels_of_a_gpu(rushlight):
    """A decomposed program that was exported on a GPU names them."""

    def attend(x: Tensor, bias: Tensor):
        efficient = torch._scaled_dot_product_efficient_attention(x, x, -x, bias, False, scale=0.5)
        flash = torch._scaled_dot_product_flash_attention(x, x, -x, 0.0, True)
        return efficient[0], flash[0], flash[1]

    x, bias = torch.randn(2, 3, 5, 8), torch.randn(2, 3, 5, 5)
    on_cpu = torch._scaled_dot_product_flash_attention_for_cpu
    expected = on_cpu(x, x, -x, attn_mask=bias, scale=0.5)[0], *on_cpu(x, x, -x, 0.0, True)
    rushlight.check(attend, x, bias, expected=expected, strides=False)
    layouts = [each.stride() for each in attend(x.to("meta"), bias.to("meta"))]
    assert [each.stride() for each in rushlight.run(attend, x, bias)] == layouts


@pytest.mark.parametrize(
    "expression, words",
    [
        ("torch.einsum(x, [0, 52])", ["subscript", "52"]),
        ("torch.einsum(x, x)", ["list of ints"]),
        ("torch.ops.aten.ones_like(x, out=x.long())", ["out=", "dtype"]),
        ("torch.jit._awaitable_wait(x)", ["Await", "Tensor"]),
        ("torch.range(0, 3, -1)", ["step"]),
    ],
)
def test_refusals(rushlight, expression, words):
    source = f"import torch\ndef forward(x):\n    return {expression}\n"
    rushlight.fails(source, torch.ones(2, 2), words=words)


AWAITS = """
import torch
from typing import List
from torch import Tensor
from torch._awaits import _Await as Await

class Box:
    def __init__(self, item: Tensor):
        self.item = item

def bump(x: Tensor, by: int):
    return x.add_(1) * by

def boxed(x: Tensor):
    return Box(x + 1)

def fail(x: Tensor) -> Tensor:
    raise RuntimeError("never awaited")

def take(later: Await[Tensor]):
    return torch.jit._awaitable_wait(later)

def forward(x: Tensor, is_ready: bool):
    x = x.clone()
    unused = torch.jit._awaitable(fail, x)
    later = torch.jit._awaitable_nowait(x * 7) if is_ready else torch.jit._awaitable(bump, x, 2)
    before = x.clone()
    x.mul_(3)
    many: List[Await[Tensor]] = [torch.jit._awaitable(bump, x, by) for by in range(3)]
    results = [take(later), torch.jit._awaitable_wait(later), take(many[2]), take(many[1])]
    return before, results, x, torch.jit._awaitable(boxed, x).item
"""


@pytest.mark.parametrize("is_ready", [False, True])
def test_an_await_calls_once_and_at_its_wait(rushlight, is_ready):
    source = rushlight.save(AWAITS)
    rushlight.check(source, torch.randn(3), is_ready)
    rushlight.check(harness.import_source(source).forward, torch.randn(3), is_ready)


def test_awaited_module(rushlight):
    class Lazy(nn.Module):
        def __init__(self):
            super().__init__()
            self.layer = nn.Linear(3, 2)
            self.calls = 0

        def count(self, x: Tensor):
            self.calls += 1
            return self.layer(x)

        def finish(self, later: Await[Tensor]):
            return torch.jit._awaitable_wait(later)

        def forward(self, x: Tensor):
            later = torch.jit._awaitable(self.count, x)
            return self.calls, self.finish(later), self.calls

    rushlight.check(Lazy(), torch.randn(4, 3))
