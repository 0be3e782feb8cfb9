"""`rushlight run --grad`."""

import pytest
import torch
from harness import assert_same, map_tensors
from torch import Tensor


def potential(positions: Tensor, charges: Tensor, unused: Tensor, count: int):
    energies = (positions.pow(count).sum(1) * charges).sin()
    return {"energies": energies, "charge": charges.sum()}


def test_the_gradient_of_the_summed_first_output(rushlight):
    args = torch.randn(5, 3, dtype=torch.float64), torch.randn(5).double(), torch.ones(2)
    leaves = [x.clone().requires_grad_() for x in args]
    result = potential(*leaves, 2)
    by_position, by_charge = torch.autograd.grad(result["energies"].sum(), leaves[:2])
    expected = map_tensors(result, torch.detach), by_charge, by_position, torch.zeros(2)
    wanted = ["--grad", "charges", "--grad", "0", "--grad", "unused"]
    for level in ([], ["-O0"]):
        assert_same(rushlight.run(potential, *args, 2, options=wanted + level), expected)
    shapes = rushlight.run(potential, *args, 2, options=wanted, device="meta")
    assert_same(shapes, map_tensors(expected, lambda x: x.to("meta")))


@pytest.mark.parametrize(
    "wanted, words",
    [
        ("position", "no argument with that name"),
        ("count", "not a tensor"),
        ("charges", "floating point"),
        ("unused", "does not depend"),
    ],
)
def test_a_wrong_request_is_explained(rushlight, wanted, words):
    args = torch.ones(1, 3), torch.ones(1, dtype=torch.int64), torch.ones(1)
    rushlight.fails(potential, *args, 2, options=["--grad", wanted], words=[words], levels=[()])
