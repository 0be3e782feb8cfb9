"""Exports a sentence embedding model from the Hugging Face Hub, with its tokenizer inside.

    python export_embedder.py sentence-transformers/all-MiniLM-L6-v2 embedder.pt2

This step needs PyTorch and transformers. `embed.py` then needs neither.
"""

import sys

import torch
import transformers
from torch import Tensor, nn
from torch.export import Dim


class Embedder(nn.Module):
    """The mean of a sentence's tokens, with a length of one."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.encoder = transformers.AutoModel.from_pretrained(name)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return nn.functional.normalize((tokens * mask[..., None]).sum(1), dim=1)


def main(name: str, path: str) -> None:
    model, tokenizer = Embedder(name).eval(), transformers.AutoTokenizer.from_pretrained(name)
    longest = model.encoder.config.max_position_embeddings
    sentences = ["Two sentences", "of unequal length will do."]
    batch = tokenizer(
        sentences, padding=True, truncation=True, max_length=longest, return_tensors="pt"
    )
    sizes = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC(max=longest)}
    program = torch.export.export(
        model, (batch.input_ids, batch.attention_mask), dynamic_shapes=(sizes, sizes)
    )
    # The tokenizer keeps the padding and the truncation of its last call.
    torch.export.save(
        program, path, extra_files={"tokenizer.json": tokenizer.backend_tokenizer.to_str()}
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
