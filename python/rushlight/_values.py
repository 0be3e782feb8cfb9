"""The Python types of results, which the native module asks for."""

from __future__ import annotations

import collections
import enum
import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

from rushlight import _native
from rushlight._native import Tensor


class Layout(enum.IntEnum):
    """TorchScript's numbers for the layouts, which also equal PyTorch's objects."""

    strided = 0
    sparse_coo = 1
    sparse_csr = 2
    sparse_csc = 4

    def __eq__(self, other: object) -> bool:
        return int(self) == other if isinstance(other, int) else str(other) == f"torch.{self.name}"

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return int(self)


class PackedSequence(NamedTuple):
    """A batch of sequences of different lengths, as `torch.nn.utils.rnn.PackedSequence`."""

    data: Tensor
    # Always on the CPU.
    batch_sizes: Tensor
    sorted_indices: Tensor | None = None
    unsorted_indices: Tensor | None = None

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        """As `Tensor.to`. The indices follow the data to its device."""
        data = _native.from_dlpack(self.data)
        return self._holding(data, data.to(*args, **kwargs), kwargs.get("copy", False))

    def cpu(self) -> PackedSequence:
        return self.to("cpu")

    def cuda(self, device: Any = None, non_blocking: bool = False) -> PackedSequence:
        data = _native.from_dlpack(self.data)
        return self._holding(data, data.cuda(device, non_blocking), False)

    @property
    def is_cuda(self) -> bool:
        return _native.from_dlpack(self.data).is_cuda

    def _holding(self, old: Tensor, new: Tensor, copy: bool) -> PackedSequence:
        def follow(indices: Tensor | None) -> Tensor | None:
            if indices is None:
                return None
            return _native.from_dlpack(indices).to(new.device, copy=copy)

        if new is old:
            return self
        order, restore = follow(self.sorted_indices), follow(self.unsorted_indices)
        return PackedSequence(new, self.batch_sizes, order, restore)


@functools.lru_cache(maxsize=256)
def tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    short = name.rpartition(".")[2]
    if short == "PackedSequence" and fields == PackedSequence._fields:
        return PackedSequence

    def reduce(self: tuple[Any, ...]) -> tuple[Any, ...]:
        """No module has the class, so a pickle names the way to make it."""
        return named_tuple, (name, fields, tuple(self))

    base = collections.namedtuple(short, fields, rename=True)  # type: ignore[misc]
    return type(short, (base,), {"__slots__": (), "__reduce__": reduce})


def named_tuple(name: str, fields: tuple[str, ...], items: Iterable[Any]) -> Any:
    return tuple_class(name, fields)(*items)


def rebuild_tensor(dtype: str, shape: tuple[int, ...], device: str, data: bytes) -> Tensor:
    return _native.tensor_from_bytes(dtype, shape, device, data)


def rebuild_saved(saved: bytes, device: str, requires_grad: bool) -> Tensor:
    return _native.load_saved(saved).to(device).requires_grad_(requires_grad)


def layout_named(layout: Any) -> int:
    found = Layout.__members__.get(str(layout).removeprefix("torch."))
    if found is None:
        raise _native.Error(f"the layout {layout} is not supported")
    return found


def sparse_from_pytorch(given: Any) -> Tensor | None:
    """On the same memory. None unless it is a sparse tensor that needs no gradient."""
    layout = getattr(given, "layout", None)
    if not str(layout).startswith("torch.sparse") or given.requires_grad:
        return None
    code = layout_named(layout)
    if code == Layout.sparse_coo:
        parts = given._indices(), given._values(), given.shape
        return _native.call_operator(
            "aten::sparse_coo_tensor", *parts, is_coalesced=given.is_coalesced()
        )
    if code == Layout.sparse_csr:
        indices = given.crow_indices(), given.col_indices()
    else:
        indices = given.ccol_indices(), given.row_indices()
    return _native.call_operator(
        "aten::sparse_compressed_tensor", *indices, given.values(), given.shape, layout=code
    )


def exportable_array(buffer: Any) -> Any:
    """The buffer as a NumPy array that DLPack can describe: on the same memory, or else a copy."""
    import numpy  # Only here, so that importing rushlight does not take NumPy's time.

    array = numpy.asarray(buffer if isinstance(buffer, numpy.ndarray) else memoryview(buffer))
    if array.dtype.kind not in "biufc" or array.dtype.char in "gG":
        raise TypeError(f"arrays of {array.dtype} are not supported")
    if array.dtype.isnative and not any(step % (array.itemsize or 1) for step in array.strides):
        return array
    return array.astype(array.dtype.newbyteorder("="), order="C")
