from pathlib import Path

import pytest
import torch
from embedding_support import Speech
from harness import Rushlight


def keep_builtins_alive() -> None:
    """PyTorch knows a builtin by its address, and frees one whose operator gains an overload.

    Whatever is allocated there next, such as a module's list, would be scripted as that builtin.
    """
    register, kept = torch.jit._builtins._register_builtin, []

    def keep_and_register(function, name) -> None:
        kept.append(function)
        register(function, name)

    torch.jit._builtins._register_builtin = keep_and_register


def pytest_configure(config: pytest.Config) -> None:
    keep_builtins_alive()
    torch.set_num_threads(1)
    config.addinivalue_line("filterwarnings", "ignore:.*torch.jit.*deprecated")
    config.addinivalue_line("filterwarnings", "ignore::torch.jit.TracerWarning")
    config.addinivalue_line("filterwarnings", "ignore:.*(LeafSpec|buffer is not writable)")


@pytest.fixture(autouse=True)
def seed() -> None:
    torch.manual_seed(0)


@pytest.fixture
def rushlight(tmp_path: Path) -> Rushlight:
    """The command, working in a folder of the test's own."""
    return Rushlight(tmp_path)


@pytest.fixture(scope="session")
def speech(tmp_path_factory: pytest.TempPathFactory) -> Speech:
    return Speech(tmp_path_factory.mktemp("speech"))
