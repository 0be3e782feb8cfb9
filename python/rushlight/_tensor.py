"""The members of a tensor whose arguments or results in PyTorch are no operator's."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rushlight import _native
from rushlight._native import DType, Tensor, call_operator, from_dlpack
from rushlight._values import Layout

_TYPE_NAMES = {
    DType.bool: "Bool",
    DType.uint8: "Byte",
    DType.int8: "Char",
    DType.int16: "Short",
    DType.int32: "Int",
    DType.int64: "Long",
    DType.uint16: "UInt16",
    DType.uint32: "UInt32",
    DType.uint64: "UInt64",
    DType.float16: "Half",
    DType.bfloat16: "BFloat16",
    DType.float32: "Float",
    DType.float64: "Double",
    DType.complex64: "ComplexFloat",
    DType.complex128: "ComplexDouble",
}


# Their functions take what the methods do, which is not what the operators do.
METHODS_AS_FUNCTIONS = frozenset({"nonzero", "norm", "stft", "unique", "unique_consecutive"})


def numbers_in(data: Any, dtype: Any) -> Any:
    """As a NumPy array. Left to itself, that would round large integers on their way to `dtype`."""
    import numpy  # Only here, so that importing rushlight does not take NumPy's time.

    name = "" if dtype is None else _native.dtype_of(dtype).name
    return numpy.asarray(data, name if name.startswith(("int", "uint")) else None)


def tensor(
    data: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
) -> Tensor:
    """A copy of an array, or of numbers in nested lists, where Python's floats become float32."""
    if hasattr(data, "__dlpack__"):
        source = from_dlpack(data.detach() if hasattr(data, "detach") else data)
    else:
        source = from_dlpack(numbers_in(data, dtype))
        first = data
        while isinstance(first, list | tuple) and first:
            first = first[0]
        if dtype is None and not hasattr(first, "dtype"):
            narrower = {DType.float64: DType.float32, DType.complex128: DType.complex64}
            dtype = narrower.get(source.dtype)
    return source.to(device=device, dtype=dtype, copy=True).requires_grad_(requires_grad)


def sparse_coo_tensor(
    indices: Any,
    values: Any,
    size: Sequence[int] | None = None,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
    is_coalesced: bool | None = None,
) -> Tensor:
    """Unlike the operator, it takes lists and converts the values."""

    def converted(data: Any, wanted: Any) -> Tensor:
        if hasattr(data, "__dlpack__"):
            return from_dlpack(data).to(device=device, dtype=wanted)
        return tensor(data, dtype=wanted, device=device)

    parts = [converted(indices, DType.int64), converted(values, dtype)]
    sizes = [] if size is None else [size]
    made = call_operator("aten::sparse_coo_tensor", *parts, *sizes, is_coalesced=is_coalesced)
    return made.requires_grad_() if requires_grad else made


def as_function(name: str) -> Callable[..., Any]:
    method = getattr(Tensor, name)
    return lambda input, *args, **kwargs: method(from_dlpack(input), *args, **kwargs)


def _wanted(results: tuple[Tensor, Tensor, Tensor], inverse: bool, counts: bool) -> Any:
    kept = tuple(each for each, is_wanted in zip(results, (True, inverse, counts)) if is_wanted)
    return kept if len(kept) > 1 else kept[0]


def _with_tensors(convert: Callable[[Tensor], Any], value: Any) -> Any:
    if isinstance(value, list | tuple):
        items = [_with_tensors(convert, each) for each in value]
        return items if isinstance(value, list) else tuple(items)
    if type(value) is dict:
        return {key: _with_tensors(convert, each) for key, each in value.items()}
    return convert(value) if isinstance(value, Tensor) else value


def _for_pytorch(ours: Tensor) -> Any:
    if ours.requires_grad:
        raise _native.Error("no gradient flows back from PyTorch: pass it tensor.detach()")
    return sys.modules["torch"].from_dlpack(ours)


class _Members:
    """Each of these is copied into Tensor."""

    @property
    def itemsize(self: Any) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self: Any) -> int:
        return self.numel() * self.dtype.itemsize

    @property
    def data(self: Any) -> Tensor:
        return self.detach()

    @data.setter
    def data(self: Any, values: Any) -> None:
        source = from_dlpack(values)
        if (source.shape, source.dtype, source.device) != (self.shape, self.dtype, self.device):
            raise _native.Error(
                "data takes only values of the tensor's own shape, dtype and device. To change "
                "those, set the module's attribute"
            )
        outer = _native.exchange_no_grad(True)
        try:
            self.set_(source.detach())
        finally:
            _native.exchange_no_grad(outer)

    @property
    def layout(self: Any) -> Layout:
        return Layout(call_operator("prim::layout", self))

    def nelement(self: Any) -> int:
        return self.numel()

    def ndimension(self: Any) -> int:
        return self.ndim

    def type(self: Any, dtype: Any = None, non_blocking: bool = False) -> Any:
        if dtype is None:
            name = _TYPE_NAMES.get(self.dtype, self.dtype.name.capitalize())
            return f"torch.{'cuda.' * self.is_cuda}{'sparse.' * self.is_sparse}{name}Tensor"
        spelled = str(dtype)
        for each, name in _TYPE_NAMES.items():
            if f".{name}Tensor" in spelled:
                return self.to("cuda" if ".cuda." in spelled else "cpu", each)
        return self.to(dtype=dtype)

    def new_tensor(
        self: Any, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool = False
    ) -> Tensor:
        dtype = self.dtype if dtype is None else dtype
        device = self.device if device is None else device
        return tensor(data, dtype=dtype, device=device, requires_grad=requires_grad)

    def nonzero(self: Any, *, as_tuple: bool = False) -> Any:
        if as_tuple:
            return tuple(call_operator("aten::where", self))
        return call_operator("aten::nonzero", self)

    def norm(
        self: Any, p: Any = "fro", dim: Any = None, keepdim: bool = False, dtype: Any = None
    ) -> Tensor:
        source = self if dtype is None else self.to(dtype=dtype)
        if p == "nuc":
            dims = (0, 1) if dim is None else dim
            return call_operator("aten::linalg_matrix_norm", source, p, dims, keepdim)
        order = 2 if p is None or p == "fro" else p
        return call_operator("aten::linalg_vector_norm", source, order, dim, keepdim)

    def stft(
        self: Any,
        n_fft: int,
        hop_length: int | None = None,
        win_length: int | None = None,
        window: Any = None,
        center: bool = True,
        pad_mode: str = "reflect",
        normalized: bool = False,
        onesided: bool | None = None,
        return_complex: bool | None = None,
    ) -> Tensor:
        frames = n_fft, hop_length, win_length, window, center, pad_mode
        return call_operator("aten::stft", self, *frames, normalized, onesided, return_complex)

    def unique(
        self: Any,
        sorted: bool = True,
        return_inverse: bool = False,
        return_counts: bool = False,
        dim: int | None = None,
    ) -> Any:
        wanted = return_inverse, return_counts
        if dim is None:
            return _wanted(call_operator("aten::_unique2", self, sorted, *wanted), *wanted)
        return _wanted(call_operator("aten::unique_dim", self, dim, sorted, *wanted), *wanted)

    def unique_consecutive(
        self: Any, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
    ) -> Any:
        wanted = return_inverse, return_counts
        return _wanted(call_operator("aten::unique_consecutive", self, *wanted, dim), *wanted)

    def __copy__(self: Any) -> Tensor:
        return self.detach().requires_grad_(self.requires_grad)

    def __deepcopy__(self: Any, memo: Any) -> Tensor:
        copier = memo.setdefault(_native.DeepCopier, _native.DeepCopier())
        copied = self.detach().clone() if self.is_meta else copier.copy(self)
        copied.requires_grad_(self.requires_grad)
        if self.is_leaf and self.grad is not None:
            copied.grad = copier.copy(self.grad)
        return copied

    def __reversed__(self: Any) -> Tensor:
        return self.flip(0) if self.ndim > 0 else self

    def __contains__(self: Any, element: Any) -> bool:
        same = self.__eq__(element)
        return same is not NotImplemented and bool(same.any())

    def __complex__(self: Any) -> complex:
        return complex(self.item())

    def __format__(self: Any, specification: str) -> str:
        if self.ndim == 0 and self.device.type != "meta":
            return format(self.item(), specification)
        if specification:
            raise TypeError("only a tensor without dimensions takes a format: use item() first")
        return str(self)

    def __dir__(self: Any) -> Iterable[str]:
        names = {name.rpartition(":")[2] for name in _native.operator_names()}
        return {*dir(Tensor), *filter(_native.is_tensor_member, names)}

    def __array_function__(
        self: Any, function: Callable[..., Any], types: Any, args: Any, kwargs: dict[str, Any]
    ) -> Any:
        """Otherwise `numpy.max(x, 1)` would call `x.max(1)`, which means something else."""
        args, kwargs = _with_tensors(Tensor.numpy, (args, kwargs))
        return getattr(function, "_implementation", function)(*args, **kwargs)

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        """PyTorch's own functions get its own tensors, on the same memory."""
        args, kwargs = _with_tensors(_for_pytorch, (tuple(args), dict(kwargs or {})))
        return function(*args, **kwargs)


def complete_class() -> None:
    for name, member in vars(_Members).items():
        if isinstance(member, property | classmethod) or callable(member):
            setattr(Tensor, name, member)
