"""The examples that the command runs."""

import pytest
import torch
from harness import ROOT, import_source


def test_the_demo_reads_its_picture(rushlight):
    picture = (ROOT / "examples" / "digits.txt").read_text()
    assert "31415926" in rushlight.command("run", ROOT / "examples" / "digits.pt", picture).stdout


def test_molecular_dynamics_conserves_energy_as_verlet_should(rushlight):
    source = ROOT / "examples" / "dynamics" / "cluster.py"
    coarse, fine = rushlight.run(source, 200, 0.004), rushlight.run(source, 400, 0.002)
    # The error is of second order in the time step only if the forces are the energy's own slope.
    assert fine < 1e-4 and coarse / fine == pytest.approx(4, rel=0.05)
    positions = 4 * torch.rand(12, 3, dtype=torch.float64)
    expected = import_source(source).energy_and_forces(positions)
    rushlight.check(source, positions, method="energy_and_forces", expected=expected)
