import os
from pathlib import Path

import pytest
from harness import ROOT, Rushlight

STAND_IN = ROOT / "build" / "cuda-stand-in"


@pytest.fixture
def stand_in(rushlight: Rushlight) -> Rushlight:
    """The command, on the emulated GPUs."""
    rushlight.env = {
        "LD_LIBRARY_PATH": str(STAND_IN),
        "XDG_CACHE_HOME": str(ROOT / "build" / "cuda-cache" / "command"),
        "CUDA_STAND_IN_LOG": str(rushlight.folder / "events"),
    }
    return rushlight


@pytest.fixture
def events(stand_in: Rushlight):
    """Gives what the emulated GPUs have been asked to do since it was last called."""

    def take() -> list[str]:
        log = Path(stand_in.env["CUDA_STAND_IN_LOG"])
        lines = log.read_text().split() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines

    return take


@pytest.fixture
def gpu(request: pytest.FixtureRequest, rushlight: Rushlight) -> Rushlight:
    """The command, on the machine's own GPU under `make gpu-check`, and else on an emulated one."""
    if not os.environ.get("RUSHLIGHT_REAL_GPU"):
        return request.getfixturevalue("stand_in")
    rushlight.env = {"CUDA_VISIBLE_DEVICES": os.environ.get("CUDA_VISIBLE_DEVICES", "0")}
    return rushlight
