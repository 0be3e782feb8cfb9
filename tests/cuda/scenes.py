"""Hosts that share a GPU with rushlight. test_streams.py runs each in a process of its own."""

import ctypes as c
import gc
import sys
import threading
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import numpy as np
import rushlight as rl
from other_code import (
    BLOCKING,
    Array,
    Pointer,
    call,
    enter_gpu,
    events,
    fields_of,
    finish,
    new_stream,
    on_gpu,
    start_fill,
    start_read,
    used_bytes,
)

DOUBLE = "def forward(x):\n    return x * 2"
LAYERS = """
def forward(x, w):
    for _ in range(2):
        x = (x @ w).softmax(1).cumsum(1).softmax(0)
    return x
"""


@contextmanager
def raises(kind, words):
    try:
        yield
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__}")


def in_a_thread(work):
    results = []
    thread = threading.Thread(target=lambda: results.append(work()))
    thread.start()
    thread.join()
    return results[0]


def a_buffer_is_refilled():
    double, own = rl.compile(DOUBLE), new_stream()
    for stream in (0, 2, new_stream(BLOCKING), own):
        with rl.cuda.stream(own) if stream == own else nullcontext():
            array = Array(stream).fill(0)
            x = rl.from_dlpack(array)
            for value in range(1, 6):
                array.fill(value)
                assert double(x).tolist() == [2 * value] * 4
            array.fill(9)
            assert x.to("cuda:1").tolist() == [9] * 4
    assert "device" not in events()


def a_producer_is_told_the_stream():
    double, array, own = rl.compile(DOUBLE), Array(new_stream()), new_stream()
    assert double(array.fill(1)).tolist() == [2] * 4
    with rl.cuda.stream(SimpleNamespace(cuda_stream=own, device_index=0)):
        assert rl.cuda.current_stream() == own and in_a_thread(rl.cuda.current_stream) == 0
        x = rl.from_dlpack(array.fill(2))
    assert in_a_thread(lambda: double(x).tolist()) == [4] * 4
    assert array.told == [1, own] and rl.cuda.current_stream() == 0


def a_consumer_outlasts_a_result():
    double, x = rl.compile(DOUBLE), on_gpu(1)
    for kind in ("default", "named", "other", "destroyed"):
        stream = 1 if kind == "default" else new_stream()
        with rl.cuda.stream(stream) if kind == "named" else nullcontext():
            capsule = double(x).__dlpack__(stream=stream)
            address = fields_of(capsule)[0]
            seen = start_read(address, stream)
            if kind == "destroyed":
                call("cuStreamDestroy_v2", Pointer(stream))
            events()
            del capsule
        later = [on_gpu(7) for _ in range(4)]
        assert address in [each.data_ptr() for each in later]
        assert ("device" in events()) == (kind in ("other", "destroyed"))
        rl.cuda.synchronize()
        assert seen.tolist() == [2] * 4
        del later


def a_consumer_waits_for_the_hosts_stream():
    x, consumer = on_gpu(1), new_stream()
    start_fill(x.data_ptr(), 5, 0)
    seen = start_read(fields_of(capsule := x.__dlpack__(stream=consumer))[0], consumer)
    finish(consumer)
    assert seen.tolist() == [5] * 4 and capsule
    for stream, kind in [(0, BufferError), (-2, BufferError), ("1", TypeError)]:
        with raises(kind, "the stream must be"):
            x.__dlpack__(stream=stream)
    with raises(BufferError, "None for the CPU"):
        x.cpu().__dlpack__(stream=1)


def a_model_drops_the_hosts_memory():
    other = new_stream()

    def reuse():
        start_fill(array.address, 0, other)
        finish(other)

    for optimize in (False, True):
        model, array = rl.load("holder.pt", device="cuda", optimize=optimize), Array(0, reuse)
        model.keep(array.fill(3))
        finish(0)
        assert model().tolist() == [6] * 4


def an_operator_leaves_its_kernel_running():
    def fill(x):
        start_fill(x.data_ptr(), 4, rl.cuda.current_stream())

    rl.register_operator("host::fill(Tensor(a!) x) -> ()", fill)
    source = "def forward(x):\n    y = x * 2\n    torch.ops.host.fill(y)\n    return y * 2"
    with rl.cuda.stream(new_stream()):
        assert rl.compile("import torch\n" + source)(on_gpu(1)).tolist() == [8] * 4


def operands():
    random = np.random.default_rng(0)
    return [rl.tensor(random.normal(size=(110, 110)).astype(np.float32)) for _ in range(2)]


def warm_calls_capture_nothing():
    layers, given = rl.compile(LAYERS), operands()
    expected, given = layers(*given).numpy(), [each.cuda() for each in given]
    for _ in range(7):
        assert "capture" not in events()
        np.testing.assert_allclose(layers(*given).cpu().numpy(), expected, rtol=1e-4)
    last = events()
    assert "replay" in last and "cublas" in last and "launch" not in last


def the_host_captures():
    double, x, stream, graph = rl.compile(DOUBLE), on_gpu(1), new_stream(), Pointer()
    call("cuStreamBeginCapture_v2", Pointer(stream), 0)
    assert in_a_thread(lambda: double(x).tolist()) == [2] * 4
    with rl.cuda.stream(stream), raises(rl.Error, "is capturing its stream"):
        double(x)
    call("cuStreamEndCapture", Pointer(stream), c.byref(graph))
    stream = new_stream(BLOCKING)
    call("cuStreamBeginCapture_v2", Pointer(stream), 0)
    with raises(rl.Error, "captures a blocking stream"):
        double(x)
    call("cuStreamEndCapture", Pointer(stream), c.byref(graph))
    with rl.cuda.stream(stream, "cuda:1"), raises(rl.Error, "must be on this GPU"):
        x.to("cuda:1")
    assert double(x.to("cuda:1")).tolist() == [2] * 4


def memory_goes_back():
    x = on_gpu(1)
    before = used_bytes()
    model = rl.load("large.pt", device="cuda")
    for _ in range(5):
        model(x)
    loaded, clone = used_bytes(), model.clone()
    del model
    gc.collect()
    assert used_bytes() == loaded > before + 2**20
    del clone
    gc.collect()
    assert used_bytes() == before
    rl.tensor(np.zeros(2**20, np.float32)).cuda()
    rl.compile(DOUBLE)(np.ones(2))
    gc.collect()
    assert used_bytes() > before
    rl.cuda.empty_cache()
    assert used_bytes() == before and x.tolist() == [1] * 4


if __name__ == "__main__":
    enter_gpu()
    globals()[sys.argv[1]]()
