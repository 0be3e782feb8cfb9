from pathlib import Path

import pytest
import torch
from embedding_support import Speech
from harness import Rushlight


def pytest_configure(config: pytest.Config) -> None:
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
