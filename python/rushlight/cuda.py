"""For a program that has other CUDA code: streams, and the GPUs' memory."""

import operator
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rushlight import _native

__all__ = ["current_stream", "empty_cache", "stream", "synchronize"]

for _folder in sys.path:
    if isinstance(_folder, str) and _folder.isprintable():
        _native.add_cuda_package_folder(_folder)


def _index_of(device: Any) -> int:
    if device is None:
        return 0
    found = _native.Device(device)
    if found.type != "cuda":
        raise ValueError(f"{found} is not a CUDA device")
    return found.index or 0


def _handle_of(given: Any) -> int:
    if hasattr(given, "__cuda_stream__"):
        given = given.__cuda_stream__()[1]
    handle = operator.index(getattr(given, "cuda_stream", getattr(given, "ptr", given)))
    if handle < 0:
        raise ValueError(f"{handle} is not the handle of a stream")
    return handle


@contextmanager
def stream(stream: Any, device: Any = None) -> Iterator[None]:
    """This thread's calls in the block come after the work that a stream has been given.

    It is PyTorch's, CuPy's, one with `__cuda_stream__`, or a handle. Without `device`, it is on the
    GPU that it names itself, or else on the first.
    """
    if device is None:
        own = getattr(stream, "device_index", getattr(stream, "device_id", -1))
        device = own if own >= 0 else None
    gpu = _index_of(device)
    outer = _native.exchange_cuda_stream(_handle_of(stream), gpu)
    try:
        yield
    finally:
        _native.exchange_cuda_stream(outer, gpu)


def current_stream(device: Any = None) -> int:
    """The handle of this thread's stream, which is 0 for the default one."""
    return _native.cuda_stream(_index_of(device))


def synchronize(device: Any = None) -> None:
    """Waits for all the work that the process has begun on a GPU."""
    _native.cuda_synchronize(_index_of(device))


def empty_cache() -> None:
    """Gives the GPUs' memory that no tensor or model holds back to the driver."""
    _native.cuda_empty_cache()
