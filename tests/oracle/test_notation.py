"""Containers and steps in the command's inputs, `--then`, `--strict` and progress."""

import json
import os
import subprocess

import pytest
import torch
from echoing import Echo
from harness import BINARY, assert_same

CACHED = """
from typing import Dict, List, Tuple
from torch import Tensor
def forward(past: List[Tuple[Tensor, Tensor]], extra: Dict[str, Tensor]):
    return [k + v + extra["bias"] for k, v in past]
"""


@pytest.fixture
def echo(rushlight):
    return Echo(rushlight)


def test_containers_hold_random_tensors_that_all_differ(rushlight, echo):
    past, extra = echo("([(f32[1, 2], f32[1,2])] * 3, {'ids': i64[2], 'n': (1,) * 2})")
    assert len({tuple(x[0].tolist()) for pair in past for x in pair}) == 6
    assert extra["ids"].shape == (2,) and extra["n"] == (1, 1)
    words = rushlight.save(CACHED), "[(f32[2,8], f32[2,8])] * 12", "extra={'bias': f32[8] | abs}"
    assert len(json.loads(rushlight.command("run", *words, "--json").stdout)) == 12
    assert "passes on cuda" in rushlight.command("check", *words, "--device", "cuda").stdout


def test_steps_are_indices_dtypes_and_operators(echo, tmp_path):
    x = torch.randn(2, 3, 4)
    for name in ("x.pt", "a (1), b.pt", "x[2].pt", "x | t"):
        torch.save(x, tmp_path / name)
    steps = {
        "x.pt | [1, ::2]": x[1, ::2],
        "x.pt | [..., None, -3:-1]": x[..., None, -3:-1],
        "x.pt | permute(2, 0, 1) | f64": x.permute(2, 0, 1).double(),
        "x.pt | sum([0], keepdim=True)": x.sum([0], keepdim=True),
        "x.pt | sub(x.pt | [0]) | max(1) | [1]": (x - x[0]).max(1)[1],
        "x.pt | to(torch.int8)": x.char(),
        "'a (1), b.pt' | load": x,
        "[[1, 2]] | f16": torch.tensor([[1, 2]]).half(),
        "3 | i32": torch.tensor(3).int(),
        "{'a': x.pt} | batch": {"a": x[None]},
        "'a | b'": "a | b",
    }
    assert_same(echo.each(steps), tuple(steps.values()))
    for word in ("a (1), b.pt | clone", "x[2].pt | clone", "x | t"):
        assert_same(echo(word), x)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("f32[2] |", "expected a step"),
        ("f32[2] | frobnicate", "the step frobnicate"),
        ("f32[2] | [0, 0]", "too many indices"),
        ("f32[2] | [5]", "out of"),
        ("f32[2] | i64", "int64 cannot hold"),
        ("[1000.0] | e4m3", "float8_e4m3fn cannot hold 1000"),
        ("f32[2] | rate", "WAV"),
        ("f32[2] | crop(1)", "height, width"),
        ("f32[3,4,4] | resize(2, mod='x')", "not 'mod'"),
        ("f32[1,4,4] | normalize", "3 numbers for 1 channels"),
        ("f32[2] | top(1, ['a'])", "1 labels for 2 classes"),
        ("[f32[2], absent.png]", "cannot read 'absent.png'"),
        ("[f32[2]] * 99999", "repeated"),
        ("[" * 2000, "limit of 1000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_step_is_explained(echo, word, cause):
    assert cause in echo.fails(word)


def test_the_top_classes_have_names(echo, tmp_path):
    names = ["cat", "great white shark, man-eater", "é"]
    (tmp_path / "a.txt").write_text("\r\n".join(names) + "\r\n\r\n", encoding="utf-8-sig")
    (tmp_path / "b.json").write_text(json.dumps(names))
    (tmp_path / "c.json").write_text(json.dumps({"id2label": dict([*enumerate(names)][::-1])}))
    (tmp_path / "d.csv").write_text("name;n\n" + "".join(f"{n};1\n" for n in names), "utf-16")
    best = [(0, 1, 0.7), (0, 2, 0.2), (1, 0, 3.0), (1, 1, 2.0)]
    expected = [{"row": r, "class": c, "label": names[c], "score": s} for r, c, s in best]
    scores = "[[0.1, 0.7, 0.2], [3, 2, 1]] | f32"
    for labels in ("a.txt", "b.json", "c.json", "d.csv | columns('name')"):
        assert echo(scores, "--then", f"top(2, {labels})") == expected
    echo.run(scores, "--then", "[0] | top(1, a.txt)", "-o", "best.csv")
    assert (tmp_path / "best.csv").read_text() == f'"class","label","score"\n1,"{names[1]}",0.7\n'
    assert echo.run(scores, "--then", "top(2)").stdout.count("}\n") == 4
    assert "--then" in echo.run(scores, "--then", "top(", status=2).stderr


def test_strict_inspection_fails_on_what_is_missing(rushlight):
    library = torch.library.Library("strictly", "DEF")
    library.define("blur(Tensor x) -> Tensor")

    def blur(x: torch.Tensor):
        return torch.ops.strictly.blur(x)

    rushlight.command("inspect", rushlight.save(torch.nn.ReLU()), "--strict")
    lacking, broken = rushlight.save(blur), rushlight.save("def forward(x):\n    return y\n")
    for model, cause in {lacking: "lacks strictly::blur", broken: "does not compile"}.items():
        strict = rushlight.command("inspect", model, "--json", "--strict", status=1)
        assert cause in strict.stderr
        assert strict.stdout == rushlight.command("inspect", model, "--json").stdout
    rushlight.command("inspect", lacking, "--code", "--strict", status=1)


def test_progress_is_shown_only_on_a_terminal(echo):
    words = "bench", echo.model, "f32[2]", "--seconds", "0.001"
    assert echo.rushlight.command(*words).stderr == ""
    screen, terminal = os.openpty()
    subprocess.run([BINARY, *words], stderr=terminal, stdout=subprocess.DEVNULL, check=True)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert b"timing: " in shown and shown.endswith(b"\r\x1b[K")
