"""The shell dtypes and coded weights on a GPU, real or emulated, against PyTorch on the CPU."""

import torch
from harness import assert_same, pytorch_result
from torch import Tensor


def check(gpu, function, *args, **tolerance):
    path = gpu.save(function)
    assert_same(gpu.run(path, *args, device="cuda"), pytorch_result(path, args), **tolerance)


def test_float8_conversions(gpu):
    def convert(x: Tensor, every_code: list[Tensor]):
        return [(codes.float(), x.to(codes.dtype).float()) for codes in every_code]

    names = ["e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu"]
    codes = [torch.arange(256).byte().view(getattr(torch, f"float8_{name}")) for name in names]
    x = torch.arange(-(2**15), 2**15, 4).short().view(torch.bfloat16).float()
    check(gpu, convert, x, codes, rtol=0, atol=0)


def test_unsigned_integers(gpu):
    def compute(x: Tensor):
        narrow = x.to(torch.uint16)
        return (
            x.double().to(torch.uint64),
            (narrow * narrow)[torch.tensor([2, 0])],
            x.to(torch.uint32).sum(),
            x.sort()[0],
        )

    check(gpu, compute, torch.tensor([2**63 + 2**40 + 9, 70001, 2**33 - 5], dtype=torch.uint64))


def test_products_with_coded_weights(gpu):
    def products(x: Tensor, codes: Tensor, pairs: Tensor):
        nibbles = torch._convert_weight_to_int4pack_for_cpu(codes.int() & 15, 1)
        return (
            torch._int_mm(codes[:3] >> 1, codes.t()),
            torch._weight_int8pack_mm(x, codes, pairs[0, :, 0].contiguous()),
            torch._weight_int4pack_mm_for_cpu(x, nibbles, 32, pairs),
        )

    codes = torch.randint(-64, 64, (80, 64), dtype=torch.int8)
    check(gpu, products, torch.randn(3, 64), codes, torch.randn(2, 80, 2) / 100)
