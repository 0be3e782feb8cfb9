"""The kernels of resizing, pooling, padding, grid sampling and embedding bags."""

import pytest
import torch
from expressions import check_all, check_refused, program

F = "torch.nn.functional"
LAST = ".contiguous(memory_format=torch.channels_last)"
FLOATS = [torch.float32, torch.float64]


def spoiled(tensor):
    """With NaNs and infinities here and there."""
    flat = tensor.view(-1)
    for value in (float("nan"), float("inf"), -float("inf")):
        flat[torch.randint(len(flat), (len(flat) // 300 + 1,))] = value
    return tensor


def images(make):
    """Planes too large for a block, small ones, and pixels of few and of many channels."""
    tensors = {"large": make(1, 3, 101, 150), "small": make(2, 37, 7, 9), "mid": make(1, 9, 40, 35)}
    return tensors, [x + layout for x in tensors for layout in ("", LAST)] + ["mid[:, ::2, 1:]"]


@pytest.mark.parametrize("dtype", [*FLOATS, torch.uint8])
def test_resizing(rushlight, dtype):
    tensors, inputs = images(lambda *sizes: (torch.rand(sizes) * 256).to(dtype))
    if dtype.is_floating_point:
        tensors = {name: tensor / 256 for name, tensor in tensors.items()}
    modes = ["'nearest'", "'nearest-exact'", "'bilinear', align_corners=True", "'bicubic'"]
    modes += ["'bilinear', antialias=True", "'bicubic', antialias=True"]
    expressions = [
        f"{F}.interpolate({x}, {size}, mode={mode})"
        for x in inputs
        for mode in modes
        for size in ([130, 67], [5, 33], [7, 2])
    ]
    check_all(rushlight, expressions, **tensors)


def test_resized_ones_stay_ones(rushlight):
    ones = torch.ones(1, 40, 9, 11).contiguous(memory_format=torch.channels_last)
    model = program([f"{F}.interpolate(x, [23, 31], mode='bilinear')"], ["x"])
    assert rushlight.run(model, ones)[0].eq(1).all()


def test_resizing_lines_and_volumes(rushlight):
    expressions = [
        f"{F}.interpolate({x}, scale_factor={factor}, mode='{mode}')"
        for x, linear in [
            ("line", "linear"),
            ("lines", "linear"),
            ("lines.transpose(1, 2)", "linear"),
            ("volume", "trilinear"),
            ("volume.contiguous(memory_format=torch.channels_last_3d)", "trilinear"),
        ]
        for mode in ("nearest", linear, "area")
        for factor in (0.25, 2.0)
    ]
    expressions += [f"{F}.interpolate(volume[0].half(), [9, 50], mode='bilinear')"]
    expressions += [f"{F}.interpolate(volume[0].bfloat16(){LAST}, [60, 5])"]
    tensors = {"line": torch.rand(1, 1, 9000), "lines": torch.rand(1, 21, 1100)}
    check_all(rushlight, expressions, volume=torch.rand(1, 5, 12, 29, 40), **tensors)


@pytest.mark.parametrize("dtype", FLOATS)
def test_pooling_images(rushlight, dtype):
    tensors, inputs = images(lambda *sizes: spoiled(torch.randint(-4, 5, sizes).to(dtype)))
    windows = ["2, 2, 0", "3, 2, 1", "5, 1, 2", "[1, 4], [1, 3], [0, 2]", "[7, 1], 1, 0"]
    expressions = []
    for x in inputs:
        for i, window in enumerate(windows):
            expressions += [
                f"torch.max_pool2d({x}, {window}, 1, {i % 2 == 0})",
                f"torch._C._nn.max_pool2d_with_indices({x}, {window}, [1, 2], {i % 2 == 1})",
                f"{F}.avg_pool2d({x}, {window}, True, {i % 2 == 0})",
            ]
        expressions += [f"{F}.avg_pool2d({x}, 3, 1, 1, False, False, -7)"]
        for size in ([1, 1], [6, 11]):
            expressions += [
                f"{F}.adaptive_avg_pool2d({x}, {size})",
                f"torch._C._nn.adaptive_max_pool2d({x}, {size})",
            ]
    check_all(rushlight, expressions, **tensors)


def test_pooling_lines_and_volumes(rushlight):
    expressions = ["torch.max_pool2d((volume[0].nan_to_num(0., 0., 0.) + 4).byte(), 3, 2)"]
    for x, rank in [
        ("line", 1),
        ("lines", 1),
        ("volume", 3),
        ("volume[0]", 3),
        ("volume.contiguous(memory_format=torch.channels_last_3d)", 3),
    ]:
        for window in ["2, 2, 0", "3, 1, 1", "5, 4, 2"] + ["100, 90, 7"] * (rank == 1):
            expressions += [
                f"{F}.max_pool{rank}d({x}, {window}, 1, True)",
                f"{F}.max_pool{rank}d({x}.double(), {window}, 2)",
                f"{F}.max_pool{rank}d_with_indices({x}, {window})",
                f"{F}.avg_pool{rank}d({x}, {window}, True, False)",
            ]
        expressions += [f"{F}.adaptive_avg_pool{rank}d({x}, {size})" for size in (1, 5)]
    shapes = {"line": (1, 1, 9000), "lines": (2, 19, 700), "volume": (1, 5, 11, 30, 41)}
    tensors = {name: spoiled(torch.randint(-4, 5, s).float()) for name, s in shapes.items()}
    check_all(rushlight, expressions, **tensors)


def test_padding(rushlight):
    tensors, inputs = images(torch.randn)
    expressions = [
        f"{F}.pad({x}, {amounts}, '{mode}')"
        for mode in ("reflect", "replicate", "circular")
        for x, amounts in [
            *((x, [1, 2, 6, 0]) for x in inputs),
            ("large.flatten(2)", [300, 5]),
            ("mid.double()", [0, 0, 2, 1, 3, 3]),
        ]
    ]
    check_all(rushlight, expressions, **tensors)


@pytest.mark.parametrize("dtype", FLOATS)
def test_grid_sampling(rushlight, dtype):
    inputs = ["x", f"x{LAST}", "x[:, :3]", f"x[:, :2]{LAST}", "x[:, :7]", "x[:, :1, :1]"]
    expressions = [
        f"torch.grid_sampler({x}, {grid}, {mode}, {outside}, {(mode + outside) % 2 == corners})"
        for x, grid, modes in [
            *((x, "grid[..., :2]", 3) for x in inputs),
            ("x", "grid[:, :1, :3, :2]", 3),
            ("x.view(2, 7, 5, 9, 11)", "grid[:, None]", 2),
            ("x.view(2, 1, 35, 9, 11)", "grid[:, None]", 2),
        ]
        for mode in range(modes)
        for outside in range(3)
        for corners in range(2)
    ]
    # Coordinates that need no rounding, and some halfway between pixels.
    grid = torch.randint(-200, 200, (2, 13, 23, 3)).to(dtype) / 64
    check_all(rushlight, expressions, x=torch.rand(2, 35, 9, 11, dtype=dtype), grid=grid)


def test_grid_sampling_keeps_infinities_in_their_place(rushlight):
    expressions = [
        f"torch.grid_sampler({x}, grid, {mode}, 0, True)"
        for x in ("x", "x[:, :2]")
        for mode in range(2)
    ]
    x = spoiled(torch.rand(1, 20, 9, 9))
    x[:, :, 0, 0] = float("inf")
    grid = torch.randint(-100, 100, (1, 9, 9, 2)) / 64
    grid[0, 0, :2] = torch.tensor([[1e30, 0], [0, -3e9]])
    check_all(rushlight, expressions, x=x, grid=grid)


def test_grid_sampling_at_coordinates_that_are_not_finite(rushlight):
    expressions = [
        f"torch.grid_sampler({operands}, {mode}, {outside}, False)"
        for operands in ("x, grid[..., :2]", "x[:, None], grid[:, None]")
        for mode in range(2)
        for outside in range(3)
    ]
    grid = torch.randint(-64, 64, (1, 4, 9, 3)) / 64
    grid[0, 0, :3, 0] = torch.tensor([float("nan"), float("inf"), -float("inf")])
    check_all(rushlight, expressions, x=torch.rand(1, 2, 5, 6), grid=grid)


@pytest.mark.parametrize("dtype", [*FLOATS, torch.float16, torch.bfloat16])
def test_bags(rushlight, dtype):
    bags = "torch.embedding_bag(table[:, :{}], ids, starts, False, {}, False, {}, {}, {})[{}]"
    expressions = []
    for width in (1, 7, 16, 50, 100, 150):
        expressions += [bags.format(width, mode, None, False, None, 0) for mode in range(3)]
        expressions += [bags.format(width, mode, None, True, 3, 0) for mode in range(3)]
        expressions += [bags.format(width, 0, "weights", False, None, 0)]
    if dtype in FLOATS:
        expressions += [bags.format(20, 2, None, False, 3, part) for part in (1, 2, 3)]
    tensors = {
        "table": torch.randint(-4, 5, (9, 150)).to(dtype),
        "ids": torch.randint(9, (40,)),
        "starts": torch.tensor([0, 0, 1, 9, 9, 24, 40]),
        "weights": torch.randint(-1, 2, (40,)).to(dtype),
    }
    check_all(rushlight, expressions, meta=False, **tensors)


def test_bad_bags_are_refused(rushlight):
    refused = {
        "torch.embedding_bag(table, ids + 1, starts)": "out of range",
        "torch.embedding_bag(table, ids - 1, starts)": "out of range",
        "torch.embedding_bag(table, ids, starts + 1)": "offsets must",
        "torch.embedding_bag(table, ids, starts * 9)": "offsets must",
    }
    ids, starts = torch.tensor([0, 3, 1]), torch.tensor([0, 2])
    check_refused(rushlight, refused, table=torch.rand(4, 20), ids=ids, starts=starts)


def test_bags_read_every_kind_of_float16(rushlight):
    table = torch.arange(-(2**15), 2**15, 31).short()[:2100].view(torch.float16).view(100, 21)
    table[0, :2] = torch.tensor([float("inf"), -float("inf")])
    expression = "torch.embedding_bag(table, ids, ids)[0].float() * 2**24"
    check_all(rushlight, [expression], table=table, ids=torch.arange(100))


def test_folding(rushlight):
    expressions = [
        f"{F}.fold({F}.unfold({x}, {window}), [19, 37], {window})"
        for x in ("x", "x[0].double()")
        for window in ("3, 1, 1, 1", "4, 1, 0, 4", "[2, 3], [3, 2], [1, 4], [2, 3]", "2, 1, 0, 5")
    ]
    check_all(rushlight, expressions, x=spoiled(torch.randn(2, 3, 19, 37)))
