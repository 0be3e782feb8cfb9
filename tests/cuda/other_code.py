"""The CUDA code of a host, through the driver: streams, memory, and both sides of DLPack."""

import ctypes as c
from pathlib import Path

import numpy as np
import rushlight as rl

driver = c.CDLL("libcuda.so.1")
Pointer = c.c_void_p
BLOCKING, NON_BLOCKING = 0, 1
LENGTH = 4
BYTES = c.c_size_t(4 * LENGTH)


def call(name, *arguments):
    status = getattr(driver, name)(*arguments)
    assert status == 0, f"{name} gave {status}"


def made_by(name, *arguments):
    result = Pointer()
    call(name, c.byref(result), *arguments)
    return result.value


def enter_gpu():
    call("cuInit", 0)
    device = c.c_int()
    call("cuDeviceGet", c.byref(device), 0)
    call("cuCtxPushCurrent_v2", Pointer(made_by("cuDevicePrimaryCtxRetain", device)))


def new_stream(flags=NON_BLOCKING):
    return made_by("cuStreamCreate", flags)


def used_bytes():
    free, total = c.c_size_t(), c.c_size_t()
    call("cuMemGetInfo_v2", c.byref(free), c.byref(total))
    return total.value - free.value


def pinned():
    return np.ctypeslib.as_array(
        (c.c_float * LENGTH).from_address(made_by("cuMemHostAlloc", BYTES, 0))
    )


def start_fill(address, value, stream):
    source = pinned()
    source[:] = value
    call(
        "cuMemcpyHtoDAsync_v2",
        Pointer(address),
        Pointer(source.ctypes.data),
        BYTES,
        Pointer(stream),
    )


def start_read(address, stream):
    result = pinned()
    call(
        "cuMemcpyDtoHAsync_v2",
        Pointer(result.ctypes.data),
        Pointer(address),
        BYTES,
        Pointer(stream),
    )
    return result


def finish(stream):
    call("cuStreamSynchronize", Pointer(stream))


def fields_of(capsule):
    """The words of a DLTensor: its address, its device, and so on."""
    unwrap = c.pythonapi.PyCapsule_GetPointer
    unwrap.restype, unwrap.argtypes = Pointer, [c.py_object, c.c_char_p]
    return (c.c_uint64 * 2).from_address(unwrap(capsule, b"dltensor"))


class Array:
    """A producer that works on `stream`, and orders the consumer's after it only if it is told."""

    def __init__(self, stream=0, on_release=None):
        self.address, self.stream = made_by("cuMemAlloc_v2", BYTES), stream
        self.on_release, self.told = on_release, []

    def fill(self, value):
        start_fill(self.address, value, self.stream)
        return self

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream=-1):
        self.told.append(stream)
        if stream != -1:
            event = Pointer(made_by("cuEventCreate", 0))
            call("cuEventRecord", event, Pointer(self.stream))
            call("cuStreamWaitEvent", Pointer(stream), event, 0)
        carrier = np.zeros(LENGTH, np.float32).view(Carrier)
        carrier.on_release = self.on_release
        capsule = carrier.__dlpack__()
        fields_of(capsule)[:] = self.address, 2
        return capsule


class Carrier(np.ndarray):
    on_release = None

    def __del__(self):
        if self.on_release:
            self.on_release()


def events():
    """What the emulated GPUs have been asked to do since this was last called."""
    log = Path("events")
    lines = log.read_text().split() if log.exists() else []
    log.unlink(missing_ok=True)
    return lines


def on_gpu(value):
    return rl.tensor(np.full(LENGTH, value, np.float32)).cuda()
