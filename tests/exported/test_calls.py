"""A program takes what it was exported for, and says so of anything else."""

import json

import pytest
import torch
from exporting import ANY, Applied, export, with_json
from torch import nn, randn
from torch.export import Dim


class Pair(nn.Module):
    def forward(self, a, batch, times, mode):
        return a * times + batch["b"].sum()


@pytest.fixture(scope="module")
def pair():
    rows = Dim("rows", min=4, max=16)
    sizes = {0: rows}, {"b": {0: 2 * rows + 1}}, None, None
    return export(Pair(), randn(5, 3), {"b": randn(11)}, 7, "fast", sizes=sizes)


def test_the_ends_of_a_range_are_allowed(rushlight, pair):
    for rows in (4, 16):
        rushlight.check(pair, randn(rows, 3), {"b": randn(2 * rows + 1)}, 7, "fast")


@pytest.mark.parametrize(
    "changes, words",
    [
        (
            {0: randn(17, 3), 1: {"b": randn(35)}},
            ["dimension 0 of the argument 'a' is 17", "4 to 16"],
        ),
        ({0: randn(3, 3), 1: {"b": randn(7)}}, ["is 3", "4 to 16"]),
        ({1: {"b": randn(9)}}, ["batch['b']", "is 9", "2 * a.size(0) + 1, which is 11"]),
        ({0: randn(5, 1)}, ["dimension 1 of the argument 'a' is 1", "3 alone"]),
        ({0: randn(5)}, ["'a' has 1 dimension", "exported for 2"]),
        ({0: randn(5, 3).double()}, ["'a' is float64", "float32"]),
        ({0: 1.5}, ["'a' must be Tensor"]),
        ({1: {}}, ["'batch' lacks the key 'b'"]),
        ({1: {"b": randn(11), "mask": randn(1)}}, ["'mask'", "exported without"]),
        ({1: [randn(11)]}, ["'batch' must be a dict"]),
        ({2: 8}, ["'times' is 8", "7 alone"]),
        ({3: "exact"}, ["'mode' is 'exact'", "'fast' alone"]),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else "",
)
def test_refusals(rushlight, pair, changes, words):
    args = dict(enumerate([randn(5, 3), {"b": randn(11)}, 7, "fast"])) | changes
    rushlight.fails(pair, *args.values(), words=words)


def test_a_size_that_only_a_formula_gives(rushlight):
    program = export(lambda x: x.view(-1, 4).sum(1), randn(12), sizes=({0: 4 * Dim("n", max=9)},))
    rushlight.check(program, randn(36))
    rushlight.fails(program, randn(10), words=["is 10", "of the form 4 *"])
    rushlight.fails(program, randn(40), words=["is 40", "at most 36"])


def test_the_least_of_a_formula_is_no_assumption(rushlight):
    sizes = ({0: 8 * Dim("n", min=2, max=9)},)
    program = export(lambda x: x + 1 if x.size(0) > 8 else x - 1, randn(24), sizes=sizes)
    rushlight.fails(program, randn(8), words=["is 8", "16 to 72"])


def branch_on_size(x, y):
    return x + 1 if (x.size(0) * y.size(0)) % 3 == 0 else x - 1


def test_a_branch_that_was_taken_for_granted(rushlight):
    program = export(branch_on_size, randn(6), randn(5), sizes=({0: Dim.AUTO}, {0: Dim.AUTO}))
    rushlight.check(program, randn(4), randn(9))
    rushlight.fails(program, randn(4), randn(5), words=["args_0.size(0) is 4", "% 3 == 0"])


def test_a_condition_that_cannot_be_read_allows_only_the_example(rushlight):
    path = rushlight.save(export(torch.sin, randn(6), sizes=({0: ANY},)))
    with_json(path, lambda model: model.update(guards_code=["__import__('os').getpid() > 0"]))
    rushlight.check(path, x := randn(6), expected=x.sin())
    rushlight.fails(path, randn(7), words=["is 7", "6 alone"])


def test_free_sizes_may_be_zero_or_one(rushlight):
    program = export(lambda x: x.sum(0), randn(6, 2), sizes=({0: ANY},))
    for rows in (0, 1):
        rushlight.check(program, randn(rows, 2))


def test_inspect_shows_what_is_allowed(rushlight, pair):
    path = rushlight.save(pair)
    report = json.loads(rushlight.command("inspect", path, "--json").stdout)
    (method,) = report["methods"]
    assert (report["kind"], report["version"], method["name"]) == ("exported", 8, "forward")
    symbol = method["allowed_inputs"][0].removeprefix("a: float32[").removesuffix(", 3]")
    lines = [f"batch['b']: float32[2 * {symbol} + 1]", "times = 7", "mode = 'fast'"]
    assert method["allowed_inputs"][1:5] == [*lines, f"{symbol} is 4 to 16"]
    assert all(line in rushlight.command("inspect", path).stdout for line in lines)
    assert "aten.sum.default(batch_b)" in rushlight.command("inspect", path, "--code").stdout


def test_bench_and_check_use_the_sample_inputs(rushlight, pair):
    path = rushlight.save(pair)
    rushlight.command("bench", path, "--seconds", "0.01", "-o", "result.pt")
    expected = pair.module()(*pair.example_inputs[0])
    torch.testing.assert_close(torch.load(rushlight.folder / "result.pt"), expected)
    report = rushlight.command("check", path, "--device", "cuda").stdout
    assert "passes on cuda:0" in report and "float32[5, 3]" in report


def test_an_error_shows_the_models_own_line(rushlight):
    class Model(nn.Sequential):
        def forward(self, ids):
            return self[0](ids + 1)

    program = export(Model(nn.Embedding(4, 2)), torch.tensor([0]))
    rushlight.fails(program, torch.tensor([3]), words=["test_calls.py:", "return self[0](ids + 1)"])


def test_a_missing_operator_fails_only_where_it_is_reached(rushlight):
    def either(x):
        return torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,))

    path = rushlight.save(export(Applied(either), randn(2)))
    with_json(
        path,
        lambda model: model.update(json.loads(json.dumps(model).replace("aten.cos", "acme.warp"))),
    )
    assert "acme::warp" in rushlight.command("inspect", path).stdout
    rushlight.check(path, torch.ones(2), expected=torch.ones(2).sin())
    rushlight.fails(path, -torch.ones(2), words=["acme::warp", "not supported"])
