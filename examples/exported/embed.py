"""Prints how like the first sentence each of the others is, from -1 to 1.

    python embed.py embedder.pt2 "A cat is asleep." "The kitten naps." "Rates rose again."

It needs rushlight, `tokenizers`, and a model from `export_embedder.py`.
"""

import sys

import numpy as np
import rushlight
from tokenizers import Tokenizer


def main(path: str, *sentences: str) -> None:
    model = rushlight.load(path)
    tokenizer = Tokenizer.from_buffer(model.extra_files()["tokenizer.json"])
    batch = tokenizer.encode_batch(list(sentences))
    ids = np.array([sentence.ids for sentence in batch])
    mask = np.array([sentence.attention_mask for sentence in batch])
    first, *others = model(ids, mask).numpy()
    for sentence, vector in zip(sentences[1:], others):
        print(f"{first @ vector:9.6f}  {sentence}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
