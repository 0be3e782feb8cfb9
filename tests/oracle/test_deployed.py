"""The forms that models are shipped in: frozen, optimized, mobile, and from old releases."""

import io
import sys
import textwrap
import types
import zipfile
from unittest import mock

import pytest
import torch
from harness import assert_same
from torch import Tensor, nn
from torch.nn import functional as F

pytestmark = pytest.mark.filterwarnings("ignore")
CLASSES = "__torch__.torch.classes"


class Archive:
    """Writes what this PyTorch cannot: it has no XNNPACK, and saves only today's formats."""

    def __init__(self):
        self.modules = {}

    def instance(self, qualified_name, state):
        """Something that is pickled as an object of that class."""
        module, _, name = qualified_name.rpartition(".")
        for path in ("__torch__", module):
            self.modules.setdefault(path, types.ModuleType(path))
        members = vars(self.modules[module])
        kind = type(name, (), {"__module__": module, "__getstate__": lambda self: self.state})
        made = members.setdefault(name, kind)()
        made.state = state
        return made

    def pack(self, members, *, state=None, constants=(), version=10, name="__torch__.Model"):
        path, _, short_name = name.rpartition(".")
        body = "__parameters__ = []\n" + textwrap.dedent(members).replace("SELF", name)
        code = f"class {short_name}(Module):\n{textwrap.indent(body, '  ')}"
        records = {"version": f"{version}\n", f"code/{path.replace('.', '/')}.py": code}
        for folder, value in (("data", self.instance(name, state or {})), ("constants", constants)):
            saved = io.BytesIO()
            with mock.patch.dict(sys.modules, self.modules):
                torch.save(value, saved)
            with zipfile.ZipFile(saved) as parts:
                for part in parts.namelist():
                    if part.startswith("archive/data"):
                        records[folder + part.removeprefix("archive/data")] = parts.read(part)
        result = io.BytesIO()
        with zipfile.ZipFile(result, "w") as archive:
            for record, contents in records.items():
                archive.writestr(f"model/{record}", contents)
        return result.getvalue()


def small_network():
    layers = [nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Linear(96, 4)]
    return torch.jit.script(nn.Sequential(*layers).eval())


def test_frozen_and_lite_archives(rushlight):
    x, script = torch.randn(2, 3, 5, 6), small_network()
    rushlight.check(torch.jit.freeze(script), x, meta=True)
    rushlight.check(script._save_to_buffer_for_lite_interpreter(), x, expected=script(x).detach())
    flat = script._save_to_buffer_for_lite_interpreter(_use_flatbuffer=True)
    rushlight.fails(flat, x, words=["flatbuffer", "torch.jit.script"])


def test_optimize_for_inference(rushlight):
    layers = nn.Sequential(nn.Linear(6, 9), nn.GELU(), nn.Linear(9, 2))
    optimized = torch.jit.optimize_for_inference(torch.jit.script(layers.eval()))
    rushlight.check(optimized, torch.randn(3, 6))
    lost = rushlight.save(torch.jit.optimize_for_inference(small_network()))
    rushlight.fails(lost, torch.randn(2, 3, 5, 6), words=["mkldnn", "torch.jit.freeze"])
    assert "torch.jit.freeze" in rushlight.command("inspect", lost).stdout


def test_what_optimize_for_inference_writes_on_a_gpu(rushlight):
    def fused(x: Tensor, w: Tensor, b: Tensor):
        y = torch.cudnn_convolution_relu(x, w, b, [1, 1], [1, 1], [1, 1], 1)
        return torch.cudnn_convolution_add_relu(y, w, x, 0.5, None, [1, 1], [1, 1], [1, 1], 1)

    x, w, b = torch.randn(1, 3, 5, 6), torch.randn(3, 3, 3, 3), torch.randn(3)
    expected = (F.conv2d(F.conv2d(x, w, b, padding=1).relu(), w, padding=1) + 0.5 * x).relu()
    rushlight.check(fused, x, w, b, expected=expected)


def test_layers_packed_for_mobile(rushlight):
    x, bias = torch.randn(2, 4, 7, 6), torch.randn(6)
    weight, transposed, dense = torch.randn(6, 2, 3, 2), torch.randn(6, 3, 2, 2), torch.randn(5, 7)
    y = F.conv2d(x, weight, bias, (2, 1), (1, 0), (1, 2), 2).clamp(0, 6)
    y = F.conv_transpose2d(y, transposed, None, 2, 1, 1).clamp(max=1.5)
    expected = (F.linear(y, dense) + 1).relu()
    archive = Archive()
    states = {
        "Conv2d": (weight, bias, [2, 1], [1, 0], [1, 2], 2, 0, 6.0),
        "TransposeConv2d": (transposed, None, [2, 2], [1, 1], [1, 1], [1, 1], 1, None, 1.5),
    }
    contexts = [archive.instance(f"{CLASSES}.xnnpack.{k}OpContext", v) for k, v in states.items()]
    members = """
    def forward(self: SELF, x: Tensor) -> Tensor:
      y = ops.prepacked.conv2d_clamp_run(x, CONSTANTS.c0)
      z = ops.prepacked.conv2d_transpose_clamp_run(y, CONSTANTS.c1)
      dense = ops.prepacked.linear_clamp_prepack(CONSTANTS.c2)
      return torch._add_relu(ops.prepacked.linear_clamp_run(z, dense), 1)
    """
    path = rushlight.save(archive.pack(members, constants=(*contexts, dense)))
    rushlight.check(path, x, expected=expected, meta=True)
    rushlight.command("convert", path, "-o", "copy.pt")
    rushlight.check(rushlight.folder / "copy.pt", x, expected=expected)
    assert "fused[conv2d, clamp]" in rushlight.kernels(path, x)
    contexts[0].state = (weight, bias, [2, 1], [1, 0], [1, 2], "two", 0, 6.0)
    rushlight.fails(archive.pack(members, constants=(*contexts, dense)), x, words=["groups"])


def quantized_convolution():
    """An input, a weight and a bias, and their convolution with a stride of [2, 1]."""
    x = torch.quantize_per_tensor(torch.rand(2, 3, 7, 6), 0.0093, 3, torch.quint8)
    weight = torch.quantize_per_tensor(torch.randn(4, 3, 2, 2), 0.0231, 0, torch.qint8)
    bias = torch.randn(4)
    packed = torch.ops.quantized.conv2d_prepack(weight, bias, [2, 1], [1, 1], [1, 1], 1)
    return x, weight, bias, torch.ops.quantized.conv2d(x, packed, 0.0571, 99).int_repr()


@pytest.mark.parametrize("form", [1, 3])
def test_other_forms_of_a_packed_convolution(rushlight, form):
    x, weight, bias, expected = quantized_convolution()
    lists = [[torch.tensor([n]) for n in pair] for pair in ([2, 1], [1, 1], [1, 1])]
    state = (weight, bias, *lists, torch.tensor([1]))
    if form == 3:
        state = (3, [2, 2, 1, 1, 1, 1, 1, 0, 0, 1, 0], [None, weight, bias])
    archive = Archive()
    packed = archive.instance(f"{CLASSES}.quantized.Conv2dPackedParamsBase", state)
    members = """
    def forward(self: SELF, x: Tensor) -> Tensor:
      return torch.int_repr(ops.quantized.conv2d(x, CONSTANTS.c0, 0.0571, 99))
    """
    rushlight.check(archive.pack(members, constants=(packed,)), x, expected=expected)


def test_packed_weights_that_were_declared_a_tensor(rushlight):
    x, weight, bias, expected = quantized_convolution()
    members = """
    _packed_params : Tensor
    def forward(self: SELF, x: Tensor) -> Tensor:
      y = ops.quantized.conv2d(x, self._packed_params, [2, 1], [1, 1], [1, 1], 1, 0.0571, 99)
      return torch.int_repr(y)
    def __setstate__(self: SELF, state: Tuple[Tensor, Optional[Tensor]]) -> None:
      w, b, = state
      self._packed_params = ops.quantized.conv2d_prepack(w, b, [2, 1], [1, 1], [1, 1], 1)
      return None
    """
    name = "__torch__.torch.nn.quantized.modules.conv.Conv2d"
    archive = Archive().pack(members, state=(weight, bias), version=2, name=name)
    rushlight.check(archive, x, expected=expected)


def test_other_native_classes_are_refused_by_name(rushlight):
    archive = Archive()
    vocabulary = archive.instance(f"{CLASSES}.torchtext.Vocab", ("0.0.1",))
    path = rushlight.save(archive.pack("training : bool\n", constants=(vocabulary,)))
    assert "torchtext.Vocab" in rushlight.command("inspect", path, status=1).stderr


def test_older_meanings_of_operators(rushlight):
    members = """
    def forward(self: SELF, n: Tensor) -> Tuple[Tensor, Tensor, Tensor]:
      return (torch.div(n, 2), torch.full([2], 7), torch.logspace(0, 1, 3))
    def steps(self: SELF) -> Tensor:
      return torch.linspace(0, 1)
    """
    n, powers = torch.tensor([7, -7]), torch.logspace(0, 1, 3)
    meanings = {
        3: (torch.tensor([3, -3]), torch.full([2], 7.0), powers),
        4: (n / 2, torch.full([2], 7.0), powers),
        5: (n / 2, torch.full([2], 7), powers),
    }
    for version, expected in meanings.items():
        path = rushlight.save(Archive().pack(members, version=version))
        rushlight.check(path, n, expected=expected)
    assert_same(rushlight.run(path, method="steps"), torch.linspace(0, 1, 100))


class Padded(nn.Module):
    def __init__(self, **how):
        super().__init__()
        layer = nn.TransformerEncoderLayer(16, 4, 24, activation="gelu", batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2, nn.LayerNorm(16), **how)
        nn.init.normal_(self.encoder.norm.bias)

    def forward(self, x: Tensor, padding: Tensor):
        return self.encoder(x, src_key_padding_mask=padding)


@pytest.mark.parametrize("mask_check", [True, False])
def test_the_transformer_fast_path_leaves_padding_out(rushlight, mask_check):
    path, x = rushlight.save(Padded(mask_check=mask_check).eval()), torch.randn(3, 7, 16)
    padding = torch.arange(7) >= torch.tensor([[5], [0], [6]])
    rushlight.check(path, x, padding, meta=True)
    rushlight.check(path, x, torch.tensor([[0, 1, 0, 0, 1, 1, 0]] * 3, dtype=torch.bool))
    assert rushlight.command("inspect", path).stdout.endswith("Unsupported operators: none\n")


def test_a_lone_encoder_layer_with_masks(rushlight):
    layer = nn.TransformerEncoderLayer(16, 4, 24, batch_first=True, norm_first=True).eval()
    path, x = rushlight.save(layer), torch.randn(3, 7, 16)
    future = torch.ones(7, 7, dtype=torch.bool).triu(1)
    # The second sequence is all padding, and so NaN.
    padding = torch.arange(7) >= torch.tensor([[5], [0], [6]])
    for masks in ((future, None), (None, padding), (future, padding)):
        rushlight.check(path, x, *masks)


def test_other_operators_do_not_pass_a_nested_tensor_on(rushlight):
    def doubled(x: Tensor, kept: Tensor):
        return (torch._nested_tensor_from_mask(x, kept) * 2).to_padded_tensor(0.0)

    kept = torch.tensor([[True, False], [True, True]])
    rushlight.fails(doubled, torch.randn(2, 2, 3), kept, words=["nested tensor"])
