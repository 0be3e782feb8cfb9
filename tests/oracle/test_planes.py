"""Many short rows, which a plan keeps in planes so that each row has a lane of a vector."""

import random
import re

import pytest
import torch

IMPORTS = "import torch\nfrom torch import Tensor\n"
ROTATION = f"""{IMPORTS}
def forward(q: Tensor, v: Tensor):
    w, u = q[:, 3:], q[:, :3]
    along = torch.bmm(u.view(-1, 1, 3), v.view(-1, 3, 1)).squeeze(-1)
    r = v * (2 * w * w - 1) - torch.cross(u, v, dim=-1) * w * 2 + u * along * 2
    return r / r.norm(p=2, dim=-1, keepdim=True)
"""
PAIRS = f"""{IMPORTS}
def forward(x: Tensor):
    d = x[:, None] - x[None]
    near = (d * d).sum(-1) < 1
    return (d * near[..., None]).sum(1), near
"""
MESSAGES = f"""{IMPORTS}
def forward(x: Tensor, edges: Tensor, y: Tensor, w: Tensor):
    x, y, w = x.requires_grad_(), y.requires_grad_(), w.requires_grad_()
    sent = x[edges[0]]
    scalars, vectors = sent[:, :8], sent[:, 8:].reshape(-1, 8, 3)
    parts = [
        (w.reshape(-1, 24)[:, :8] * scalars)[:, :, None] * y[:, None, :3],
        torch.einsum("eu,eui,eik->euk", w.reshape(-1, 24)[:, 8:16], vectors, y.view(-1, 3, 5)),
        torch.einsum("eu,eui,ei->eu", w.reshape(-1, 24)[:, 16:], vectors, y[:, 3:6]),
    ]
    messages = torch.cat([part.flatten(1) for part in parts], 1)
    total = torch.zeros(x.size(0), 72, dtype=x.dtype).index_add(0, edges[1], messages)
    return total.detach(), torch.autograd.grad([(total * total).sum()], [x, y, w])
"""
# Each takes and gives tensors of [rows, 3, 4].
STEPS = [
    "{a} = {b} * {c}[:, :1]",
    "{a} = {b} - {c}[:, :, 2:3]",
    "{a} = torch.max({b}, {c}[:1])",
    "{a} = {b} + {c}.sum(1, keepdim=True)",
    "{a} = {b} * {c}.amax(2, keepdim=True)",
    "{a} = {b} - {c}.mean(2, keepdim=True) * 4",
    "{a} = {b} @ ({c}.transpose(1, 2) @ {a})",
    "{a} = {b}[:, :, :3] @ {c}",
    "{a} = {b} @ m",
    "{a} = m[:3, :3] @ {b}",
    "{a} = {b} + {c}[:, :1] @ {a}[:, 1, :, None]",
    "{a} = {b}.transpose(1, 2).reshape(-1, 3, 4)",
    "{a} = {b}.reshape(-1, 4)[:, :1].view(-1, 3, 1) * {c}",
    "{a} = torch.cat([{b}[:, :, 1:], {c}[:, :, :1] * 2], 2)",
    "{a} = torch.stack([{b}[:, 2], {c}[:, 0] + 1, {a}[:, 1]], 1)",
    "{a} = torch.cat([{b}[5:], {c}[:5]]) * {a}[:, 1:2]",
    "{a} = {b}[order] * {c}[:, 2:]",
    "{a} = {b}.index_add(0, order // 2, {c} * {a}[:, :, :1])",
    "{a} = torch.where({b}[:, :1] > {c}, {a}, {c}[:, :, 3:])",
    "{a} = {b}.cumsum(1) - {c}.sum(0)",
    "{a} = ({b}.detach().long() * {c}.detach().long()[:, 1:2]).to({a}.dtype) + {a}",
    "{a} = {b}.clone(); {a}[:, 1] += {c}[:, 0, 1:2]",
    "{a} = {b} + 1; {a}[7:, :, :2] = {c}[:-7, :1, 2:] * 2",
]


def has_planes(plan):
    return re.search(r"\] by \[(1|\d+, 1), \d+.* = (loop|matmul)", plan) is not None


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("rows", [777, 8193])
def test_rotations(rushlight, dtype, rows):
    args = torch.randn(rows, 4, dtype=dtype), torch.randn(rows, 3, dtype=dtype)
    rushlight.check(ROTATION, *args)
    assert has_planes(rushlight.plan(ROTATION, *args))


def test_all_pairs(rushlight):
    points = torch.randint(-8, 8, (203, 3)) / 4
    rushlight.check(PAIRS, points)
    assert has_planes(rushlight.plan(PAIRS, points))


def test_messages_and_their_gradients(rushlight):
    def small(*sizes):
        return torch.randint(-2, 3, sizes).float()

    args = small(90, 32), torch.randint(90, (2, 1501)), small(1501, 15), small(1501, 24)
    rushlight.check(MESSAGES, *args)
    plan = rushlight.plan(MESSAGES, *args)
    assert has_planes(plan)
    assert len(re.findall(r"\[1501, 24\].* = loop\(\) \{0\}", plan)) == 1


def test_a_bad_index_between_steps_in_planes(rushlight):
    source = f"""{IMPORTS}
def forward(x: Tensor, index: Tensor):
    y = (x * x[:, :1] + x.sum(1, keepdim=True))[index]
    return y * y[:, 1:2]
"""
    index = torch.arange(9000).index_fill(0, torch.tensor(8000), 9000)
    rushlight.fails(source, torch.randn(9000, 3), index, words=["index 9000 is out of bounds"])


def random_program(rng):
    lines = []
    takes_gradients = rng.random() < 0.5
    if takes_gradients:
        lines.append("given = [x.requires_grad_(), y.requires_grad_()]")
    lines.append("z, w = x * 2, y - 1")
    for _ in range(rng.randint(3, 14)):
        target = rng.choice("zw" if not takes_gradients else "xyzw")
        others = rng.choices([name for name in "xyzw" if name != target], k=2)
        lines += rng.choice(STEPS).format(a=target, b=others[0], c=others[1]).split("; ")
        # Small whole numbers keep every sum exact, in any order.
        lines.append(f"{target} = {target}.clamp(-2.5, 2.5) * 2")
        if not takes_gradients and rng.random() < 0.2:
            lines.append(f"x[:, {rng.randrange(3)}] = {target}[:, 1]")
    if takes_gradients:
        lines.append("total = (z * w + x - y + given[0] * given[1]).sum()")
        lines.append("return z.detach(), torch.autograd.grad([total], given)")
    else:
        lines.append("return z, w[:, 1], x")
    body = "\n    ".join(lines)
    return f"{IMPORTS}def forward(x: Tensor, y: Tensor, m: Tensor, order: Tensor):\n    {body}\n"


def random_arguments(rng):
    rows = rng.choice([61, 640, 2049, 5003])
    dtype = rng.choice([torch.float32, torch.float64])
    x, y, m = (torch.randint(-2, 3, sizes).to(dtype) for sizes in [(rows, 3, 4)] * 2 + [(4, 4)])
    return x, y, m, torch.randperm(rows)


@pytest.mark.parametrize("seed", range(12))
def test_random_programs(rushlight, seed):
    rng = random.Random(seed)
    rushlight.check(random_program(rng), *random_arguments(rng), reshapes=False, strides=False)


def test_parts_of_reshapings_share_one_gradient(rushlight):
    source = f"""{IMPORTS}
def forward(x: Tensor, i: Tensor):
    y = x.requires_grad_() * 2
    kept = y.view(6, 4)
    parts = [y.view(4, 6)[i], y.view(2, 12)[:, 3:], kept[i, i], y.view(24)[i], y[1], kept[2:]]
    total = torch.stack([(part * part).sum() for part in parts]).sum()
    return torch.autograd.grad([total], [x, kept])
"""
    rushlight.check(source, torch.randn(2, 3, 4), torch.tensor([3, 0, 3]), reshapes=False)


def test_a_slice_is_read_without_the_rest_of_its_storage(rushlight):
    args = torch.randn(4000, 4), torch.randn(7001, 3)[500:4500]
    rushlight.check(ROTATION, *args)
    plan = rushlight.plan(ROTATION, *args)
    assert has_planes(plan)
    assert "7001" not in plan
