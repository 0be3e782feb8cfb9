"""The Python package, as it is in build/python."""

import copy
import enum
import io
import os
import pickle
import sys
import textwrap
import threading
import weakref

import numpy as np
import pytest
import rushlight as rl
import torch
from embedding_support import BUILD, Twin, run
from harness import assert_same
from torch import Tensor, nn

pytestmark = pytest.mark.any_build

FUNCTIONS = """
from enum import Enum
from typing import Any, NamedTuple, Optional
import torch
from torch import Tensor
from torch.nn.utils.rnn import PackedSequence, pack_sequence, pad_packed_sequence

class Point(NamedTuple):
    x: float
    tag: str

class Mode(Enum):
    FAST = 1
    EXACT = 2

class Box:
    def __init__(self, n: int):
        self.n = n

def same(x: Any): return x
def bump(x: Tensor): return x.add_(1)
def typed(p: Point, mode: Mode, device: torch.device, dtype: torch.dtype, sizes: list[float] = []):
    return p, mode, torch.zeros(1, device=device, dtype=dtype), sizes
def box(n: int): return Box(n)
def unbox(b: Box): return b.n
def pack(parts: list[Tensor]): return pack_sequence(parts, enforce_sorted=False)
def pad(packed: PackedSequence): return pad_packed_sequence(packed)[0]
def energy(x: Tensor): return (x ** 3).sum()
def spin():
    n = 0
    while n >= 0:
        n = (n + 1) % 7
"""


@pytest.fixture(scope="module")
def functions():
    return rl.compile(FUNCTIONS)


@pytest.fixture
def twin(tmp_path):
    return rl.load(Twin.saved_in(tmp_path)).eval()


def loaded(module, **options):
    return rl.load(torch.jit.script(module).save_to_buffer(), **options)


def in_a_new_process(code, **env):
    prelude = f"import numpy as np, rushlight as rl\nfunctions = rl.compile({FUNCTIONS!r})\n"
    env["PYTHONPATH"] = f"{BUILD / 'python'}:{os.path.dirname(os.path.dirname(__file__))}"
    return run(sys.executable, "-c", prelude + textwrap.dedent(code), env=env)


def test_it_does_not_import_torch():
    code = "import sys; functions.same(np.ones(2)).numpy(); print('torch' in sys.modules)"
    assert in_a_new_process(code) == "False\n"


def test_a_module_has_its_methods_and_attributes(twin):
    reference, x = Twin().eval(), torch.randn(2, 4)
    assert_same(torch.from_dlpack(twin(x, scale=2)), reference(x, 2.0).detach())
    assert_same(torch.from_dlpack(twin.layer(x.numpy())), reference.layer(x).detach())
    assert (twin.calls, twin.labels, twin.training) == (1, ["low", "high"], False)
    assert twin.layer.in_features == 4
    assert twin.method_names() == ["forward", "mixed"]
    assert {"mixed", "total", "clone"} <= set(dir(twin))
    assert twin.extra_files() == {"note": b"made for two"}
    sums, *rest = twin.mixed([x[0], x[1]], {"a": 2}, (5, "hi"), mask=None)
    assert_same(torch.from_dlpack(sums["a"]), 2 * x.sum(0))
    assert (rest[0], rest[2:]) == ([5, 2], ["hi!", True])

    twin.layer.bias = np.zeros(3, np.float32)
    assert twin(np.zeros((1, 4), np.float32)).tolist() == [[0, 0, 0]]
    with pytest.raises(rl.Error, match="'calls' must be int"):
        twin.calls = "many"
    with pytest.raises(rl.Error, match="is a constant"):
        twin.layer.in_features = 5
    with pytest.raises(AttributeError):
        twin.cals = 1
    assert not hasattr(twin, "absent")


def test_a_models_own_names_win():
    class Clashing(nn.Module):
        def __init__(self):
            super().__init__()
            self.save = 3

        @torch.jit.export
        def clone(self):
            return "mine"

    model = loaded(Clashing())
    model.save = 4
    assert (model.clone(), rl.Module.clone(model).save) == ("mine", 4)


def test_values_cross_both_ways(functions):
    values = [None, True, -(2**63), 0.5, 1j, "é\udcff", [1, 2], (1, ("a", None)), {"k": [0.5]}, []]
    for value in values:
        assert_same(functions.same(value), value)
    assert functions.same([np.float32(0.5), np.int16(3), np.True_]) == [0.5, 3, True]
    mode = enum.Enum("Mode", {"EXACT": 2}).EXACT
    point, mode, zeros, sizes = functions.typed(
        (1, "a"), mode, torch.device("meta"), torch.half, (1,)
    )
    assert (point.x, point.tag, mode, sizes) == (1.0, "a", 2, [1.0])
    assert (zeros.device, zeros.dtype) == (rl.Device("meta"), rl.DType.float16)
    assert pickle.loads(pickle.dumps(point)).tag == "a"
    assert functions.box(4).n == functions.unbox(functions.box(4)) == 4


def test_bad_arguments_are_explained(functions):
    endless = []
    endless.append(endless)
    cases = [
        (object(), TypeError, "no type for object"),
        (2**64, OverflowError, "too"),
        (endless, (RecursionError, rl.Error), "convert|nested"),
        (np.ones(2, np.longdouble), TypeError, "not supported|no type"),
        (torch.ones(2, requires_grad=True), BufferError, "detach"),
    ]
    for value, kind, words in cases:
        with pytest.raises(kind, match=words):
            functions.same(value)
    with pytest.raises(rl.Error, match="argument 'x' must be Tensor"):
        functions.bump(1)
    with pytest.raises(rl.Error, match="not a TorchScript archive"):
        rl.load(b"\xff\xfe nonsense")
    with pytest.raises(TypeError):
        rl.Tensor()


@pytest.mark.parametrize(
    "dtype", "bool uint8 int8 int16 int32 int64 float16 float64 complex64".split()
)
def test_arrays_are_not_copied(functions, dtype):
    array = np.arange(12).astype(dtype).reshape(3, 4).T[1:]
    result = functions.same(array)
    assert (result.dtype.name, result.shape, result.stride()) == (dtype, (3, 3), (1, 4))
    assert result.data_ptr() == array.ctypes.data == torch.from_dlpack(result).data_ptr()
    assert np.shares_memory(result.numpy(), array) and (np.asarray(result) == array).all()
    assert not np.shares_memory(np.array(result), array)
    assert not np.shares_memory(np.from_dlpack(result, copy=True), array)


def test_arrays_are_written_unless_they_cannot_be(functions):
    array, tensor = np.arange(4.0), torch.zeros(2, dtype=torch.bfloat16)
    functions.bump(array)
    assert functions.bump(tensor).tolist() == tensor.tolist() == [1, 1]
    assert functions.bump(array[::-1]).tolist() == [5, 4, 3, 2]
    array.flags.writeable = False
    assert functions.bump(array).tolist() == [2, 3, 4, 5]
    assert array.tolist() == [1, 2, 3, 4]
    assert functions.same(np.array(2.5)).item() == 2.5
    assert functions.same(np.ones((0, 3))).numpy().shape == (0, 3)
    assert functions.same(memoryview(bytearray(b"ab"))).tolist() == [97, 98]


def test_memory_lives_as_long_as_anything_uses_it(functions):
    array = np.ones(3)
    watcher = weakref.ref(array)
    view = functions.same(array).numpy()
    del array
    assert watcher() is not None
    del view
    assert watcher() is None


def test_the_same_tensor_is_the_same_object(functions, twin):
    x = rl.from_dlpack(np.ones(2, np.float32))
    for same in (x.cpu(), x.to("cpu"), x.to(np.float32), x.to(x), functions.bump(x)):
        assert same is x
    assert x.to("cpu", copy=True) is not x
    assert x.to("meta", torch.float64).dtype is rl.DType.float64
    assert x.to(device=rl.Device("meta")).device.type == "meta"
    assert twin.layer.weight is twin.layer.weight
    assert (rl.Device("cuda").index, rl.Device("cuda", 1)) == (None, rl.Device("cuda:1"))


def test_packed_sequences(functions):
    parts = [torch.randn(n, 2) for n in (2, 3, 1)]
    packed = functions.pack(parts)
    assert isinstance(packed, rl.PackedSequence)
    assert packed.cpu() is packed and packed.to("float32") is packed
    moved = packed.to("meta", "float64")
    assert [str(x.device) for x in moved] == ["meta", "cpu", "meta", "meta"]
    assert (moved.data.dtype.name, moved.sorted_indices.dtype.name) == ("float64", "int64")
    for given in (packed, nn.utils.rnn.pack_sequence(parts, enforce_sorted=False)):
        assert_same(torch.from_dlpack(functions.pad(given)), nn.utils.rnn.pad_sequence(parts))


def test_writing_a_weight_through_numpy_is_seen():
    layer, x = nn.Linear(64, 64).requires_grad_(False), torch.randn(8, 64)
    model = loaded(layer)
    model(x)
    weight = model.weight.numpy()
    for _ in range(3):
        weight *= 2
        layer.weight *= 2
        assert_same(torch.from_dlpack(model(x)), layer(x))


class Streaming(nn.Module):
    """State of every kind, some of it written only once a flag is set."""

    def __init__(self):
        super().__init__()
        self.gain = nn.Parameter(torch.ones(2), requires_grad=False)
        self.fixed = nn.Parameter(torch.ones(2), requires_grad=False)
        self.register_buffer("history", torch.zeros(4))
        self.recent = self.history[2:]
        self.start = torch.zeros(2)
        self.sum = torch.zeros(2)
        self.seen = [0.0]
        self.adapts = False

    def forward(self, x: Tensor):
        self.recent.add_(x)
        self.sum.add_(x)
        self.seen.append(float(x[0]))
        if self.adapts:
            self.gain.mul_(2)
        return torch.cat([self.history, self.gain * self.fixed, self.sum, self.start]), sum(
            self.seen
        )

    @torch.jit.export
    def adapt(self):
        self.adapts = True

    @torch.jit.export
    def restart(self):
        self.sum = self.start


@pytest.mark.parametrize("optimize", [True, False])
def test_clones_go_their_own_ways(optimize):
    archive = torch.jit.script(Streaming()).save_to_buffer()
    first = rl.load(archive, optimize=optimize)
    models = [first, first.clone(), copy.deepcopy(first.clone()), first.clone().to("cpu")]
    references = [torch.jit.load(io.BytesIO(archive)) for _ in models]
    for step in range(24):
        index, x = step * step % 7 % 4, torch.randn(2)
        for each in (models[index], references[index]):
            if step in (5, 14):
                each.adapt()
            if step in (9, 10, 17):
                each.restart()
        (state, total), expected = models[index](x), references[index](x)
        assert_same((torch.from_dlpack(state), total), expected)


def test_the_host_writes_only_its_own_clones_state(twin):
    clone = twin.clone()
    clone.total.numpy()[:] = 7
    later = clone.clone()
    clone.total.numpy()[:] = 8
    assert [each.total.tolist()[0] for each in (twin, clone, later)] == [0, 8, 7]


def test_modules_pickle_with_their_state(twin, functions):
    x = np.ones((1, 4), np.float32)
    twin(x)
    again, layer, source, result = pickle.loads(
        pickle.dumps([twin, twin.layer, functions, twin.total])
    )
    assert (again.calls, again.extra_files()) == (1, twin.extra_files())
    assert result.tolist() == again.total.tolist() == twin.total.tolist()
    assert again(x).tolist() == twin(x).tolist()
    assert layer(x).tolist() == twin.layer(x).tolist()
    assert source.unbox(source.box(2)) == 2


@pytest.mark.filterwarnings("ignore")
def test_a_quantized_module_is_cloned_moved_and_pickled():
    model = loaded(torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.Linear(4, 3))))
    x = torch.randn(2, 4)
    for other in (model.clone(), model.clone().cpu(), pickle.loads(pickle.dumps(model))):
        assert other(x).tolist() == model(x).tolist()
    with pytest.raises(rl.Error, match="packed weights"):
        model.to("float64")


def test_a_module_is_moved_in_place_and_saved(twin, tmp_path):
    layer, x = twin.layer, torch.randn(2, 4, dtype=torch.float64)
    assert twin.to(torch.float64) is twin
    assert layer.weight.dtype is rl.DType.float64
    twin(x)
    twin.save(tmp_path / "double.pt", extra_files={"more": b"\0\1"})
    files = {"note": "", "more": ""}
    again = torch.jit.load(tmp_path / "double.pt", _extra_files=files)
    assert (again.calls, files) == (1, {"note": b"made for two", "more": b"\0\1"})
    assert_same(torch.from_dlpack(twin(x)), again(x))
    with pytest.raises(rl.Error, match="whole model"):
        layer.to("meta")
    with pytest.raises(rl.Error, match="floating-point"):
        twin.to("int8")


def test_gradients(functions):
    x = rl.from_dlpack(np.array([1.0, 2.0])).requires_grad_()
    functions.energy(x).backward()
    assert x.grad.tolist() == [3, 12]
    (slope,) = rl.gradients(functions.energy(x), x, create_graph=True)
    assert rl.gradients(slope, x, np.array([1.0, 10.0]))[0].tolist() == [6, 120]
    with rl.no_grad():
        assert not functions.energy(x).requires_grad


def test_custom_operators():
    def gain(x, by):
        if by < 0:
            raise ValueError("no negative gain")
        return x.numpy() * by

    rl.register_operator("mine::gain(Tensor x, float by=2.0) -> Tensor", gain)
    model = rl.compile("import torch\ndef f(x, by: float): return torch.ops.mine.gain(x, by) + 1")
    x = rl.from_dlpack(np.array([1.0, 2.0]))
    assert model.f(x, 3).tolist() == [4, 7]
    assert rl.call_operator("mine::gain", x).tolist() == [2, 4]
    with pytest.raises(rl.Error, match="ValueError: no negative gain"):
        model.f(x, -1)
    with pytest.raises(rl.Error, match="gradient of mine::gain"):
        rl.gradients(model.f(x.requires_grad_(), 3), x)


def test_calls_release_the_gil_and_keep_to_a_time_limit(functions):
    def spin():
        with rl.time_limit(0.5), pytest.raises(rl.LimitError, match="time limit"):
            rl.compile(code).spin()

    # The other thread can finish only if this one runs while that is inside its call.
    entered, answered = threading.Event(), []
    rl.register_operator("mine::enter() -> ()", entered.set)
    code = "import torch\ndef spin():\n  torch.ops.mine.enter()\n  while True:\n    pass"
    thread = threading.Thread(target=lambda: (spin(), answered.append("spun")))
    thread.start()
    assert entered.wait(60)
    answered.append("waited")
    thread.join()
    assert answered == ["waited", "spun"]


def test_ctrl_c_ends_a_call():
    code = """
        import os, signal, threading
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with rl.time_limit(60):
                functions.spin()
        except KeyboardInterrupt:
            print("interrupted", functions.same(1))
    """
    assert in_a_new_process(code) == "interrupted 1\n"


def test_the_process_ends_while_daemon_threads_call():
    code = """
        import threading
        def keep_calling():
            while functions.same(np.ones(1)):
                started.set()
        started = threading.Event()
        for _ in range(3):
            threading.Thread(target=keep_calling, daemon=True).start()
        print(started.wait(60))
    """
    assert in_a_new_process(code) == "True\n"


def test_on_emulated_gpus(tmp_path):
    code = f"""
        import pickle
        x = rl.from_dlpack(np.arange(4, dtype=np.float32).reshape(1, 4))
        there = x.cuda()
        assert there.cuda() is there and there.to("cuda:0") is there and there.is_cuda
        assert there.cuda(1).device == rl.Device("cuda:1") and there.cpu().tolist() == x.tolist()
        assert there.__dlpack_device__() == (2, 0)

        class Foreign:
            def __dlpack__(self, **how): return other.__dlpack__(**how)
        other = there.cuda(1)
        borrowed = functions.same(Foreign())
        assert (borrowed.data_ptr(), borrowed.device) == (other.data_ptr(), other.device)
        assert np.from_dlpack(borrowed, device="cpu").tolist() == x.tolist()

        packed = functions.pack([np.ones((2, 1)), np.ones((1, 1))]).cuda()
        assert [each.is_cuda for each in packed] == [True, False, True, True]
        assert packed.cuda() is packed

        model = rl.load({str(Twin.saved_in(tmp_path))!r}).eval()
        x.requires_grad_()
        expected = model.clone()(x)
        moved = pickle.loads(pickle.dumps(model.cuda(1))).clone()
        result = moved(x)
        assert result.device == moved.total.device == rl.Device("cuda:1")
        np.testing.assert_allclose(result.tolist(), expected.tolist(), rtol=1e-5)
        slopes = [rl.gradients(each, x)[0].tolist() for each in (result, expected)]
        np.testing.assert_allclose(*slopes, rtol=1e-4, atol=1e-6)
        print(moved.cpu().total.device, rl.cuda_device_count())
    """
    env = {"LD_LIBRARY_PATH": BUILD / "cuda-stand-in", "XDG_CACHE_HOME": BUILD / "cuda-cache"}
    assert in_a_new_process(code, **env) == "cpu 2\n"


def test_the_stubs_name_what_the_module_has():
    stub = (BUILD / "python" / "rushlight" / "_native.pyi").read_text()
    owners = [rl._native, rl.Tensor, rl.Method, rl.Device, rl._native.Model]
    names = {name for owner in owners for name in vars(owner) if not name.startswith("_")}
    forms = ("def {}(", "class {}", "    {}: ")
    assert [name for name in names if not any(form.format(name) in stub for form in forms)] == []


def test_memory_is_flat_over_a_million_calls(speech):
    code = f"""
        model, chunk = rl.load({str(speech.model)!r}), np.ones((1, 512), np.float32)
        for calls in (10_000, 1_000_000):
            for _ in range(calls):
                model(chunk, 16000)
            print(open("/proc/self/statm").read().split()[1])
    """
    warm, last = map(int, in_a_new_process(code).split())
    # A leak of the smallest allocation on one call in ten would be 800 pages.
    assert last - warm < 100
