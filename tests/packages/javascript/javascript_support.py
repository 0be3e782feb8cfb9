"""What the tests of the npm package and of the page have in common."""

import zipfile
from pathlib import Path

import torch
from embedding_support import BUILD
from torch import Tensor, nn

PACKAGES = BUILD / "packages"


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layer = nn.Linear(4, 3)

    def forward(self, x: Tensor, *, gain: Tensor):
        scores = self.layer(x).softmax(-1) * gain
        return {"scores": scores, "best": scores.argmax(-1)}


def save_program(path: Path) -> nn.Module:
    model, sizes = Scorer().eval(), {"x": {0: torch.export.Dim.DYNAMIC}, "gain": None}
    example = (torch.randn(2, 4),), {"gain": torch.ones(3)}
    torch.export.save(torch.export.export(model, *example, dynamic_shapes=sizes), path)
    return model


def save_edited(module: nn.Module, path: Path, old: str, new: str) -> Path:
    """An archive with other code than PyTorch would write."""
    torch.jit.script(module).save(path)
    with zipfile.ZipFile(path) as archive:
        records = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in records.items():
            edited = contents.replace(old.encode(), new.encode())
            archive.writestr(name, edited if name.endswith(".py") else contents)
    return path


def save_lacking(path: Path) -> Path:
    return save_edited(nn.Tanh(), path, "torch.tanh", "ops.absent.operator")
