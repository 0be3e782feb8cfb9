"""Times small operations on Python's tensors beside PyTorch's, in microseconds, as a table."""

import timeit

import rushlight
import torch

LINES = [
    "x + 1",
    "x[0]",
    "x[:, 1:3]",
    "x[x > 0]",
    "x.argmax()",
    "x.softmax(-1)",
    "x.topk(3)",
    "x.view(2, 20)",
    "x.size(0)",
]
CALLS = 2000


def microseconds(line: str, x: object) -> float:
    return min(timeit.repeat(line, globals={"x": x}, number=CALLS, repeat=25)) / CALLS * 1e6


def main() -> None:
    torch.set_num_threads(1)
    rushlight.set_thread_count(1)
    theirs = torch.randn(4, 10)
    ours = rushlight.tensor(theirs)
    print("| line | rushlight | PyTorch |\n|---|---|---|")
    for line in LINES:
        print(f"| `{line}` | {microseconds(line, ours):.2f} | {microseconds(line, theirs):.2f} |")


if __name__ == "__main__":
    main()
