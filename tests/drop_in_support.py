"""The files that the programs in embedding/programs/drop_in/ read."""

from pathlib import Path

import torch
from embedding_support import Keeper
from torch import Tensor, nn

# Only so that PyTorch can script the calls. operators.cpp has the true schemas.
SCHEMAS = {
    "sample::power": "(Tensor x, int exponent, *, float scale=1.) -> Tensor",
    "sample::add_": "(Tensor(a!) x, float amount) -> ()",
    "sample::add_unannounced": "(Tensor(a!) x, float amount) -> ()",
    "sample::place": "(Tensor x) -> str",
    "sample::first": "(Tensor(a) x) -> Tensor(a)",
    "sample::same": "(Tensor(a) x) -> Tensor(a)",
    "sample::note": "(int[](a!) seen) -> ()",
    "sample::mixed": "(Tensor[] parts, Tensor? weight, int[] sizes, int[]? dims=None,"
    " str label='a', Scalar shift=0, ScalarType? dtype=None, bool[2] flags=[True, False])"
    " -> (Tensor[], str, int)",
    "older::twice": "(Tensor x) -> Tensor",
    "older::sum": "(int a, int b=2) -> int",
}
for name, schema in SCHEMAS.items():
    torch.library.define(name, schema)


class Extended(nn.Module):
    """Calls the operators of operators.cpp."""

    def forward(self, x: Tensor):
        return torch.ops.sample.power(x, 2, scale=3.0)

    @torch.jit.export
    def kernels(self, x: Tensor):
        return self.forward(x), torch.ops.sample.place(x)

    @torch.jit.export
    def writes(self, x: Tensor):
        a, b = torch.ones(2), torch.ones(2)
        before = a * 2 + b * 2
        torch.ops.sample.add_(a, 1.0)
        torch.ops.sample.add_unannounced(b, 2.0)
        return before, a * 2, b * 2

    @torch.jit.export
    def aliases(self, x: Tensor):
        a, b = torch.ones(2, 2), torch.ones(2)
        torch.ops.sample.first(a).add_(1)
        torch.ops.sample.same(b).add_(2)
        seen = [1]
        torch.ops.sample.note(seen)
        return a + 0, b + 0, seen

    @torch.jit.export
    def kinds(self, x: Tensor):
        a, label, code = torch.ops.sample.mixed([x, -x], None, [1, 3])
        b, other, _ = torch.ops.sample.mixed([x], x, [3, 1], [1], "b", 0.5, torch.float64)
        return a[1], b[0], label + other, code + torch.ops.older.sum(10), torch.ops.older.twice(x)

    @torch.jit.export
    def forces(self, x: Tensor):
        moving = x.detach().requires_grad_()
        energy = torch.ops.sample.power(moving.sin(), 3).exp().sum()
        return torch.autograd.grad([energy], [moving])[0], energy.detach()


def files_in(folder: Path) -> Path:
    Keeper.saved_in(folder)
    torch.jit.script(Extended()).save(folder / "extended.pt")
    holder = nn.Module()
    holder.register_parameter("0", nn.Parameter(torch.arange(4.0).view(2, 2).t()))
    holder.register_buffer("1", torch.tensor([7, 8], dtype=torch.int16))
    torch.jit.save(torch.jit.script(holder), folder / "given.pt", _extra_files={"note": "hello"})
    return folder
