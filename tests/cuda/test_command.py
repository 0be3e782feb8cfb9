"""Whole models on a GPU, real or emulated, against PyTorch on the CPU."""

import pytest
import torch
import torchvision
from exporting import Applied, both_forms
from harness import LEVELS, as_if_from_cuda, assert_same, pytorch_result
from torch import Tensor, nn
from torch.ao import quantization
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def check(gpu, model, *args, **tolerance):
    path = gpu.save(model)
    expected = pytorch_result(path, args)
    for level in LEVELS:
        assert_same(gpu.run(path, *args, device="cuda", options=level), expected, **tolerance)


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.body = nn.Sequential(nn.Conv2d(32, 32, 3, padding=1), nn.BatchNorm2d(32))
        self.depthwise = nn.Conv2d(32, 32, 3, groups=32)
        self.head = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(32, 5))

    def forward(self, x):
        x = self.stem(x)
        return self.head(self.depthwise((self.body(x) + x).relu()))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_a_convolutional_network(gpu, dtype):
    check(gpu, Residual().eval().to(dtype), torch.randn(2, 3, 40, 36).to(dtype))


def test_a_transformer_traced_with_a_cpu_constant(gpu):
    class Encoder(nn.Module):
        def __init__(self):
            super().__init__()
            self.words, self.places = nn.Embedding(50, 16), nn.Embedding(9, 16)
            self.layer = nn.TransformerEncoderLayer(16, 2, 32, batch_first=True)

        def forward(self, tokens):
            return self.layer(self.words(tokens) + self.places(torch.arange(tokens.size(1))))

    tokens = torch.randint(50, (2, 7))
    check(gpu, torch.jit.trace(Encoder().eval(), tokens, check_trace=False), tokens)


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm, self.gru = nn.LSTM(3, 5, bidirectional=True), nn.GRU(10, 4)
        self.home = torch.device("cpu")

    def forward(self, x: Tensor, lengths: Tensor):
        packed = pack_padded_sequence(x, lengths.cpu(), enforce_sorted=False)
        padded = pad_packed_sequence(self.gru(self.lstm(packed)[0])[0])[0]
        return padded + torch.ones(4, device=self.home)


def test_packed_sequences_and_a_device_in_an_attribute(gpu):
    check(gpu, Recurrent(), torch.randn(4, 3, 3), torch.tensor([2, 4, 1]))


@pytest.mark.filterwarnings("ignore")
def test_quantized_models(gpu):
    x = torch.rand(2, 3, 6, 6)
    layers = nn.Sequential(nn.Conv2d(3, 4, 3), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(16, 5))
    check(gpu, quantization.quantize_dynamic(layers.eval()), x)
    model = quantization.QuantWrapper(layers).eval()
    model.qconfig = quantization.get_default_qconfig("fbgemm")
    quantization.prepare(model, inplace=True)(x)
    check(gpu, quantization.convert(model), x)


def test_operators_of_torchvision(gpu):
    def best_regions(x: Tensor, boxes: Tensor, scores: Tensor):
        return torchvision.ops.roi_align(x, [boxes[torchvision.ops.nms(boxes, scores, 0.3)]], 2)

    corners = 5 * torch.rand(9, 2)
    boxes = torch.cat([corners, corners + 3], 1)
    check(gpu, best_regions, torch.randn(1, 3, 8, 8), boxes, torch.rand(9))


def test_a_list_of_tensors_that_the_code_takes_to_be_on_the_cpu(gpu):
    class Anchors(nn.Module):
        def __init__(self):
            super().__init__()
            self.sizes = [torch.rand(2), torch.rand(3)]

        def forward(self, x: Tensor):
            return x + torch.cat([torch.ones(1)] + self.sizes).to(x.device)

    check(gpu, Anchors(), torch.randn(6))


def test_forces(gpu):
    def forces(positions: Tensor, pairs: Tensor):
        positions.requires_grad_(True)
        distances = (positions[pairs[0]] - positions[pairs[1]]).norm(2, dim=1)
        return torch.autograd.grad([torch.exp(-distances).sum()], [positions])[0]

    check(gpu, forces, torch.randn(5, 3), torch.tensor([[0, 1, 1, 4], [1, 2, 3, 0]]))


def test_copies_that_do_not_block(gpu):
    def round_trips(x: Tensor):
        there = x.to("cuda", non_blocking=True)
        x.zero_()
        first = there.to("cpu", non_blocking=True)
        second = there.mul_(2).to("cpu", non_blocking=True)
        return float(first[0]), first + second, there.add_(1).to("cpu", non_blocking=True)

    x = torch.randn(3)
    gpu.check(round_trips, x, expected=(float(x[0]), 3 * x, 2 * x + 1))


def test_a_result_prints_with_its_device(gpu):
    model = gpu.save("import torch\ndef forward():\n    return torch.arange(3, device='cuda')")
    assert "tensor([0, 1, 2], device='cuda:0')" in gpu.command("run", model).stdout


def test_random_numbers_follow_the_seed_and_their_distributions(gpu):
    source = """
        import torch
        def forward(seed: int):
            torch.manual_seed(seed)
            return torch.rand(20000, device="cuda"), torch.randn(20000, device="cuda")
        """
    uniform, normal = gpu.run(source, 1)
    assert_same(gpu.run(source, 1), (uniform, normal), rtol=0, atol=0)
    assert not torch.equal(gpu.run(source, 2)[0], uniform)
    # Five standard errors.
    assert abs(uniform.mean() - 0.5) < 0.01 and abs(uniform.var() - 1 / 12) < 0.003
    assert abs(normal.mean()) < 0.035 and abs(normal.var() - 1) < 0.05


class Lookup(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Parameter(torch.randn(3, 2))
        self.register_buffer("too_far", torch.tensor([3]))

    def forward(self, index: Tensor, rarely: bool):
        if rarely:
            return self.table[self.too_far] * 2
        return self.table[index] * 2


def test_an_index_out_of_range_is_an_error_only_where_it_is_reached(gpu):
    check(gpu, Lookup(), torch.tensor([2, 0]), False)
    for args in [(torch.tensor([3]), False), (torch.tensor([0]), True)]:
        gpu.fails(Lookup(), *args, device="cuda", words=["index 3 is out of bounds"])
    late = torch.tensor([-4]), False
    gpu.fails(Lookup(), *late, device="cuda", words=["self.table[index]"], levels=[["-O0"]])


def test_an_archive_saved_on_a_gpu_goes_back_there(gpu):
    class Scale(nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = nn.Parameter(torch.randn(3))

        def forward(self, x: Tensor):
            return x.to(self.weight.device) * self.weight, str(self.weight.device)

    model, x = Scale(), torch.randn(3)
    path, product = as_if_from_cuda(gpu.save(model)), x * model.weight.detach()
    assert_same(gpu.run(path, x), (product, "cuda:0"))
    assert_same(gpu.run(path, x, device="cpu"), (product, "cpu"))


def test_an_exported_program_moves_with_its_factories(gpu, tmp_path):
    def shifted(layer, x):
        return layer(x) + torch.arange(4, device=x.device), torch.ones(2)

    x = torch.randn(2, 3)
    for program in both_forms(Applied(shifted, nn.Linear(3, 4)), x):
        check(gpu, program, x)
        made_there, back = tmp_path / "cuda.pt2", tmp_path / "cpu.pt2"
        gpu.command("convert", gpu.save(program), "--device", "cuda", "-o", made_there)
        gpu.command("convert", made_there, "--device", "cpu", "-o", back)
        for options in (["--device", "cuda"], ["--device", "cpu"]):
            assert_same(gpu.run(made_there, x, options=options), pytorch_result(back, (x,)))
