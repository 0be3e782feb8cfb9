"""The command line: inputs, results, errors, `bench` and `inspect`."""

import enum
import json
import os
import signal
import subprocess
import zipfile
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Tuple

import numpy as np
import pytest
import torch
from harness import BINARY, assert_same
from torch import Tensor, nn

ECHO = "def forward(x):\n    return x\n"


class Mode(enum.Enum):
    FAST = "fast"
    EXACT = "exact"


class Scores(NamedTuple):
    best: Tensor
    mode: Mode


class Ranker(nn.Module):
    def __init__(self):
        super().__init__()
        self.weigh = nn.Linear(4, 3)
        self.register_buffer("calls", torch.zeros(1))

    def forward(self, features: Tensor, gain: float = 1.0, mode: Mode = Mode.FAST):
        return Scores(self.weigh(features).relu() * gain, mode)

    @torch.jit.export
    def describe(
        self,
        sizes: List[int],
        where: torch.device,
        pair: Tuple[float, str],
        table: Dict[str, List[float]],
        limit: Optional[int] = 3,
    ):
        return sizes, where, pair, table, limit


@pytest.fixture(scope="module")
def ranker(tmp_path_factory) -> Path:
    path = tmp_path_factory.mktemp("ranker") / "ranker.pt"
    torch.jit.save(torch.jit.script(Ranker()), path, _extra_files={"labels.txt": "a\nb\nc\n"})
    return path


def result_of(rushlight, *words):
    rushlight.command("run", *words, "-o", "out.pt")
    return torch.load(rushlight.folder / "out.pt", weights_only=True)


def test_literals_take_the_declared_types(rushlight, ranker):
    words = ["[1,-2]", "'cuda:1'", "table={'a=b': [], 'c': [1, 2.5]}", "pair=(-1, 'é')"]
    expected = [1, -2], torch.device("cuda:1"), (-1.0, "é"), {"a=b": [], "c": [1.0, 2.5]}, 3
    assert_same(result_of(rushlight, ranker, "--method", "describe", *words), expected)


def test_files_keywords_and_negative_numbers_mix_with_options(rushlight, ranker):
    features = torch.randn(2, 4)
    np.save(rushlight.folder / "lr=1.npy", features.numpy())
    best = torch.jit.load(ranker).weigh(features).relu().detach() * -0.5
    words = ["lr=1.npy", "--threads", "1", "-.5", "mode='exact'"]
    assert_same(result_of(rushlight, ranker, *words), (best, "exact"))
    assert rushlight.command("run", "--", ranker, "f32[4]", "-1").stdout.startswith("Scores(")


def test_a_dtype_is_given_by_name(rushlight):
    model = rushlight.save("import torch\ndef forward(x, to: torch.dtype):\n    return x.to(to)\n")
    assert "float64" in rushlight.command("run", model, "f32[2]", "torch.float64").stdout


def test_random_inputs_are_repeatable_and_differ_from_each_other(rushlight):
    model = rushlight.save("def forward(a, b, ids, z):\n    return a, b, ids, z\n")
    words = [model, "f32[4000]", "float32[4000]", "i64[2, 50]", "c64[]"]
    a, b, ids, z = first = result_of(rushlight, *words)
    assert_same(result_of(rushlight, *words), first, rtol=0, atol=0)
    assert abs(a.mean()) < 0.1 and abs(a.std() - 1) < 0.1 and not torch.equal(a, b)
    assert (ids.dtype, ids.shape, ids.unique().tolist()) == (torch.int64, (2, 50), [0, 1])
    assert (z.dtype, z.shape) == (torch.complex64, ())


def test_results_are_printed(rushlight):
    source = "def forward(x):\n    return {'a': (x, [1, 2])}, '\\x1b[2J'\n"
    torch.save(torch.tensor([[1, 2], [3, 4]]), rushlight.folder / "x.pt")
    assert rushlight.command("run", rushlight.save(source), "x.pt").stdout.splitlines() == [
        "(",
        "  {",
        "    'a': (",
        "      tensor([[1, 2],",
        "              [3, 4]]),",
        "      [1, 2],",
        "    ),",
        "  },",
        "  '\\x1b[2J',",
        ")",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "the argument 'features' is missing\n  forward(features: Tensor, gain: float = 1.0"),
        (["3"], "the argument 'features' must be Tensor, but is int (3)"),
        (["f32[4]", "gian=2"], "no argument named 'gian'; did you mean 'gain'?"),
        (["f32[4]", "2", "gain=2"], "'gain' is given twice"),
        (["f32[4]", "1", "'fast'", "4"], "got 4 by position, but it takes at most 3"),
        (["f32[4]", "mode=fast"], "Text needs quotes"),
        (["f23[4]"], "'f23' is not a dtype"),
        (["f32[-4]"], "negative"),
        (["[1,"], "bad input [1,"),
        (["absent.npy"], "cannot read 'absent.npy': No such file"),
        (["--method", "descibe"], "Did you mean 'describe'?"),
        (["f32[4]", "--device", "cuda"], "cuda:0 is not available"),
    ],
)
def test_a_wrong_call_is_explained_and_keeps_the_output(rushlight, ranker, words, message):
    output = rushlight.folder / "out.pt"
    output.write_text("old")
    assert message in rushlight.command("run", ranker, *words, "-o", output, status=1).stderr
    assert output.read_text() == "old"
    assert list(rushlight.folder.iterdir()) == [output]


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["model.pt"],
        ["run"],
        ["run", "m.pt", "--thread", "1"],
        ["run", "m.pt", "--threads", "0"],
        ["run", "m.pt", "--timeout", "nan"],
        ["run", "m.pt", "--memory-limit", "lots"],
        ["run", "m.pt", "--device", "gpu"],
        ["run", "m.pt", "-O7"],
        ["run", "m.pt", "-o"],
        ["inspect", "m.pt", "x.npy"],
        ["inspect", "m.pt", "--code", "--dot"],
    ],
)
def test_bad_usage_exits_2(rushlight, words):
    assert rushlight.command(*words, status=2).stderr.startswith("error: ")


def test_help_and_version(rushlight):
    assert rushlight.command("--version").stdout.startswith("rushlight 0.")
    for command in ("run", "bench", "inspect", "check"):
        assert command in rushlight.command("--help").stdout
        assert f"Usage: rushlight {command} MODEL" in rushlight.command(command, "--help").stdout


def test_the_model_is_not_overwritten(rushlight):
    model = rushlight.save(ECHO)
    rushlight.command("run", model, "f32[1]", "-o", f"./{model.name}", status=2)
    assert model.read_text() == ECHO


def test_a_closed_pipe_is_no_signal(rushlight):
    reader, writer = os.pipe()
    os.close(reader)
    line = [BINARY, "run", rushlight.save(ECHO), "f32[1]"]
    assert subprocess.run(line, stdout=writer, check=False).returncode == 1
    os.close(writer)


def test_limits_stop_a_model(rushlight):
    source = """
        import torch

        def forward(n: int):
            kept = [torch.zeros(n)]
            while len(kept) > 0:
                kept.append(torch.ones(n))
                if n == 1:
                    kept.pop()
    """
    rushlight.fails(source, 1, options=["--timeout", "0.05"], words=["time limit"])
    rushlight.fails(source, 1 << 20, options=["--memory-limit", "32MiB"], words=["memory limit"])


@pytest.mark.parametrize(
    "work",
    [
        "torch.linalg.eig(torch.rand(2500, 2500))",
        "torch.max_pool2d(torch.ones(2, 1, 1, 2000000), (1, 1000000), 1)",
        "torch.conv1d(torch.ones(1, 16, 2000000), torch.ones(16, 1, 1000000), groups=16)",
        "torch.zeros(3).scatter_(0, torch.zeros(1, dtype=torch.long).expand(1 << 50), 1.0)",
    ],
)
def test_a_time_limit_stops_one_long_operator(rushlight, work):
    # Each would outlast the harness's patience.
    source = f"import torch\ndef forward():\n    return {work}\n"
    options = ["--timeout", "0.5", "--threads", "2"]
    rushlight.fails(source, options=options, words=["time limit"], levels=[["-O0"]])


class Endless(torch.nn.Module):
    @torch.jit.export
    def __getstate__(self):
        return 1

    @torch.jit.export
    def __setstate__(self, state: int):
        while state > 0:
            self.training = False


@pytest.mark.parametrize("words", [["inspect"], ["convert", "-o", "saved.pt"]])
def test_every_command_keeps_to_a_time_limit(rushlight, words):
    done = rushlight.command(*words, rushlight.save(Endless()), "--timeout", "0.05", status=1)
    assert "time limit" in done.stderr


def test_a_traceback_shows_the_python_that_was_scripted(rushlight, ranker):
    message = rushlight.fails(ranker, torch.randn(2, 5), words=["5", "4"])
    line = "return Scores(self.weigh(features).relu() * gain, mode)"
    number = [text.strip() for text in Path(__file__).read_text().splitlines()].index(line) + 1
    assert f"{__file__}:{number}, in Ranker.forward\n      {line}" in message


def test_a_traceback_shows_where_a_model_was_traced(rushlight):
    traced = torch.jit.trace(lambda x: x.view(6), torch.randn(2, 3))
    rushlight.fails(traced, torch.randn(5), words=[f"{__file__}:", "torch.view(x, [6])"])


def test_bench(rushlight, ranker):
    words = ["bench", ranker, "f32[2,4]", "--seconds", "0.02", "--profile", "-O0"]
    report = json.loads(rushlight.command(*words, "--json").stdout)
    assert 0 < report["min_ms"] <= report["median_ms"] <= report["p99_ms"]
    assert report["load_ms"] > 0 and report["first_ms"] > 0 and report["calls"] >= 3
    rows = {row["operator"]: row for row in report["profile"]}
    assert rows["aten::linear"]["runs"] == 1
    assert sum(row["share"] for row in rows.values()) == pytest.approx(1)
    assert "aten::linear" in rushlight.command(*words).stdout


def test_inspect(rushlight, ranker):
    report = json.loads(rushlight.command("inspect", ranker, "--json").stdout)
    assert [method["name"] for method in report["methods"]] == ["forward", "describe"]
    assert (report["parameters"]["elements"], report["parameters"]["bytes"]) == (15, 60)
    assert [tensor["name"] for tensor in report["buffers"]["tensors"]] == ["calls"]
    assert report["extra_files"] == [{"name": "labels.txt", "bytes": 6}]
    assert report["unsupported_operators"] == []
    text = rushlight.command("inspect", ranker).stdout
    assert "weigh.weight  float32[3, 4]" in text and "limit: Optional[int] = 3" in text
    assert "class Ranker(Module):" in rushlight.command("inspect", ranker, "--code").stdout
    assert "aten::relu" in rushlight.command("inspect", ranker, "--graph", "-O0").stdout
    assert "get_attr" not in rushlight.command("inspect", ranker, "--graph").stdout
    assert rushlight.command("inspect", ranker, "--dot").stdout.startswith("digraph")


def test_inspect_lists_unsupported_operators(rushlight, ranker):
    edited = rushlight.folder / "edited.pt"
    with zipfile.ZipFile(ranker) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"torch.relu(", b"ops.shop.bend("))
    report = json.loads(rushlight.command("inspect", edited, "--json").stdout)
    lacking = [method["unsupported_operators"] for method in report["methods"]]
    assert lacking == [["shop::bend"], []]
    assert "lacks shop::bend" in rushlight.command("inspect", edited).stdout


def test_a_profile_counts_work_by_line_and_writes_a_trace(rushlight):
    model = rushlight.save("def forward(x):\n    y = x @ x\n    return y @ x[:, :8]")
    words = "bench", model, "f32[32,32]", "--seconds", "0.01", "--json", "--trace", "trace.json"
    report = json.loads(rushlight.command(*words).stdout)
    products = {row["line"][-2:]: row for row in report["lines"] if "matmul" in row["operator"]}
    for line, columns in ((":2", 32), (":3", 8)):
        row = products[line]
        assert row["gflops"] * row["ms"] * 1e6 == pytest.approx(2 * 32 * 32 * columns)
        assert row["gb_per_s"] * row["ms"] * 1e6 == pytest.approx(4 * 32 * (32 + 2 * columns))
    events = json.loads((rushlight.folder / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events].count("aten::matmul") == 2
    assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(events, events[1:]))


@pytest.mark.parametrize("name", ["r.xlsx", "r.YAML", "r.gif", "r.mp3", "r.txt", "r.pkl"])
def test_a_result_is_not_written_under_the_name_of_another_format(rushlight, name):
    path = rushlight.save("def forward():\n    print('it ran')")
    done = rushlight.command("run", path, "-o", name, status=1)
    assert "does not write" in done.stderr and not done.stdout
    assert "is no ." in rushlight.command("convert", path, "-o", name, status=1).stderr
    assert not (rushlight.folder / name).exists()


def test_training_mode_is_pointed_out(rushlight):
    for model in (torch.nn.Dropout().train(), torch.nn.Dropout().eval()):
        path = rushlight.save(model)
        said = "training mode" in rushlight.command("run", path, "f32[2]").stderr
        shown = "training mode" in rushlight.command("inspect", path).stdout
        listed = json.loads(rushlight.command("inspect", path, "--json").stdout)["training"]
        assert said == shown == listed == model.training


@pytest.mark.filterwarnings("ignore")
def test_the_mode_that_quantizing_leaves_is_not_pointed_out(rushlight):
    layers = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Dropout()).eval()
    model = torch.ao.quantization.quantize_dynamic(layers)
    assert model[0].training
    for drops in (False, True):
        model[1].train(drops)
        errors = rushlight.command("run", rushlight.save(model), "f32[1,2]").stderr
        assert ("training mode" in errors) == drops


def test_an_interrupted_save_leaves_no_file(rushlight):
    path = rushlight.save(
        "import torch\ndef forward():\n    return [torch.ones(1 << 24) for _ in range(12)]"
    )
    process = subprocess.Popen(
        [BINARY, "run", path, "-o", "large.pt"],
        cwd=rushlight.folder,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(rushlight.folder.glob(".*.tmp")):
        assert process.poll() is None
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    assert list(rushlight.folder.iterdir()) == [path]


def test_tensors_with_attributes_are_read(rushlight):
    labelled = torch.ones(2)
    labelled.unit = "metre"
    source = "def forward(x, y):\n    return x + y"
    rushlight.check(source, torch.nn.Buffer(torch.ones(2)), labelled, expected=torch.full([2], 2.0))
