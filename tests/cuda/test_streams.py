"""Beside other CUDA code, whose work the emulated GPUs put off until something orders it."""

import sys
from pathlib import Path

import pytest
import torch
from embedding_support import BUILD, run
from harness import ROOT
from torch import nn

pytestmark = pytest.mark.any_build
HERE = Path(__file__).parent


def play(stand_in, scene):
    env = stand_in.env | {"PYTHONPATH": BUILD / "python"}
    run(sys.executable, HERE / "scenes.py", scene, cwd=stand_in.folder, env=env)


@pytest.mark.parametrize(
    "scene",
    [
        "a_buffer_is_refilled",
        "a_producer_is_told_the_stream",
        "a_consumer_outlasts_a_result",
        "a_consumer_waits_for_the_hosts_stream",
        "an_operator_leaves_its_kernel_running",
        "warm_calls_capture_nothing",
        "the_host_captures",
    ],
)
def test_a_python_host(stand_in, scene):
    play(stand_in, scene)


class Holder(nn.Module):
    def __init__(self):
        super().__init__()
        self.state = torch.zeros(4)

    @torch.jit.export
    def keep(self, x: torch.Tensor) -> None:
        self.state = x

    def forward(self):
        self.state = self.state * 2
        return self.state


def test_the_hosts_memory_goes_back_only_once_it_is_read(stand_in):
    torch.jit.script(Holder()).save(stand_in.folder / "holder.pt")
    play(stand_in, "a_model_drops_the_hosts_memory")


class Table(nn.Module):
    def __init__(self):
        super().__init__()
        self.rows = nn.Parameter(torch.ones(2**17, 4))

    def forward(self, x):
        return (x * self.rows[5].detach()).cumsum(0) * 2


def test_memory_goes_back_with_the_last_clone_and_on_request(stand_in):
    torch.jit.script(Table()).save(stand_in.folder / "large.pt")
    play(stand_in, "memory_goes_back")


def test_a_host_in_cpp_and_c(stand_in):
    program = stand_in.folder / "host"
    folders = ROOT / "include", ROOT / "include/rushlight/libtorch", BUILD / "libtorch/include"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", *[f"-I{each}" for each in folders]]
    libraries = BUILD / "librushlight.so", f"-Wl,-rpath,{BUILD}", f"-L{BUILD / 'cuda-stand-in'}"
    run("c++", *flags, HERE / "host.cpp", "-o", program, *libraries, "-l:libcuda.so.1")
    assert run(program, env=stand_in.env).splitlines() == [
        "wrapped 2",
        "guarded 1 4 0",
        "released 4",
        "recorded 4",
        "synchronized 0 1",
        "from c 10 1",
        "emptied 1 1",
    ]
