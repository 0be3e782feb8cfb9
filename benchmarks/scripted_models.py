"""Benchmark models that tracing cannot capture: they loop, or take their own gradients."""

import torch
from torch import Tensor, nn


class NormalizedLstm(nn.Module):
    """An LSTM with layer norm, which no library operator has, so that its steps are written out."""

    def __init__(self, inputs: int = 192, width: int = 256) -> None:
        super().__init__()
        self.width = width
        self.from_input = nn.Linear(inputs, 4 * width)
        self.from_state = nn.Linear(width, 4 * width, bias=False)
        self.gate_norm = nn.LayerNorm(4 * width)
        self.cell_norm = nn.LayerNorm(width)

    def forward(self, frames: Tensor) -> Tensor:
        hidden = cell = frames.new_zeros(frames.size(1), self.width)
        history = []
        for time in range(frames.size(0)):
            sums = self.gate_norm(self.from_input(frames[time]) + self.from_state(hidden))
            write, retain, read, content = sums.chunk(4, dim=1)
            cell = cell * retain.sigmoid() + content.tanh() * write.sigmoid()
            hidden = self.cell_norm(cell).tanh() * read.sigmoid()
            history.append(hidden)
        return torch.stack(history)


class CachedLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.SiLU(), nn.Linear(4 * width, width)
        )

    def forward(self, token: Tensor, cache: Tensor) -> tuple[Tensor, Tensor]:
        """`cache` is [keys or values, heads, tokens so far, features]."""
        parts = self.project(token).view(3, cache.size(1), 1, cache.size(3))
        cache = torch.cat([cache, parts[1:]], dim=2)
        heard = nn.functional.scaled_dot_product_attention(parts[:1], cache[:1], cache[1:])
        token = token + self.mix(heard.reshape(1, -1))
        return token + self.think(token), cache


class Generator(nn.Module):
    """Four transformer layers that write 48 tokens, each the likeliest after the last."""

    def __init__(self, width: int = 256) -> None:
        super().__init__()
        self.words = nn.Embedding(5000, width)
        self.layers = nn.ModuleList(CachedLayer(width) for _ in range(4))
        self.choose = nn.Linear(width, 5000)

    def forward(self, start: Tensor) -> Tensor:
        caches = [self.words.weight.new_zeros(2, 4, 0, 64) for _ in range(len(self.layers))]
        text = [start[0]]
        for _ in range(48):
            token = self.words(text[-1])
            for depth, layer in enumerate(self.layers):
                token, cache = layer(token, caches[depth])
                caches[depth] = cache
            text.append(self.choose(token).argmax(1))
        return torch.cat(text)


class MessageLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.by_distance = nn.Sequential(nn.Linear(24, width), nn.SiLU(), nn.Linear(width, width))
        self.digest = nn.Sequential(nn.Linear(width, width), nn.Tanh())

    def forward(self, atoms: Tensor, pairs: Tensor, shells: Tensor) -> Tensor:
        sent = atoms.index_select(0, pairs[:, 1]) * self.by_distance(shells)
        return atoms + self.digest(torch.zeros_like(atoms).index_add(0, pairs[:, 0], sent))


class Potential(nn.Module):
    """Forces on a cluster of like atoms, from three rounds of messages between neighbours."""

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.atom = nn.Parameter(torch.randn(1, width))
        self.layers = nn.ModuleList(MessageLayer(width) for _ in range(3))
        self.energy = nn.Linear(width, 1)

    def forward(self, places: Tensor) -> Tensor:
        apart = torch.cdist(places, places, compute_mode="donot_use_mm_for_euclid_dist")
        pairs = ((apart > 0) & (apart < 5)).nonzero()
        moving = places.detach().requires_grad_()
        lengths = (moving[pairs[:, 0]] - moving[pairs[:, 1]]).square().sum(1, keepdim=True).sqrt()
        radii = torch.linspace(0, 5, 24, device=places.device)
        shells = torch.exp(-8 * (lengths - radii).square()) * (1 - lengths / 5)
        atoms = self.atom.expand(places.size(0), -1)
        for layer in self.layers:
            atoms = layer(atoms, pairs, shells)
        slope = torch.autograd.grad([self.energy(atoms).sum()], [moving])[0]
        assert slope is not None
        return -slope
