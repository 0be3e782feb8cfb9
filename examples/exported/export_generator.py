"""Exports a language model from the Hugging Face Hub as one step with a key-value cache.

    python export_generator.py HuggingFaceTB/SmolLM2-135M generator.pt2

This step needs PyTorch and transformers. `generate.py` then needs neither.
"""

import json
import sys
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.export import Dim


class Step(nn.Module):
    """From new tokens and the cache of those before, to the next token's scores and a new cache."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    def forward(self, ids: Tensor, past: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        cache = transformers.DynamicCache()
        for layer in range(len(past) // 2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        scores = self.model(ids, past_key_values=cache, use_cache=True, logits_to_keep=1).logits
        layers: list[Any] = cache.layers
        return scores[0, -1], [part for layer in layers for part in (layer.keys, layer.values)]


def main(name: str, path: str) -> None:
    step, tokenizer = Step(name).eval(), transformers.AutoTokenizer.from_pretrained(name)
    with torch.no_grad():
        _, past = step(torch.arange(5)[None], [])
    # Each tensor of the cache is [1, heads, tokens so far, features].
    sizes = {"ids": {1: Dim.DYNAMIC}, "past": [{2: Dim("length")}] * len(past)}
    program = torch.export.export(step, (torch.arange(3)[None], past), dynamic_shapes=sizes)
    settings = {
        "end": tokenizer.eos_token_id,
        "cache": [[1, part.size(1), 0, part.size(3)] for part in past],
    }
    files = {
        "tokenizer.json": tokenizer.backend_tokenizer.to_str(),
        "settings.json": json.dumps(settings),
    }
    torch.export.save(program, path, extra_files=files)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
