"""Chains of concatenations, which a plan lets share one buffer."""

import pytest
import torch

IMPORTS = "from typing import List\n\nimport torch\nfrom torch import Tensor\n"
DECODER = f"""{IMPORTS}
def forward(k: Tensor, x: Tensor):
    v = k * 2
    for i in range(6):
        k = torch.cat([k, x.sin()], 2)
        v = torch.cat([v, x], 2)
        x = torch.nn.functional.scaled_dot_product_attention(x, k, v)
    return x, k
"""
FEATURES = f"""{IMPORTS}
def forward(x: Tensor, w: Tensor):
    features = [x.relu()]
    for i in range(5):
        features.append(torch.conv2d(torch.cat(features, 1).tanh(), w[:, : 16 * (i + 1)]))
    return torch.cat(features, 1)
"""


def test_a_cache_is_copied_once(rushlight):
    args = torch.randn(2, 3, 40, 16), torch.randn(2, 3, 1, 16)
    rushlight.check(DECODER, *args)
    lines = rushlight.plan(DECODER, *args).splitlines()
    assert len([line for line in lines if "= loop(" in line and "[2, 3, 1, 16]" not in line]) == 2


def test_a_list_that_is_joined_again_is_copied_once(rushlight):
    args = torch.randn(2, 16, 9, 9), torch.randn(16, 80, 1, 1) / 8
    rushlight.check(FEATURES, *args, reshapes=False)
    # Once for each part, and once more from channels-last to the strides of the result.
    assert rushlight.kernels(FEATURES, *args).count("aten::cat") <= 7


HAZARDS = {
    "old and new are returned": "b = cat([a, y]); c = cat([b, x]); return b, c",
    "a view of the old is returned": "b = cat([a, y]); return a[0], b",
    "the old is written later": "b = cat([a, y]); a[0] += 1; return a * 1, b",
    "the old is overwritten": "b = cat([a, y]); a.add_(1); return a * 1, b",
    "the new is written in part": "b = cat([a, y]); b[1, 1] = 7; return a * 1, b",
    "the new is overwritten": "b = cat([a, y]); b.mul_(3); return a * 1, b",
    "a later one is written": "b = cat([a, y]); c = cat([b, x]); c[:, :2] = 7; return a * 1, c",
    "the old is read": "b = cat([a, y]); c = cat([b, x]); return a.sum(1), b.flatten() * 1, c",
    "a fork": "b = cat([a, y]); c = cat([a, x]); return cat([b, x]), cat([c, y])",
    "twice in one": "b = cat([a, a]); return cat([b, a.flip(1), b])",
    "at the end": "b = cat([y, a]); return cat([x, b])",
    "another dimension": "b = torch.cat([a, a * 2], 2); return torch.cat([b, b + 1], 0)",
    "another dtype": "b = cat([a, y.double()]); return cat([b, x.double()])",
    "a part changes": "s = a.sum(1); x[0] += 1; return s, cat([x, y, x]) * 1",
    "the first join changes": "a[0] += 1; return a.sum(1), cat([x, y, x])",
    "the parts in another place": "return a.sum(1), torch.cat([x, y, x], 0), cat([x, y, y])",
}


@pytest.mark.parametrize("sizes", [(2, 3, 20), (3, 200, 300)])
def test_earlier_values_stay(rushlight, sizes):
    source = "def cat(parts: List[Tensor]):\n    return torch.cat(parts, 1)\n"
    for i, body in enumerate(HAZARDS.values()):
        lines = [f"x = p + {i}", f"y = q - {i}", "a = cat([x, y])", *body.split("; ")]
        source += f"\ndef case{i}(p: Tensor, q: Tensor):\n    " + "\n    ".join(lines) + "\n"
    calls = ", ".join(f"case{i}(p, q)" for i in range(len(HAZARDS)))
    source += f"\ndef forward(p: Tensor, q: Tensor):\n    return {calls}\n"
    p, q = torch.randint(-9, 9, (2, *sizes)).float()
    rushlight.check(IMPORTS + source, p.clone(), q.clone())
