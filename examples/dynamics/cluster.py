"""Molecular dynamics of a small Lennard-Jones cluster, in reduced units.

    rushlight run examples/dynamics/cluster.py

The file is TorchScript, so nothing here needs Python or PyTorch.
"""

import torch
from torch import Tensor


def potential(positions: Tensor, cutoff: float = 2.5) -> Tensor:
    """The energy of the pairs within `cutoff`, each of which falls smoothly to zero there."""
    gaps = positions.detach().unsqueeze(0) - positions.detach().unsqueeze(1)
    pairs = (gaps.square().sum(2) < cutoff**2).triu(1).nonzero()
    squares = (positions[pairs[:, 0]] - positions[pairs[:, 1]]).square().sum(1)
    attraction = squares**-3
    return (4 * attraction * (attraction - 1) * (1 - squares / cutoff**2) ** 2).sum()


def energy_and_forces(positions: Tensor) -> tuple[float, Tensor]:
    moving = positions.detach().requires_grad_()
    energy = potential(moving)
    slope = torch.autograd.grad([energy], [moving])[0]
    assert slope is not None
    return float(energy.detach()), -slope


def forward(steps: int = 2000, time_step: float = 0.002) -> float:
    """Runs velocity Verlet from a cube of 64 atoms. Returns how far the total energy strayed."""
    side = 1.15 * torch.arange(4, dtype=torch.float64)
    positions = torch.cartesian_prod(side, side, side)
    torch.manual_seed(0)
    velocities = 0.3 * torch.randn_like(positions)
    energy, forces = energy_and_forces(positions)
    start = energy + 0.5 * float(velocities.square().sum())
    strayed = 0.0
    print("step, and the potential, kinetic and total energy")
    for step in range(steps + 1):
        kinetic = 0.5 * float(velocities.square().sum())
        strayed = max(strayed, abs((energy + kinetic) / start - 1))
        if step % 400 == 0:
            print("%d %f %f %f" % (step, energy, kinetic, energy + kinetic))  # noqa: UP031
        velocities = velocities + 0.5 * time_step * forces
        positions = positions + time_step * velocities
        energy, forces = energy_and_forces(positions)
        velocities = velocities + 0.5 * time_step * forces
    return strayed
