"""The context managers of the `torch` module."""

from typing import Any, Optional

from torch.ops import aten
from torch.ops.cuda import is_available as _has_cuda


class no_grad:
    def __init__(self) -> None:
        self.outer = True

    def __enter__(self) -> None:
        self.outer = aten.is_grad_enabled()
        aten.set_grad_enabled(False)

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        aten.set_grad_enabled(self.outer)


class enable_grad:
    def __init__(self) -> None:
        self.outer = True

    def __enter__(self) -> None:
        self.outer = aten.is_grad_enabled()
        aten.set_grad_enabled(True)

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        aten.set_grad_enabled(self.outer)


class set_grad_enabled:
    """Takes effect at once, so that it also serves as a function."""

    def __init__(self, mode: bool) -> None:
        self.outer = aten.is_grad_enabled()
        self.mode = mode
        aten.set_grad_enabled(mode)

    def __enter__(self) -> None:
        aten.set_grad_enabled(self.mode)

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        aten.set_grad_enabled(self.outer)


class autocast:
    """Nothing is ever narrowed silently, so it must be off, or for a device that is absent."""

    def __init__(
        self,
        device_type: str,
        dtype: Optional[int] = None,
        enabled: bool = True,
        cache_enabled: Optional[bool] = None,
    ) -> None:
        if enabled and (device_type == "cpu" or _has_cuda()):
            raise NotImplementedError("autocast is not supported; convert tensors with `to`")

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        pass
