"""Labels for PyTorch's profiler, which have no effect here."""

from typing import Any, Optional


class record_function:
    def __init__(self, name: str, args: Optional[str] = None) -> None:
        self.name = name

    def __enter__(self) -> "record_function":
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        pass
