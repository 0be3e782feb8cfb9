"""What the command asks of NVIDIA's libraries, and how it takes their failures."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from harness import assert_same, pytorch_result
from torch import Tensor, nn

DOUBLE = "def forward(x):\n    return x * 2"
X = torch.arange(3.0)


def doubles(command, **settings):
    env = {f"CUDA_STAND_IN_{name}": str(value) for name, value in settings.items()}
    assert_same(command.run(DOUBLE, X, device="cuda", env=env), X * 2)


def test_a_run_on_the_cpu_does_not_start_the_driver(stand_in, events):
    stand_in.check(DOUBLE, X, meta=True)
    stand_in.command("check", stand_in.save(DOUBLE), "f32[3]", "--device", "cuda")
    assert events() == []


@pytest.mark.parametrize(
    "setting, words",
    [
        ({"VERSION": 11080}, ["libcuda.so.1", "too old", "11.8"]),
        ({"DEVICES": 0}, ["cuda:0 is not available", "no device"]),
        ({"CAPABILITY": 61}, ["NVRTC", "compute capability 6.1"]),
        ({"FAILS_LAUNCHES": 1}, ["cannot launch a kernel"]),
    ],
)
def test_a_machine_that_cannot_do_it_says_why(stand_in, setting, words):
    stand_in.env |= {f"CUDA_STAND_IN_{name}": str(value) for name, value in setting.items()}
    stand_in.fails(DOUBLE, X, device="cuda", words=words)


def test_a_gpu_newer_than_the_compiler_gets_portable_code(stand_in):
    doubles(stand_in, CAPABILITY=120)


def test_devices_are_counted_and_numbered(stand_in):
    source = """
        import torch
        def forward(x):
            there = (x.cuda() + 1).to("cuda:1") * 2
            return there, str(there.device), torch.cuda.device_count()
        """
    stand_in.check(source, X, expected=((X + 1) * 2, "cuda:1", 2))
    stand_in.fails(DOUBLE, X, device="cuda:2", words=["cuda:2", "has 2 GPUs"])


def heavy_model():
    layers = nn.Conv2d(16, 32, 3), nn.Flatten(2), nn.Linear(1024, 64)
    return nn.Sequential(*layers), torch.randn(1, 16, 34, 34)


@pytest.mark.parametrize("title, file", [("cuDNN", "libcudnn.so.9"), ("cuBLAS", "libcublas.so.13")])
def test_a_library_is_needed_only_when_it_is_used(stand_in, title, file):
    # A library that has none of the functions hides any that the machine has.
    maps = Path("/proc/self/maps").read_text().split()
    (stand_in.folder / file).symlink_to(next(word for word in maps if "/libm.so" in word))
    stand_in.env["LD_LIBRARY_PATH"] = f"{stand_in.folder}:{stand_in.env['LD_LIBRARY_PATH']}"
    doubles(stand_in)
    stand_in.fails(*heavy_model(), device="cuda", words=[title, file, "too old"])


def test_a_missing_library_is_named(stand_in):
    stand_in.env["CUDA_STAND_IN_VERSION"] = "12000"
    (stand_in.folder / "libnvrtc.so.12").touch()
    stand_in.env["LD_LIBRARY_PATH"] += f":{stand_in.folder}"
    stand_in.fails(DOUBLE, X, device="cuda", words=["cannot load NVRTC", "libnvrtc.so.12"])


@pytest.mark.parametrize("lacks_algorithms", [0, 1])
def test_large_layers_go_to_the_libraries_in_full_precision(stand_in, events, lacks_algorithms):
    model, x = heavy_model()
    path = stand_in.save(model)
    env = {"CUDA_STAND_IN_LACKS_ALGORITHMS": str(lacks_algorithms)}
    assert_same(stand_in.run(path, x, device="cuda", env=env), pytorch_result(path, [x]))
    seen = events()
    assert ("cublas" in seen) == ("cudnn" in seen) != lacks_algorithms


def test_a_cudnn_that_is_newer_than_the_driver_is_refused(stand_in):
    stand_in.env["CUDA_STAND_IN_CUDNN_BUILT_FOR"] = "14000"
    stand_in.fails(*heavy_model(), device="cuda", words=["cuDNN", "built for CUDA 14"])


def test_a_time_limit_keeps_the_queue_short(stand_in, events):
    source = (
        "def forward(x):\n    for _ in range(1000):\n        x = x + x.max().sign()\n    return x"
    )
    assert_same(stand_in.run(source, X, device="cuda", options=["--timeout", "100"]), X + 1000)
    assert events().count("wait") > 20


KEEPS_WHILE_IT_SORTS = """
def forward(x):
    kept = []
    for _ in range(12):
        x.copy_(x.t().sort(0)[0].cumsum(0) / 8 + x.flip(0) / 2)
        if bool((x >= 0).all()):
            kept.append(x + 1)
    return kept
"""


@pytest.mark.parametrize("graphs", ["0", "1"])
def test_the_scratch_of_a_graph_is_no_tensors_memory(stand_in, events, graphs):
    source = KEEPS_WHILE_IT_SORTS
    x = torch.arange(64.0).view(8, 8)
    result = stand_in.run(source, x, device="cuda", env={"RUSHLIGHT_CUDA_GRAPHS": graphs})
    assert ("replay" in events()) == (graphs == "1")
    assert_same(result, stand_in.run(source, x))


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = heavy_model()[0]
        self.calls = torch.zeros(1)

    def forward(self, x: Tensor):
        self.calls = self.calls + 1
        return self.layers(x), self.calls


@pytest.mark.parametrize("spoils_captures", [0, 1])
def test_warm_calls_are_replayed_and_allocate_nothing(stand_in, events, spoils_captures):
    model, x = Counter(), heavy_model()[1]
    torch.save((x,), stand_in.folder / "args.pt")
    stand_in.env["CUDA_STAND_IN_SPOILS_CAPTURES"] = str(spoils_captures)
    words = "bench", stand_in.save(model), "--args", "args.pt", "--device", "cuda", "-o", "out.pt"
    # As many seconds as it takes for the calls to settle.
    seconds, calls = 0.1, 0
    while calls < 12:
        events()
        stand_in.command(*words, "--seconds", seconds := 2 * seconds)
        result, count = torch.load(stand_in.folder / "out.pt")
        calls = int(count)
    assert_same(result, model(x)[0].detach())
    # Each call ends by waiting, and so does the saving of each of the two results.
    last_calls = " ".join(events()).split("wait")[-5:-3]
    for call in last_calls:
        assert "allocate" not in call and ("replay" in call) != spoils_captures
        assert ("launch" in call) == spoils_captures


def test_kept_memory_is_given_back_before_running_out(stand_in, events):
    source = """
        import torch
        def forward(most: int):
            total = 0.0
            for size in range(1, most):
                total += float(torch.ones(size << 16, device="cuda")[-1])
            return total
        """
    stand_in.env["CUDA_STAND_IN_MEMORY"] = str(3 << 20)
    assert stand_in.run(source, 10) == 9
    assert "free" in events()
    stand_in.fails(source, 20, words=["out of memory on cuda:0"])


def test_the_kernel_cache_survives_races_and_damage(stand_in, events):
    stand_in.env["XDG_CACHE_HOME"] = str(stand_in.folder / "cache")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(doubles, [stand_in] * 4))
    (entry,) = (stand_in.folder / "cache/rushlight/kernels").iterdir()
    events()
    doubles(stand_in)
    assert "compile" not in events()
    whole = entry.read_bytes()
    for damaged in [b"", whole[:-100], whole[:-100] + bytes([whole[-100] ^ 1]) + whole[-99:]]:
        entry.write_bytes(damaged)
        doubles(stand_in)
        assert "compile" in events()
    stand_in.env["XDG_CACHE_HOME"] = str(entry)
    doubles(stand_in)


def test_new_sizes_and_constants_compile_nothing(stand_in, events):
    stand_in.env["XDG_CACHE_HOME"] = str(stand_in.folder / "cache")
    source = "def forward(x):\n    return [x[:size] * size for size in range(2, 9)]"
    stand_in.run(source, torch.randn(9), device="cuda")
    assert events().count("compile") == 1


def test_a_refusal_is_remembered(stand_in, events):
    source = "def forward(x):\n    for _ in range(5):\n        x = x @ x\n    return x"
    env = {"CUDA_STAND_IN_LACKS_ALGORITHMS": "1"}
    assert_same(stand_in.run(source, torch.eye(110), device="cuda", env=env), torch.eye(110))
    # It may be asked once more, with the kept memory given back.
    assert events().count("refusal") in (1, 2)
