"""Runs TorchScript archives and source, and torch.export programs, without PyTorch.

model = rushlight.load("policy.pt")
action = model(numpy.zeros((1, 48), numpy.float32)).numpy()
"""

import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rushlight import _native, _tensor, cuda
from rushlight._libraries import load_library
from rushlight._module import Module, compile, load
from rushlight._native import (
    Device,
    DType,
    Error,
    LimitError,
    Method,
    Object,
    Tensor,
    call_operator,
    cuda_device_count,
    from_dlpack,
    register_operator,
    set_memory_limit,
    set_thread_count,
    thread_count,
)
from rushlight._tensor import sparse_coo_tensor, tensor
from rushlight._values import PackedSequence

__version__ = _native.version()
_tensor.complete_class()
from_numpy = from_dlpack

__all__ = [
    "DType",
    "Device",
    "Error",
    "LimitError",
    "Method",
    "Module",
    "Object",
    "PackedSequence",
    "Tensor",
    "call_operator",
    "compile",
    "cuda",
    "cuda_device_count",
    "from_dlpack",
    "from_numpy",
    "gradients",
    "load",
    "load_library",
    "no_grad",
    "register_operator",
    "set_memory_limit",
    "set_thread_count",
    "sparse_coo_tensor",
    "tensor",
    "thread_count",
    "time_limit",
]


@functools.cache
def __getattr__(name: str) -> Any:
    """The dtypes, and PyTorch's operators as functions: `rushlight.cat([x, y], dim=1)`."""
    if name in _tensor.METHODS_AS_FUNCTIONS:
        return _tensor.as_function(name)
    found = DType.__members__.get(name)
    if found is None and not name.startswith("__"):
        found = _native.operator_function(f"aten::{name}")
    if found is None:
        raise AttributeError(f"module 'rushlight' has no attribute or operator {name!r}")
    return found


def gradients(
    outputs: Tensor | Sequence[Tensor],
    inputs: Tensor | Sequence[Tensor],
    output_gradients: Any = (),
    *,
    retain_graph: bool = False,
    create_graph: bool = False,
) -> list[Tensor]:
    """The gradient of the outputs for each input. Without `output_gradients`, they are summed."""

    def listed(tensors: Any) -> list[Any]:
        return list(tensors) if isinstance(tensors, Sequence) else [tensors]

    return _native.gradients(
        listed(outputs), listed(inputs), listed(output_gradients), retain_graph, create_graph
    )


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Each call that this thread makes in the block raises LimitError after so long."""
    outer = _native.exchange_time_limit(seconds)
    try:
        yield
    finally:
        _native.exchange_time_limit(outer)


@contextmanager
def no_grad() -> Iterator[None]:
    """The calls that this thread makes in the block keep no history for gradients."""
    outer = _native.exchange_no_grad(True)
    try:
        yield
    finally:
        _native.exchange_no_grad(outer)
