"""Continues a text with the likeliest token, 32 times or up to its end.

    python generate.py generator.pt2 "Gravity is"

It needs rushlight, `tokenizers`, and a model from `export_generator.py`.
"""

import json
import sys

import numpy as np
import rushlight
from tokenizers import Tokenizer

MOST_TOKENS = 32


def main(path: str, prompt: str) -> None:
    model = rushlight.load(path)
    files = model.extra_files()
    tokenizer = Tokenizer.from_buffer(files["tokenizer.json"])
    settings = json.loads(files["settings.json"])
    text = new = tokenizer.encode(prompt).ids
    cache = [np.zeros(sizes, np.float32) for sizes in settings["cache"]]
    for _ in range(MOST_TOKENS):
        scores, cache = model(np.array([new]), cache)
        new = [int(scores.numpy().argmax())]
        if new == [settings["end"]]:
            break
        text = text + new
    print(tokenizer.decode(text))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
