"""Writes releases/VERSION.pt2 with whichever PyTorch runs it. Their layouts and schemas differ."""

from pathlib import Path

import torch
from torch import nn

# 2.4 cannot export a mask beside a `cond`.
HAS_MASKS = torch.__version__ >= "2.5"


class Sampler(nn.Module):
    """A little of all that a file can hold."""

    def __init__(self):
        super().__init__()
        self.table, self.head = nn.Embedding(5, 3), nn.Linear(3, 5)
        self.table.weight.data = torch.arange(15.0).view(5, 3).sin()
        self.head.weight = self.table.weight
        self.head.bias.data = torch.arange(5.0)
        self.register_buffer("calls", torch.zeros(()))
        self.register_buffer("hidden", torch.arange(5.0), persistent=False)
        self.plain = torch.ones(5) / 2

    def forward(self, ids, extras, *, times):
        self.calls.add_(1)
        chosen = (ids[ids > 1] if HAS_MASKS else ids * (ids > 1)).sum()
        scores = self.head(self.table(ids)) * self.plain + self.hidden + extras["bias"].sum()
        scores = torch.cond(scores.sum() > 0, lambda x: x.cos(), lambda x: x.exp(), (scores,))
        top, place = scores.clamp(max=float("inf")).max(1)
        return {
            "top": top * times + self.calls + chosen,
            "rest": [place, scores.view(ids.size(0) * 5)],
        }


def arguments(rows):
    return torch.arange(rows) % 5, {"bias": torch.linspace(0, 1, 2 * rows)}


if __name__ == "__main__":
    rows = torch.export.Dim("rows", max=16)
    sizes = {"ids": {0: rows}, "extras": {"bias": {0: 2 * rows}}, "times": None}
    program = torch.export.export(Sampler(), arguments(4), {"times": 3}, dynamic_shapes=sizes)
    # They name folders of the machine.
    for graph in program.graph_module.modules():
        for node in graph.graph.nodes:
            node.meta.pop("stack_trace", None)
    path = Path(__file__).with_name("releases") / f"{torch.__version__.partition('+')[0]}.pt2"
    torch.export.save(program, str(path), extra_files={"note": "kept"})
