import os

import pytest
from embedding_support import BUILD
from sources import gather_sources


@pytest.fixture(scope="session", autouse=True)
def local_sources() -> None:
    """Every build here takes the pinned releases from one folder."""
    if not os.environ.get("RUSHLIGHT_SOURCES"):
        os.environ["RUSHLIGHT_SOURCES"] = str(gather_sources(BUILD / "sources"))
