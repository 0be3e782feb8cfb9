"""Writes archives as PyTorch 1.0 to 1.2 did, with their modules and tensors in model.json."""

import io
import json
import pickle
import struct
import textwrap
import warnings
import zipfile
from dataclasses import dataclass, field

import torch

DTYPES = {
    torch.float16: "FLOAT16",
    torch.float32: "FLOAT",
    torch.float64: "DOUBLE",
    torch.int64: "INT64",
    torch.uint8: "UINT8",
    torch.bool: "BOOL",
}
# By release: the protoVersion and the op_version_set.
VERSIONS = {"1.0": (1, 0), "1.1": (3, 0), "1.2": (5, 1)}


@dataclass
class Module:
    code: str = ""
    parameters: dict = field(default_factory=dict)
    buffers: dict = field(default_factory=dict)
    # Each is a type and a value.
    attributes: dict = field(default_factory=dict)
    children: dict = field(default_factory=dict)
    state: tuple | None = None


class _Writer:
    def __init__(self, release):
        self.release = release
        self.records, self.tensors, self.numbers, self.storages, self.values = {}, [], {}, {}, []

    def code(self, name, text):
        version = f"op_version_set = {VERSIONS[self.release][1]}\n"
        self.records[name] = (version + textwrap.dedent(text).lstrip()).encode()

    def tensor(self, tensor):
        if id(tensor) not in self.numbers:
            self.numbers[id(tensor)] = len(self.tensors)
            storage = tensor.untyped_storage()
            key = self.storages.setdefault(storage.data_ptr(), f"tensors/{len(self.tensors)}")
            self.records[key] = bytes(storage)
            lists = {"dims": tensor.shape, "strides": tensor.stride()}
            self.tensors.append(
                {name: list(map(str, numbers)) for name, numbers in lists.items() if numbers}
                | {"offset": str(tensor.storage_offset()), "dataType": DTYPES[tensor.dtype]}
                | {"requiresGrad": tensor.requires_grad, "data": {"key": key}, "device": "cpu"}
            )
        return self.numbers[id(tensor)]

    def pickled(self, value):
        def call(function, argument):
            return b"ctorch.jit._pickle\n" + function + b"\n(" + argument + b"tR"

        if isinstance(value, torch.Tensor):
            return call(b"build_tensor_from_id", self.pickled(self.tensor(value)))
        if isinstance(value, dict):
            return b"}(" + b"".join(self.pickled(x) for item in value.items() for x in item) + b"u"
        if isinstance(value, tuple):
            return b"(" + b"".join(map(self.pickled, value)) + b"t"
        if isinstance(value, list):
            items = b"](" + b"".join(map(self.pickled, value)) + b"e"
            return call(b"build_intlist", items) if value and type(value[0]) is int else items
        if type(value) is int:
            is_small = -128 <= value < 128
            return b"K" + struct.pack("b", value) if is_small else b"J" + struct.pack("<i", value)
        return pickle.dumps(value, 2)[2:-1]

    def value(self, value):
        self.values.append(self.pickled(value))
        return str(len(self.values) - 1)

    def module(self, module, name, path):
        tensors = [(key, each, False) for key, each in module.parameters.items()]
        attributes = dict(module.attributes)
        if self.release == "1.0":
            tensors += [(key, each, True) for key, each in module.buffers.items()]
        else:
            attributes |= {key: ("Tensor", each) for key, each in module.buffers.items()}
        has_state = module.state is not None
        described = {
            "submodules": [
                self.module(child, key, f"{path}_{key}") for key, child in module.children.items()
            ],
            "parameters": [
                {"isBuffer": is_buffer, "tensorId": str(self.tensor(each)), "name": key}
                for key, each, is_buffer in tensors
            ],
            "attributes": [
                {"type": kind, "name": key, "id": "-1" if has_state else self.value(each)}
                for key, (kind, each) in attributes.items()
            ],
            "getStateAttributeId": has_state and self.value(module.state),
            "torchscriptArena": module.code and {"key": f"code/{path}.py"},
            "name": name,
        }
        if module.code:
            self.code(f"code/{path}.py", module.code)
        return {key: each for key, each in described.items() if each}


def records_of(module, release, constants=(), library=""):
    """The code refers to the `constants` by their positions."""
    writer = _Writer(release)
    for constant in constants:
        writer.tensor(constant)
    model = {"protoVersion": str(VERSIONS[release][0]), "producerName": "pytorch"}
    model["mainModule"] = writer.module(module, "model", "model")
    if writer.tensors:
        model["tensors"] = writer.tensors
    if library:
        writer.code("libs/__torch__.py", library)
    if release != "1.0":
        writer.records["attributes.pkl"] = b"\x80\x02(" + b"".join(writer.values) + b"t."
    return {"version": b"1\n", **writer.records, "model.json": json.dumps(model).encode()}


def zipped(records, repeated=()):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in [*records, *repeated]:
            archive.writestr(f"model/{name}", records[name])
    return file.getvalue()


def network(release):
    """The records of a traced network, its input, and its result."""
    torch.manual_seed(0)
    layers = torch.nn.Sequential(
        torch.nn.Conv2d(2, 3, 3, bias=False), torch.nn.BatchNorm2d(3), torch.nn.Linear(6, 2)
    ).eval()
    layers[1].running_mean.normal_()
    children = {
        name: Module("", dict(layer.named_parameters()), dict(layer.named_buffers()))
        for name, layer in layers.named_children()
    }
    code = """
        def forward(self,
            input: Tensor) -> Tensor:
          _0 = getattr(self.layers, "1")
          _1 = getattr(self.layers, "2")
          x = torch._convolution(input, getattr(self.layers, "0").weight, None, [1, 1], [0, 0],
            [1, 1], False, [0, 0], 1, False, False, True)
          x0 = torch.batch_norm(x, _0.weight, _0.bias, _0.running_mean, _0.running_var, False,
            0.10000000000000001, 1.0000000000000001e-05, True)
          _2 = ops.prim.NumToTensor(torch.size(x0, 1))
          x1 = torch.view(torch.threshold_(x0, 0., 0.), [-1, int(torch.mul(_2, CONSTANTS.c1))])
          x2 = torch.addmm(_1.bias, x1, torch.t(_1.weight), beta=1, alpha=1)
          return torch.div(x2, CONSTANTS.c2)
        """
    constants = [torch.ones(9), torch.tensor(2), torch.tensor(0.5, dtype=torch.float64)]
    module = Module(code, children={"layers": Module(children=children)})
    x = torch.randn(2, 2, 4, 4)
    with torch.no_grad():
        expected = layers[2](layers[:2](x).relu().view(-1, 6)) / 0.5
    return records_of(module, release, constants), x, expected


def with_classes_and_state():
    """The records of a scripted module, which gives `(3 * x + 1, 14, attributes...)`."""
    library = """
        class Pair:
          def __init__(self,
            a: Tensor) -> None:
            self.a = a
            self.n = 3
            return None
          def scaled(self) -> Tensor:
            return torch.mul(self.a, self.n)
        class Point(NamedTuple):
          x : Tensor
        class Point(NamedTuple):
          x : Tensor
        """
    restored = """
        def __getstate__(self) -> Tuple[int]:
          return (self.n,)
        def __setstate__(self,
            state: Tuple[int]) -> None:
          self.n = torch.add((state)[0], 10)
          return None
        """
    code = """
        import __torch__
        def forward(s,
            x: Tensor) -> Tuple[Tensor, int, List[int], Dict[str, Tensor], Tuple[float, str]]:
          _0 = __torch__.Pair.__new__(__torch__.Pair)
          _1 = (_0).__init__(x, )
          y = torch.add((__torch__.Point((_0).scaled())).x, torch.add_(s.calls, 1, 1), alpha=1)
          if bool(s.training):
            y0 = torch.neg(y)
          else:
            y0 = y
          return (y0, s.inner.n, s.sizes, s.table, s.pair)
        """
    attributes = {
        "sizes": ("List[int]", [1, -2, 200]),
        "table": ("Dict[str, Tensor]", {"a": torch.arange(6.0)[1::2]}),
        "pair": ("Tuple[float, str]", (0.5, "CONSTANTS.c9")),
    }
    buffers = {"calls": torch.zeros(1), "training": torch.tensor(0)}
    inner = Module(restored, attributes={"n": ("int", 0)}, state=(4,))
    module = Module(code, {}, buffers, attributes, {"inner": inner})
    return records_of(module, "1.2", library=library) | {"extra/note": b"kept"}
