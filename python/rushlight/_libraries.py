import os

from rushlight import _native


def load_library(path: str | os.PathLike[str]) -> None:
    """Adds the operators of a shared library that was built against rushlight's libtorch folder."""
    _native.load_library(os.fspath(path))
