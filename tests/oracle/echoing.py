"""Passes inputs and results through the command, with a model that returns its argument."""

import torch


class Echo:
    def __init__(self, rushlight):
        self.rushlight = rushlight
        self.model = rushlight.save("from typing import Any\ndef forward(x: Any):\n    return x\n")

    def run(self, *words, status=0):
        return self.rushlight.command("run", self.model, *words, status=status)

    def __call__(self, word, *options):
        self.run(word, *options, "-o", "out.pt")
        return torch.load(self.rushlight.folder / "out.pt", weights_only=True)

    def each(self, words):
        return self(f"({', '.join(words)},)")

    def write(self, value, name, *options, status=0):
        torch.save(value, self.rushlight.folder / "in.pt")
        return self.run("in.pt", "-o", name, *options, status=status)

    def fails(self, word, *options):
        return self.run(word, *options, status=1).stderr
