"""The optimizer changes no answer, and does fuse what it should."""

import random
import re

import pytest
import torch
from harness import assert_same, import_source, pytorch_result, random_block
from torch import Tensor, nn


def randomized(module):
    torch.manual_seed(0)
    for name, tensor in module.state_dict().items():
        if tensor.is_floating_point():
            tensor.uniform_(*((0.5, 1.5) if "running_var" in name else (-0.3, 0.3)))
    return module.eval()


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 24, 3), nn.BatchNorm2d(24), nn.ReLU(inplace=True))
        self.pool = nn.MaxPool2d(3, 2, 1)
        self.wide = nn.Sequential(nn.Conv2d(24, 24, 3, padding=1), nn.BatchNorm2d(24))
        self.narrow = nn.Conv2d(24, 24, 5, padding=2, groups=24)
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(24, 24, 1), nn.Hardsigmoid())

    def forward(self, x: Tensor):
        x = self.pool(self.stem(x))
        y = self.wide(x)
        y += x
        y = self.narrow(y.relu_())
        y = y * torch.sigmoid(y)
        return y * self.gate(y)


def test_convolutions_take_what_follows_them(rushlight):
    assert rushlight.kernels(randomized(Residual()), torch.randn(1, 3, 37, 30)) == [
        "fused[conv2d, batch_norm, relu_]",
        "aten::max_pool2d",
        "fused[conv2d, batch_norm, add_, relu_]",
        "fused[conv2d, sigmoid, mul]",
        "aten::adaptive_avg_pool2d",
        "fused[conv2d, hardsigmoid]",
        "aten::mul.Tensor",
    ]


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_results_leave_with_pytorchs_strides(rushlight, layout, dtype):
    image = torch.randn(2, 3, 37, 30, dtype=dtype).contiguous(memory_format=layout)
    rushlight.check(randomized(Residual()).to(dtype), image, meta=True)


def test_a_kernel_that_declines_leaves_the_work_to_its_operators(rushlight):
    class Broadcasting(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = nn.Conv2d(3, 20, 1), nn.Conv2d(20, 20, 3)

        def forward(self, x: Tensor, other: Tensor):
            return (self.second(self.first(x)) + other).relu()

    model = rushlight.save(randomized(Broadcasting()))
    image = torch.randn(2, 3, 6, 7)
    for other in (
        torch.randn(20, 1, 1),
        torch.randint(3, (2, 20, 4, 5)),
        torch.randn(5, 4, 20, 2).permute(3, 2, 1, 0),
    ):
        rushlight.check(model, image, other)
    rushlight.check(model, image[0], torch.randn(20, 4, 5))
    rushlight.fails(model, image, torch.randn(9), words=["broadcast", "aten::add", "+ other"])


def test_an_infinity_stays_inside_its_windows(rushlight):
    image = torch.randn(1, 32, 24, 24)
    image[0, 3, 9, 9] = float("inf")
    result = rushlight.check(randomized(nn.Conv2d(32, 32, 3, padding=1)), image)
    assert (~result.isfinite()).sum() == 32 * 9


def test_a_huge_value_does_not_swamp_its_neighbours(rushlight):
    image = torch.randn(1, 32, 24, 24)
    image[0, 3, 9, 9] = -1e9
    rushlight.check(randomized(nn.Conv2d(32, 32, 3, padding=1)), image)


def test_nothing_moves_past_a_write(rushlight):
    class Overwriting(nn.Module):
        def __init__(self):
            super().__init__()
            self.layer = nn.Linear(4, 4)

        def forward(self, x: Tensor, same: Tensor):
            y, z = self.layer(x), x * 2
            same.add_(1)
            return y.relu(), z.tanh(), x

    x = torch.randn(3, 4)
    rushlight.check(randomized(Overwriting()), x, x)


def test_a_weight_written_under_another_name_is_not_frozen(rushlight):
    class Tied(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("scale", torch.ones(2, 3))
            self.register_buffer("row", self.scale[0])

        def forward(self, trips: int):
            seen: list[float] = []
            for _ in range(trips):
                self.row.add_(1)
                seen.append(float((self.scale * 2).sum()))
            return seen

    assert rushlight.check(Tied(), 3) == [18, 24, 30]


def test_fresh_values_stay_fresh(rushlight):
    def accumulate(trips: int):
        kept: list[tuple[Tensor, list[int], Tensor]] = []
        for trip in range(trips):
            zeros, counts = torch.zeros(2), [0]
            zeros[0] += trip
            counts[0] += trip
            kept.append((zeros, counts, torch.ones(2)))
        kept[0][2].mul_(5)
        return kept

    rushlight.check(accumulate, 3)


def test_a_fold_that_fails_waits_for_its_branch(rushlight):
    def guarded(taken: bool):
        if taken:
            return torch.zeros(2, 3).view(7)
        return torch.ones(1)

    rushlight.check(guarded, False)
    rushlight.fails(guarded, True, words=["7", "view"])


def test_a_fused_chain_rounds_and_wraps_at_each_step(rushlight):
    def chain(small: Tensor, half: Tensor):
        return (small * 9 + 100) // 7, (half + 2048) - 2048

    halves = torch.linspace(-3, 3, 41, dtype=torch.float16)
    rushlight.check(chain, torch.arange(200, dtype=torch.uint8), halves, rtol=0, atol=0)


STATEMENTS = [
    "{a} = {b} + {c}",
    "{a} = torch.tanh({b} * {c} - 0.5)",
    "{a} = torch.relu({b}) * 0.5",
    "{a} = torch.where({b} > 0, {c}, torch.ones(4, 4))",
    "{a} = ({b} - {c}).relu_().mul_(0.25)",
    "{a} = torch.tanh(torch.nn.functional.linear({b}, torch.ones(4, 4) / 4) + {c})",
    "{a} = {b}.cumsum(0) * 0.25 - {b}.cumsum(0).t() * 0.125",
    "{a} = {c} * 0.5 + p.flip(0) * q.t().sum(0).tanh()",
    "{a} = torch.softmax({b}.tanh() @ {c}.tanh().t() / 2 + q, -1) @ {c}",
    "{a} = ({b}[None] @ {c}[None].tanh()).softmax(-1).matmul(p[None])[0]",
    "{a} = torch.cat([{b}[:2], {c}[2:]])",
    "{a} = {b}",
    "{a} = {b}.t()",
    "{a} = {b}.contiguous()",
    "{a} = {b}.to(torch.float32)",
    "{a} = {b}.reshape(16).view(4, 4)",
    "{a} = torch.dropout({b}, 0.5, False)",
    "{a} = torch.zeros(4, 4)",
    "{a}, {b} = {b}, {a}",
    "{a} = ({b}, {c})[1]",
    "{a} = [{b}, {c}][trips % 2]",
    "{a}.mul_(0.5)",
    "{a}.add_({b} * 0.25)",
    "{a}[1] = {b}[2].clone()",
    "{a}[:, 2:].neg_()",
    "kept.append({a})",
    "kept[-1].sub_(1)",
    "{a} = kept[0]",
]


def random_program(seed, functions):
    rng = random.Random(seed)
    lines = ["import torch", "from torch import Tensor"]
    for number in range(functions):
        body = ["w, x = p.clone(), q.clone()", "y, z = w, torch.ones(4, 4)", "kept = [x]"]
        body += [*random_block(rng, STATEMENTS, 0, 12), "return [w, x, y, z, kept[-1]]"]
        lines.append(f"def f{number}(p: Tensor, q: Tensor, trips: int, flag: bool):")
        lines += [f"    {line}" for line in body]
    calls = ", ".join(f"f{number}(p, q, trips, flag)" for number in range(functions))
    lines += ["def forward(p: Tensor, q: Tensor, trips: int, flag: bool):", f"    return [{calls}]"]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(4))
def test_random_programs_with_views_and_writes(rushlight, seed):
    source = random_program(seed, functions=40)
    python = {}
    exec(source, python)
    torch.manual_seed(seed)
    args = torch.randn(4, 4), torch.randn(4, 4), 2 + seed % 2, seed < 2
    rushlight.check(source, *args, expected=python["forward"](*args))


def test_each_trip_makes_its_own_tensor(rushlight):
    def compare(trips: int):
        last = torch.ones(1)
        seen: list[bool] = []
        for _ in range(trips):
            made = torch.zeros(1)
            seen += [made is last, last in {made: 0}]
            last = made
        return seen

    rushlight.check(compare, 3, expected=[False] * 6)


def test_a_line_keeps_the_layout_that_its_weight_gives_it(rushlight):
    class Line(nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = nn.Parameter(torch.randn(6, 3, 4).transpose(1, 2))

        def forward(self, x: Tensor):
            return torch.conv1d(x, self.weight).relu()

    rushlight.check(Line(), torch.randn(2, 4, 9))


class Notes:
    def __init__(self, held: Tensor):
        self.held = held


def test_an_object_made_by_the_call_leaves_other_weights_frozen(rushlight):
    class Noting(nn.Module):
        def __init__(self):
            super().__init__()
            self.layer = nn.Linear(4, 4)

        def forward(self, x: Tensor, trips: int):
            notes = Notes(x.clone())
            for _ in range(trips):
                notes.held.add_(self.layer(notes.held).relu())
            return notes.held

    class Leaking(Noting):
        def forward(self, x: Tensor, trips: int):
            notes = Notes(self.layer.weight)
            for _ in range(trips):
                notes.held.mul_(2)
                x = self.layer(x).relu()
            return x

    assert "aten::linear(%0, float32[4, 4], " in re.sub(r"%\w+", "%0", rushlight.graph(Noting()))
    for model in (Noting(), Leaking()):
        rushlight.check(randomized(model), torch.randn(3, 4), 3)


def test_attention_and_instance_norm_are_pure_in_evaluation(rushlight):
    class Constant(nn.Module):
        def __init__(self):
            super().__init__()
            self.table = nn.Parameter(torch.randn(1, 3, 4))
            self.norm = nn.InstanceNorm1d(3, track_running_stats=True)

        def forward(self, x: Tensor):
            table = self.norm(self.table)
            return x + nn.functional.scaled_dot_product_attention(table, table, table)

    model = rushlight.save(randomized(Constant()))
    graph = rushlight.graph(model)
    assert "aten::instance_norm" not in graph and "aten::scaled_dot" not in graph
    rushlight.check(model, torch.randn(3, 4))


def test_a_write_without_gradients_keeps_the_flag_of_its_tensor(rushlight):
    source = """
        import torch

        def forward(x: torch.Tensor):
            doubled = x.clone().requires_grad_() * 2
            with torch.no_grad():
                clamped = doubled.clamp_(0, 1)
            return clamped.requires_grad
    """
    rushlight.check(source, torch.randn(2), expected=True)


def test_calls_that_multiply_are_not_all_inlined(rushlight):
    lines = ["def f0(x: int):", "    return x"]
    for level in range(60):
        lines += [f"def f{level + 1}(x: int):", f"    return f{level}(f{level}(x))"]
    lines += ["def forward(x: int):", "    return f60(x) if x > 5 else x + 1"]
    rushlight.check("\n".join(lines), 1, expected=2)


@pytest.mark.parametrize("term", ["torch.full([1000000], {}.0)", "x.new_full([1000000], {})"])
def test_folded_and_fused_terms_do_not_pile_up(rushlight, term):
    lines = ["import torch", "def forward(x: torch.Tensor):", "    total = x"]
    lines += [f"    total = total + {term.format(step)}" for step in range(40)]
    source = "\n".join([*lines, "    return total[0]"])
    result = rushlight.run(source, torch.zeros(1), options=["--memory-limit", "64M"])
    assert result == sum(range(40))


IMAGE_STATEMENTS = [
    "{a} = self.wide({b})",
    "{a} = self.norm(self.wide({b})).relu_()",
    "{a} = torch.tanh(self.norm(self.apart({b})) + {c})",
    "{a} = self.turned({b}).add_({c}).clamp(-1, 1)",
    "{a} = ({c} * 0.5).add_(self.point({b}))",
    "{a} = self.point({b}) + self.wide({c})",
    "{a} = torch.nn.functional.hardswish(self.apart({b}))",
    "{a} = self.across({b}).relu() + {c}",
    "{a} = self.line({b}.flatten(2)).sigmoid().view({b}.shape)",
    "{a} = torch.max_pool2d({b}, 3, 1, 1)",
    "{a} = torch.nn.functional.avg_pool2d({b}, 3, 1, 1)",
    "{a} = {b} * self.point(torch.nn.functional.adaptive_avg_pool2d({c}, 1)).sigmoid()",
    "{a} = torch.where({b} > 9, {c}, {b} * 0.5)",
    "{a} = ({b}.double() * {c}).tanh().float()",
    "{a} = {b} + {c}.new_ones({c}.size())",
    "{a} = {b} * self.gain + self.state",
    "{a} = self.norm({b})",
    "{a} = {b}",
    "{a} = {b}.transpose(2, 3)",
    "{a} = {b}.contiguous()",
    "{a} = {b}.contiguous(memory_format=torch.channels_last)",
    "{a} = torch.cat([{b}[:, :8], {c}[:, 8:]], 1)",
    "{a} = self.state",
    "{a}.mul_(0.5)",
    "{a}[:, 1].neg_()",
    "self.state = {a}",
    "self.state.mul_(-0.5)",
    "self.gain = -self.gain",
    "self.point.weight.mul_(-1)",
    "self.norm.running_mean.add_(0.125)",
]

IMAGE_MODULE = """
import torch
from torch import Tensor, nn

class Net{number}(nn.Module):
    def __init__(self):
        super().__init__()
        self.wide, self.point = nn.Conv2d(16, 16, 3, padding=1), nn.Conv2d(16, 16, 1)
        self.apart, self.norm = nn.Conv2d(16, 16, 3, padding=1, groups=16), nn.BatchNorm2d(16)
        self.turned = nn.Conv2d(16, 16, 3, padding=1).to(memory_format=torch.channels_last)
        self.line, self.across = nn.Conv1d(16, 16, 3, padding=1), nn.Linear(6, 6)
        self.gain, self.state = 0.5, torch.randn(2, 16, 6, 6)

    def forward(self, p: Tensor, q: Tensor, trips: int, flag: bool):
        w, x, y, z = self.wide(p), self.point(q), self.apart(p), q.clone()
        {body}
        return [w.clone(), x * 2, y.clone(), self.point(z)]
"""


class Twice(nn.Module):
    """Calls each net twice, so that the second call meets the state that the first has left."""

    def __init__(self, nets):
        super().__init__()
        self.nets = nn.ModuleList(nets)

    def forward(self, p: Tensor, q: Tensor, trips: int, flag: bool):
        results: list[list[Tensor]] = []
        for net in self.nets:
            for call in range(2):
                results.append(net(p, q, trips, flag == (call == 0)))
        return results


def random_nets(rushlight, seed, count):
    rng = random.Random(seed)
    bodies = ["\n        ".join(random_block(rng, IMAGE_STATEMENTS, 0, 8)) for _ in range(count)]
    text = "".join(IMAGE_MODULE.format(number=i, body=body) for i, body in enumerate(bodies))
    source = import_source(rushlight.save(text))
    torch.manual_seed(seed)
    return Twice([getattr(source, f"Net{i}")() for i in range(count)]).eval().requires_grad_(False)


@pytest.mark.parametrize("seed", range(2))
def test_random_modules_with_layouts_and_state(rushlight, seed):
    model = random_nets(rushlight, seed, count=12)
    path = rushlight.save(model)
    p, q = torch.randn(2, 2, 16, 6, 6)
    args = p, q.contiguous(memory_format=torch.channels_last) if seed % 2 else q, 2, True
    rushlight.check(path, *args, expected=model(*args))


@pytest.mark.parametrize(("batch", "threads"), [(3, "1"), (5, "2"), (32, "2")])
def test_a_batch_goes_through_the_layers_an_image_at_a_time(rushlight, batch, threads):
    model, images = rushlight.save(randomized(Residual())), torch.randn(batch, 3, 90, 70)
    assert f"for each 1 of {batch} rows" in rushlight.plan(model, images)
    result = rushlight.run(model, images, options=["--threads", threads])
    assert_same(result, pytorch_result(model, [images]))


def test_work_on_the_host_is_shared_only_once_its_operands_are_computed(rushlight):
    def on_host(x: Tensor):
        return [
            torch.lgamma(x * 2),
            torch.linalg.inv(x / 64 + torch.eye(64)),
            torch.fft.rfft(x - 1).abs(),
            torch.special.zeta(x + 1, x + 2),
        ]

    model, x = rushlight.save(on_host), torch.rand(32, 64, 64, dtype=torch.float64) + 0.5
    for _ in range(4):
        assert_same(rushlight.run(model, x, options=["--threads", "4"]), on_host(x))
