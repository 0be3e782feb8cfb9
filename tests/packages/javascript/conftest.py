import shutil
from pathlib import Path

import pytest
from embedding_support import run
from harness import ROOT
from javascript_support import PACKAGES


@pytest.fixture(scope="session")
def wasm_build() -> None:
    run("make", "-C", ROOT, "npm")


@pytest.fixture(scope="session")
def emscripten(wasm_build) -> list[str]:
    """The words that run a command with Emscripten's tools at hand."""
    show = "--eval=show: ; @echo $(WITH_EMSCRIPTEN)"
    return run("make", "--no-print-directory", "-C", ROOT, show, "show").split()


@pytest.fixture(scope="session")
def npm_project(emscripten, tmp_path_factory) -> Path:
    """The programs, in a project that has installed the tarball."""
    project = tmp_path_factory.mktemp("npm")
    shutil.copytree(Path(__file__).parent / "programs", project, dirs_exist_ok=True)
    (project / "package.json").write_text('{"type": "module"}')
    run(*emscripten, "npm", "install", "--offline", max(PACKAGES.glob("*.tgz")), cwd=project)
    return project
