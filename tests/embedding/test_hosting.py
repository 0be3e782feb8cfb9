"""What a long-lived host depends on: copies, memory, threads and forks."""

import copy
import ctypes
import io
import multiprocessing
import os
import re
import subprocess
import sys
import textwrap
from array import array
from typing import List

import numpy as np
import pytest
import rushlight as rl
import torch
from embedding_support import BUILD
from harness import ROOT
from torch import Tensor, nn

pytestmark = pytest.mark.any_build

PRELUDE = """
import os, signal, threading, time
import numpy as np
import rushlight as rl

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
"""


def archive(module):
    saved = io.BytesIO()
    torch.jit.save(torch.jit.script(module.eval()), saved)
    return saved.getvalue()


@pytest.fixture
def alone(tmp_path):
    """Runs a program in a process of its own, with any module as `model`. Gives what it prints."""

    def run(program, module=None, **environment):
        text = PRELUDE
        if module is not None:
            (tmp_path / "model.pt").write_bytes(archive(module))
            text += "model = rl.load('model.pt')\n"
        settings = {k: v for k, v in os.environ.items() if not k.endswith("_NUM_THREADS")}
        printed = subprocess.check_output(
            [sys.executable, "-c", text + textwrap.dedent(program)],
            cwd=tmp_path,
            env=settings | {"PYTHONPATH": str(BUILD / "python")} | environment,
            timeout=120,
        )
        return float(printed)

    return run


class Tied(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(2, 2, bias=False)
        self.layer.weight.data = torch.eye(2)
        self.rows = [self.layer.weight.data[0], self.layer.weight.data[1]]

    def forward(self, x: Tensor):
        return self.layer(x) + self.rows[0] * 0

    @torch.jit.export
    def first_row(self):
        return self.layer.weight[0]

    @torch.jit.export
    def is_weight(self, x: Tensor):
        return x is self.layer.weight

    @torch.jit.export
    def scale(self, x: Tensor):
        x.mul_(3)
        return self.layer(torch.ones(2))


WRITES = {
    "numpy": lambda model: model.layer.weight.numpy().__imul__(3),
    "dlpack": lambda model: torch.from_dlpack(model.layer.weight).mul_(3),
    "operator": lambda model: rl.call_operator("aten::mul_", model.layer.weight, 3),
    "list": lambda model: model.rows[0].numpy().__imul__(3),
    "result": lambda model: model.first_row().numpy().__imul__(3),
    "argument": lambda model: model.scale(model.layer.weight),
}


@pytest.mark.parametrize("route", WRITES)
@pytest.mark.parametrize("is_warm", [False, True])
@pytest.mark.parametrize("written", [0, 1, 2])
def test_copies_are_independent(route, is_warm, written):
    x = np.array([1, 0], "f")
    models = [rl.load(archive(Tied()))]
    for _ in range(2):
        if is_warm:
            models[-1](x), models[-1].first_row()
        models.append(copy.deepcopy(models[-1]))
    for model in models * is_warm:
        model(x)
    WRITES[route](models[written])
    for _ in range(3):
        for number, model in enumerate(models):
            assert model(x).tolist() == [3 if number == written else 1, 0]


def test_a_handle_from_before_the_copy_belongs_to_the_original():
    model, x = rl.load(archive(Tied())), np.array([1, 0], "f")
    model(x)
    weight = model.layer.weight
    clone = model.clone()
    assert (model.is_weight(weight), clone.is_weight(weight)) == (True, False)
    weight.numpy()[:] = 5
    clone.layer.weight.requires_grad_()
    assert (model(x).tolist(), clone(x).tolist()) == ([5, 5], [1, 0])
    assert not weight.requires_grad


def test_copies_share_weights_that_are_only_read(alone):
    program = """
        x = np.ones((8, 2048), "f")
        model(x)
        before, clones = resident(), [model.clone() for _ in range(10)]
        for clone in clones + [model]:
            assert clone.weight.shape == (2048, 2048) and np.array(clone.bias).size == 2048
            clone(x)
        print(resident() - before)"""
    assert alone(program, nn.Linear(2048, 2048)) < 8


def unaligned(values):
    return np.frombuffer(bytearray(b"x" + np.array(values, "f").tobytes()), "f", offset=1)


BUFFERS = {
    "ctypes": lambda: (ctypes.c_float * 3)(1, 2, 3),
    "ctypes matrix": lambda: (ctypes.c_double * 3 * 1)((1, 2, 3)),
    "shared": lambda: multiprocessing.RawArray("i", [1, 2, 3]),
    "array": lambda: array("f", [1, 2, 3]),
    "unaligned": lambda: unaligned([1, 2, 3]),
    "unaligned backwards": lambda: unaligned([3, 2, 1])[::-1],
    "unaligned torch": lambda: torch.frombuffer(
        bytearray(b"x" + array("f", [1, 2, 3]).tobytes()), dtype=torch.float, offset=1
    ),
    "packed field": lambda: np.array([(0, 1), (0, 2), (0, 3)], "u1, f4")["f1"],
    "big-endian": lambda: np.array([1, 2, 3], ">f4"),
    "negated": lambda: torch.tensor([-1j, -2j, -3j]).conj().imag,
    "conjugated": lambda: torch.tensor([1 + 0j, 2, 3]).conj(),
}


@pytest.mark.parametrize("kind", BUFFERS)
def test_buffers_of_every_kind(kind):
    flatten = rl.compile("def f(x): return x.flatten() * 1").f
    assert flatten(BUFFERS[kind]()).tolist() == [1, 2, 3]


@pytest.mark.parametrize("empty", [array("d"), bytearray(), (ctypes.c_float * 0)(), np.ones(0)])
def test_empty_buffers(empty):
    assert rl.from_dlpack(empty).shape == (0,)


def test_writes_reach_a_shared_buffer_and_a_lazy_view():
    double = rl.compile("def f(x): x.mul_(2)").f
    shared, numbers = multiprocessing.RawArray("f", [1, 2]), torch.tensor([1 + 2j])
    double(shared), double(numbers.conj().imag)
    assert (list(shared), numbers.tolist()) == ([2, 4], [1 + 4j])


def test_a_conjugate_result_reads_as_its_values():
    result = rl.compile("def f(z): return z.mH").f(np.array([[1 + 2j, 3j]]))
    assert result.tolist() == result.numpy().tolist() == [[1 - 2j], [-3j]]


def test_every_listed_operator_can_be_called():
    names: List[str] = []
    for section in (ROOT / "docs" / "operators.md").read_text().split("\n## ")[1:]:
        space = section.split()[0]
        for name, in_place in re.findall(r"`(\w+)(\[_\])?`", section):
            names += [f"{space}::{name}"] + [f"{space}::{name}_"] * bool(in_place)
    assert len(names) > 1000
    for name in names:
        with pytest.raises(rl.Error, match="no overload"):
            rl.call_operator(name, no_such_argument=1)
    x = np.arange(4.0)
    assert rl.call_operator("aten::fft_fftshift", x, dim=[0]).tolist() == [2, 3, 0, 1]
    assert rl.call_operator("aten::trapezoid", x, dx=2).item() == 9
    assert rl.call_operator("aten::sub", 1, x).tolist() == [1, 0, -1, -2]
    assert rl.call_operator("prims::sign", x).tolist() == [0, 1, 1, 1]


def test_idle_threads_keep_little(alone):
    program = """
        import random
        from concurrent.futures import ThreadPoolExecutor
        rl.set_memory_limit(64 << 20)
        f = rl.compile("import torch\\ndef f(n: int): return torch.ones(n).cumsum(0)[-1].item()").f
        before, pools = resident(), [ThreadPoolExecutor(1) for _ in range(16)]
        random.seed(0)
        for _ in range(300):
            random.choice(pools).submit(f, int(2 ** random.uniform(14, 22))).result()
        print(resident() - before)"""
    assert alone(program) < 160


LEAKS = """
from typing import Any, Dict, List
import torch

class Node:
    def __init__(self, x: torch.Tensor):
        self.x = x
        self.links: List[Any] = []

def knot(n: int):
    first, second = Node(torch.ones(n)), Node(torch.ones(n))
    table: Dict[str, Any] = {"pair": (first, 1)}
    first.links.append(second)
    second.links.append(table)
    return first

def objects(n: int):
    return knot(n).x.numel()

def loop(n: int):
    for _ in range(20):
        knot(n // 10)

def gradient(n: int):
    x = torch.ones(n).requires_grad_()
    y = x * x
    y.retain_grad()
    (y * y).sum().backward(create_graph=True)
    return x.grad.numel()
"""


@pytest.mark.parametrize("function", ["objects", "knot", "loop", "gradient"])
def test_cycles_are_freed(alone, function):
    program = f"""
        functions = rl.compile({LEAKS!r})
        kept = functions.knot(3)
        before = resident()
        for _ in range(1000):
            functions.{function}(100_000)
        assert kept.links[0].links[0]["pair"][0].x.tolist() == [1, 1, 1]
        print(resident() - before)"""
    assert alone(program) < 30


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(256, 256)
        self.started, self.finished = 0, 0

    def forward(self, x: Tensor):
        self.started += 1
        x = self.layer(self.layer(x))
        self.finished += 1
        return self.started - self.finished

    @torch.jit.export
    def spin(self):
        total = 1
        while total != 0:
            total = total % 7 + 1
        return total


@pytest.mark.parametrize("busy, forks", [("model(x)", 20), ("model.spin()", 1)])
def test_a_child_forked_during_a_call_finds_the_model_whole(alone, busy, forks):
    program = f"""
        x, failures = np.ones((256, 256), "f"), 0
        def work():
            while True:
                {busy}
        threading.Thread(target=work, daemon=True).start()
        for _ in range({forks}):
            time.sleep(0.02)
            if (child := os.fork()) == 0:
                signal.alarm(20)
                os._exit(model.eval().clone()(x) + model(x))
            failures += os.waitpid(child, 0)[1] != 0
        print(failures, flush=True)
        os._exit(0)"""
    assert alone(program, Counter()) == 0


def test_the_environment_sets_the_threads(alone):
    program = "print(rl.thread_count())"
    assert alone(program, OMP_NUM_THREADS="1") == alone(program, OMP_NUM_THREADS="1,4") == 1
    assert alone(program, OMP_NUM_THREADS="2", MKL_NUM_THREADS="1") == 1
    assert alone(program, OMP_NUM_THREADS="none") == alone(program)


def test_a_pinned_first_caller_leaves_the_other_cores(alone):
    program = """
        def first():
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
            model(np.ones((512, 512), "f"))
        thread = threading.Thread(target=first)
        thread.start(), thread.join(), time.sleep(0.1)
        masks = [os.sched_getaffinity(int(task)) for task in os.listdir("/proc/self/task")]
        assert all(mask == os.sched_getaffinity(0) for mask in masks)
        print(rl.thread_count())"""
    assert alone(program, nn.Linear(512, 512)) == alone("print(rl.thread_count())")


def test_an_array_outlives_the_conjugated_result_that_it_shares():
    conjugate = rl.compile("def forward(z): return (z * 2).conj()")
    z = torch.randn(8, dtype=torch.complex64)
    shared = [torch.from_dlpack(conjugate(z)), torch.from_numpy(conjugate(z).numpy())]
    conjugate(z * 0)
    assert all(torch.equal(each, (z * 2).conj()) for each in shared)
