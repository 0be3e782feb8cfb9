"""The context managers of the `torch` module."""

from typing import Any, Optional

from torch.ops import aten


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
    """The compiler reads these attributes, and casts the operators in the block."""

    def __init__(
        self,
        device_type: str,
        dtype: Optional[int] = None,
        enabled: bool = True,
        cache_enabled: Optional[bool] = None,
    ) -> None:
        self.device = device_type
        self.fast_dtype = aten.get_autocast_dtype(device_type) if dtype is None else dtype
        self._enabled = enabled

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        pass
