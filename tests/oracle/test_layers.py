"""Normalization, attention, embeddings, resampling and losses."""

import pytest
import torch
from expressions import check_all, check_refused

LAST = ".contiguous(memory_format=torch.channels_last)"
ATTEND = "torch._C._nn.scaled_dot_product_attention"


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
def test_normalization(rushlight, dtype):
    expressions = []
    for x in (
        "x",
        f"x{LAST}",
        "x.transpose(2, 3)",
        "x[0].transpose(0, 2).contiguous().permute(1, 2, 0)",
    ):
        expressions += [
            f"torch.batch_norm({x}, w, b, b, w, False, 0.1, 1e-3, False)",
            f"torch.batch_norm({x}, None, b, None, None, True, 0.1, 1e-5, False)",
            f"torch.instance_norm({x}, w, None, None, None, True, 0.1, 1e-5, False)",
            f"torch.instance_norm({x}, None, None, b, w, False, 0.1, 1e-5, False)",
            f"torch.group_norm({x}, 2, w, b)",
            f"torch.layer_norm({x}, {x}.shape[1:])",
            f"torch.layer_norm({x}.transpose(1, -1), [4], w, b, 1e-2)",
            f"torch.rms_norm({x}.transpose(1, -1), [4], w)",
            f"torch.softmax({x}, 1)",
            f"torch.log_softmax({x}, -1, torch.float64)",
            f"torch._C._nn.glu({x}, 1)",
            f"torch.prelu({x}, b)",
        ]
    expressions += [
        "torch.softmax(x[0, 0, 0, 0], 0)",
        "torch.log_softmax(x[:, :0], 1)",
        "torch.layer_norm(x[:0], [5])",
        "torch.batch_norm(x, w.float(), None, b.float(), w.float(), False, 0.1, 1e-5, False)"
        if dtype != torch.float64
        else "torch._weight_norm(x, w.view(1, 4, 1, 1), 1)",
    ]
    x, w, b = (t.to(dtype) for t in (torch.randn(2, 4, 3, 5), torch.rand(4) + 1, torch.randn(4)))
    check_all(rushlight, expressions, x=x, w=w, b=b)


def test_training_writes_the_running_statistics(rushlight):
    expressions = [
        "mean * 1",
        "torch.batch_norm(x, None, None, mean, var, True, 0.3, 1e-5, False)",
        "mean * 1",
        "torch.instance_norm(x, None, None, mean, var, True, 0.2, 1e-5, False)",
        "torch.native_batch_norm(x, None, None, mean, var, True, 0.1, 1e-5)",
    ]
    check_all(
        rushlight, expressions, x=torch.randn(3, 2, 5), mean=torch.randn(2), var=torch.rand(2)
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.float16])
def test_attention(rushlight, dtype):
    heads = "q.transpose(1, 2).contiguous().transpose(1, 2)"
    expressions = [
        f"{ATTEND}(q, k, v)",
        f"{ATTEND}({heads}, k, v, is_causal=True, scale=0.3)",
        f"{ATTEND}({heads}, k, v[..., :3], keep)",
        f"{ATTEND}(q, k, v, keep.expand(2, 4, 5, 7))",
        f"{ATTEND}(q, k, v, k[:, :1, :, 0].unsqueeze(2))",
        f"{ATTEND}({heads}, k[:, :2], v[:, :2], keep, enable_gqa=True)",
        f"{ATTEND}(q, k[:, :2], v[:, :1], enable_gqa=True)",
        f"{ATTEND}({heads}, k[:1, :1], v[:1, :1])",
        f"{ATTEND}(q[0], k[0], v[0], keep)",
        f"{ATTEND}(q[0, 0], k[0, 0], v[0, 0], is_causal=True)",
        f"{ATTEND}(q.unsqueeze(0), k, v)",
        f"{ATTEND}(q[:, :, :0], k, v)",
        f"{ATTEND}(q, k[:, :, :0], v[:, :, :0])",
    ]
    keep = torch.rand(5, 7) > 0.4
    keep[2] = False
    q, k, v = (torch.randn(2, 4, length, 6, dtype=dtype) for length in (5, 7, 7))
    check_all(rushlight, expressions, q=q, k=k, v=v, keep=keep)


def test_embeddings(rushlight):
    bags = "torch.embedding_bag(table, ids.flatten(), starts, False, {}, False, {}, {}, {})[0]"
    expressions = [
        "torch.embedding(table, ids.t())",
        "torch.embedding(table.t(), ids[0, 0].int() % 4).zero_()",
        "torch.embedding(table.long(), ids[:0])",
        "torch._C._nn.one_hot(ids, 8)",
        *(bags.format(mode, None, False, skip) for mode in range(3) for skip in (None, -4)),
        bags.format(0, "table[:, 0]", True, None),
        "torch.embedding_renorm_(table, ids[0], 1.0, 2.0)",
    ]
    ids = torch.tensor([[5, 2, 2], [0, 2, 4]])
    starts = torch.tensor([0, 1, 1, 3, 6])
    check_all(rushlight, expressions, table=torch.randn(6, 4), ids=ids, starts=starts)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.uint8])
def test_resampling(rushlight, dtype):
    targets = [([9, 4], None), ([5, 7], None), (None, [2.1, 0.6]), (None, [1.1, 1.7])]
    expressions = []
    for image in ("x", f"x{LAST}"):
        for size, scales in targets:
            for name in ("upsample_nearest2d", "_upsample_nearest_exact2d"):
                expressions.append(f"torch._C._nn.{name}({image}, {size}, {scales})")
            for name in ("upsample_bi{}2d", "_upsample_bi{}2d_aa"):
                expressions += [
                    f"torch._C._nn.{name.format(kind)}({image}, {size}, {aligned}, {scales})"
                    for kind in ("linear", "cubic")
                    for aligned in (False, True)
                ]
    expressions.append("torch._C._nn.upsample_nearest1d(x[0], None, [2.1])")
    expressions.append("torch._C._nn.upsample_nearest3d(x.unsqueeze(0), [3, 9, 7], None)")
    x = torch.rand(2, 4, 5, 7) * (255 if dtype == torch.uint8 else 1)
    check_all(rushlight, expressions, x=x.to(dtype))


def test_grid_sampling(rushlight):
    expressions = [
        f"torch.grid_sampler({operands}, {mode}, {outside}, {aligned})"
        for operands, modes in [("x[0], grid[0, ..., :2]", 3), ("x, grid", 2)]
        for mode in range(modes)
        for outside in range(3)
        for aligned in (False, True)
    ]
    expressions.append("torch.affine_grid_generator(x[0, :, :, 0, :3], [2, 1, 1, 4], False)")
    expressions.append("torch.affine_grid_generator(x[0, :, 0, :3, :4], [2, 1, 2, 3, 4], True)")
    check_all(rushlight, expressions, x=torch.randn(2, 2, 2, 4, 5), grid=torch.randn(2, 2, 3, 4, 3))


def test_losses(rushlight):
    calls = [
        "_C._nn.mse_loss(x, y, {})",
        "_C._nn.l1_loss(x, y, {})",
        "_C._nn.smooth_l1_loss(x, y, {}, 0.5)",
        "_C._nn.huber_loss(x, y, {}, 0.5)",
        "_C._nn.soft_margin_loss(x, y, {})",
        "_C._nn.binary_cross_entropy(x.sigmoid(), y, y[0], {})",
        "binary_cross_entropy_with_logits(x * 50, y, None, y[0], {})",
        "kl_div(x, y.round(), {})",
        "poisson_nll_loss(x, y * 4, True, True, 1e-8, {})",
        "margin_ranking_loss(x, y, x.sign(), 0.2, {})",
        "hinge_embedding_loss(y, x.sign(), 0.7, {})",
        "cosine_embedding_loss(x, y, x[:, 0].sign(), 0.1, {})",
        "triplet_margin_loss(x, y, -y, 1.0, 2.0, 1e-6, True, {})",
        "_C._nn.nll_loss_nd(x, labels, y[0], {}, 2)",
        "_C._nn.nll_loss_nd(x[0], labels[0], None, {})",
        "_C._nn.cross_entropy_loss(x, labels, y[0], {}, 2, 0.2)",
        "_C._nn.cross_entropy_loss(x.t().unsqueeze(0), labels.unsqueeze(0), None, {})",
        "_C._nn.cross_entropy_loss(x, y, y[0], {}, -100, 0.2)",
    ]
    expressions = [f"torch.{call.format(reduction)}" for call in calls for reduction in range(3)]
    expressions += [
        "torch.cosine_similarity(x, y[:1])",
        "torch.pairwise_distance(x, y, 3.0)",
        "torch.pdist(x, 1.0)",
        "torch.margin_ranking_loss(octets // 2, octets, labels, 0.5, 1)",
    ]
    labels = torch.tensor([3, 2, 0, 4])
    check_all(
        rushlight,
        expressions,
        x=torch.randn(4, 5),
        y=torch.rand(4, 5),
        labels=labels,
        octets=labels.byte(),
    )


def test_bad_arguments(rushlight):
    refusals = {
        "torch.batch_norm(x, None, None, None, None, False, 0.1, 1e-5, False)": "running_mean",
        "torch.batch_norm(x, x[0, 0], None, None, None, True, 0.1, 1e-5, False)": "4 elements",
        "torch.layer_norm(x, [4])": "normalized_shape",
        "torch.layer_norm(x, [5], x[0, 0].double())": "same dtype",
        "torch.group_norm(x, 3)": "divisible",
        "torch.softmax(x, 3)": "out of range",
        "torch.softmax(ids, 0)": "int64",
        f"{ATTEND}(x, x, x.double())": "same dtype",
        f"{ATTEND}(x, x[..., :2], x)": "do not match",
        f"{ATTEND}(x, x, x, x[0, :, :4], is_causal=True)": "is_causal",
        "torch.embedding(x[0], ids + 4)": "out of",
        "torch.embedding(x[0], ids - 1)": "out of",
        "torch.embedding(x[0], x[0, 0])": "int64",
        "torch._C._nn.one_hot(ids - 1, 3)": "out of",
        "torch._C._nn.nll_loss_nd(x[0, :2], ids + 5)": "out of",
        "torch._C._nn.binary_cross_entropy(x + 9, x * 0)": "between 0 and 1",
        "torch._C._nn.upsample_nearest1d(x, None, [0.1])": "greater than 0",
    }
    check_refused(rushlight, refusals, x=torch.randn(2, 4, 5), ids=torch.tensor([0, 1]))


def test_layouts_that_only_a_dimension_of_one_tells_apart(rushlight):
    def strides(x: torch.Tensor):
        image = x[:16].as_strided([2, 4, 2, 1], [8, 1, 4, 8])
        column = x.as_strided([1, 4, 5, 1], [20, 1, 4, 20])
        normal = torch.nn.functional.batch_norm(image, torch.zeros(4), torch.ones(4))
        return (
            normal.stride(),
            torch.nn.functional.relu6(column).stride(),
            column.nan_to_num().stride(),
        )

    rushlight.check(strides, torch.randn(20))


def test_a_depthwise_row_that_is_taken_in_stretches(rushlight):
    def smooth(x: torch.Tensor, taps: torch.Tensor):
        return torch.conv1d(x, taps, None, 2, 1500, 1, 16)

    rushlight.check(smooth, torch.randn(1, 16, 9000), torch.randn(16, 1, 2001) / 200)
