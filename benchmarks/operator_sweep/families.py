"""Plausible arguments, by family of operators and by the argument's name in the schema.

A key of "x" stands for each tensor that is not named. A tuple offers a value for each of several
overloads. Of the rows that match an operator, the later ones win.
"""

import functools
from typing import Any

import torch

from operator_sweep import inputs
from operator_sweep.inputs import Fill, Input, below, mask, permutation, positive, weights

Rows = list[tuple[str, dict[str, Any]]]

# The side of a matrix, that of one whose work is cubic, and the batch, channels and side of a line,
# an image and a volume. A large input has about a million elements.
EXTENTS = {
    "small": (16, 16, (1, 8, 64), (1, 8, 8), (1, 4, 6)),
    "medium": (256, 128, (1, 64, 1024), (1, 64, 32), (1, 16, 16)),
    "large": (1024, 256, (4, 64, 4096), (4, 64, 64), (2, 16, 32)),
}
# These take so long for each element that their large case is the medium one.
COSTLY = (
    "special_* *gamma* i0 *_window *sort* *median *quantile mode kthvalue bucketize histogram* "
    "isin *unique* *rand* *normal* *uniform* bernoulli cauchy exponential geometric multinomial "
    "*dropout conv*3d *sampl*3d* *sampl*_backward"
)

# Their arguments come from another operator: its name, and the names that its results take.
PRODUCERS = {
    "linalg_lu_solve": "linalg_lu_factor LU pivots",
    "lu_solve": "linalg_lu_factor LU_data LU_pivots",
    "lu_unpack": "linalg_lu_factor LU_data LU_pivots",
    "linalg_ldl_solve": "linalg_ldl_factor LD pivots",
    "linalg_householder_product": "geqrf input tau",
    "orgqr": "geqrf self input2",
    "ormqr": "geqrf self input2",
    "istft": "stft self",
    "col2im": "im2col self",
    "max_unpool2d": "max_pool2d_with_indices self indices",
    "max_unpool3d": "max_pool3d_with_indices self indices",
    "_cdist_backward": "cdist cdist",
    "_pdist_backward": "pdist pdist",
    "_softmax_backward_data": "_softmax output",
    "_log_softmax_backward_data": "_log_softmax output",
    "log_sigmoid_backward": "log_sigmoid_forward output buffer",
    "nll_loss_backward": "nll_loss_forward output total_weight",
    "nll_loss2d_backward": "nll_loss2d_forward output total_weight",
    "embedding_dense_backward": "embedding output",
    "_adaptive_avg_pool2d_backward": "adaptive_avg_pool2d output",
    "_adaptive_avg_pool3d_backward": "adaptive_avg_pool3d output",
    "adaptive_max_pool?d_backward": "{} output indices",
    "max_pool?d_with_indices_backward": "{} output indices",
    "native_batch_norm_backward": "{} output save_mean save_invstd",
    "native_dropout_backward": "{} output mask",
    "native_[gl]*_norm_backward": "{} output mean rstd",
    "_scaled_dot_product_*_backward": "{} out logsumexp",
    "*_backward": "{} output",
}


def tensor(*shape: int, fill: Fill = inputs.normal) -> Input:
    return Input(shape, fill)


def named(names: str, value: Any) -> dict[str, Any]:
    return dict.fromkeys(names.split(), value)


def elementwise(n: int) -> Rows:
    fraction, channels = tensor(n, n, fill=positive), tensor(n, fill=positive)
    in_float32 = tensor(n, fill=inputs.always(torch.float32, positive))
    return [
        (
            "*",
            dict(x=tensor(n, n), dtype=torch.float64, train=True, rounding_mode="floor")
            | named("mask condition", tensor(n, n, fill=mask))
            | named("min min_val", -1)
            | named("max max_val", 1)
            | dict(value=(tensor(), 2), lambd=0.5, negative_slope=0.1, decimals=2),
        ),
        (
            "log log[12]* sqrt rsqrt a*sin a*cos a*tanh *erfinv logit *xlog* *pow* *gamma* *psi "
            "special_* bernoulli multinomial normal",
            dict(x=fraction, num_samples=4, std=fraction),
        ),
        ("a*cosh *zeta m*gamma* special_multigammaln", dict(x=tensor(n, n, fill=inputs.above_one))),
        ("div* *divide fmod remainder *shift* ldexp addcdiv", named("other tensor2", fraction)),
        ("special_*polynomial*", dict(n=(tensor(n, n, fill=below(6)), 4))),
        ("clamp* clip", dict(min=(tensor(n), -1), max=(tensor(n, n), 1))),
        ("*dropout geometric bernoulli", dict(p=0.25)),
        ("lerp", dict(weight=(fraction, 0.25))),
        ("*prelu*", dict(weight=channels)),
        ("real imag view_as_real _conj", dict(x=tensor(n, n, fill=inputs.as_complex))),
        ("view_as_complex", dict(x=tensor(n, n // 2, 2))),
        (
            "fake_quantize_*",
            dict(scale=0.05, zero_point=3, axis=0, quant_min=-128, quant_max=127),
        ),
        (
            "fake_quantize_per_channel_affine",
            dict(scale=in_float32, zero_point=tensor(n, fill=inputs.always(torch.int32, positive))),
        ),
        ("item is_nonzero Bool Int* Float* Complex ScalarImplicit _assert_async", dict(x=tensor())),
        ("quantize_per_*", dict(dtype=torch.quint8, scale=0.05, zero_point=128, axis=0)),
        ("quantize_per_channel", dict(scales=in_float32, zero_points=tensor(n, fill=below(128)))),
    ]


def reductions(n: int) -> Rows:
    edges = tensor(n, fill=inputs.ascending)
    return [
        (
            "*sum *mean *prod a[lnm]* arg* m[ai][xn] var* std* *median mode count_nonzero "
            "*logsumexp *quantile norm linalg_vector_norm frobenius_norm",
            dict(dim=-1, q=0.25),
        ),
        ("*prod", dict(x=tensor(n, n, fill=inputs.near_one))),
        ("topk kthvalue", dict(k=5)),
        ("*sort", dict(stable=True)),
        ("*unique* isin", dict(x=tensor(n, n // 4), test_elements=tensor(n), dim=0)),
        ("bucketize searchsorted", named("boundaries sorted_sequence", edges)),
        ("bincount", dict(x=tensor(n * n, fill=below(n)))),
        ("histogram", dict(bins=(edges, 64))),
        ("histogramdd", dict(x=tensor(n * n // 2, 2), bins=[16, 16])),
        ("segment_reduce", dict(reduce="sum", offsets=tensor(n // 4 + 1, fill=inputs.steps(4)))),
        ("renorm", dict(dim=0)),
        ("nonzero_static", dict(size=n * n // 2)),
    ]


def shapes_and_indices(n: int) -> Rows:
    rows, order = tensor(n, fill=permutation), tensor(n, n, fill=permutation)
    halves = [n // 2, n // 2]
    return [
        (
            "*",
            dict(size=[n, n], shape=[n * 2, n // 2], dims=[1, 0], shifts=[3], index=1, reduce="sum")
            | named("dim0 axis0", 0)
            | named("dim1 axis1", 1),
        ),
        ("empty_strided new_empty_strided as_strided*", dict(stride=[1, n])),
        ("empty_permuted", dict(physical_layout=[1, 0])),
        ("view view_copy _unsafe_view", dict(size=[n, 2, n // 2], dtype=None)),
        ("expand expand_copy broadcast_to", dict(size=[2, n, n])),
        ("roll", dict(dims=[1])),
        ("sum_to_size", dict(size=[1, n])),
        ("unflatten", dict(sizes=[2, n // 2])),
        ("unfold*", dict(dimension=-1, size=4, step=2)),
        ("move*", dict(source=0, destination=1)),
        ("repeat tile", named("repeats dims", [1, 2])),
        ("repeat_interleave", dict(repeats=(tensor(n, fill=below(4)), 2), dim=0)),
        ("*split*", dict(split_size=n // 2, split_sizes=halves, indices=[n // 2])),
        ("tensor_split", dict(tensor_indices_or_sections=tensor(1, fill=below(n)))),
        ("dsplit", dict(x=tensor(n, n // 4, 4))),
        ("narrow*", dict(start=1, length=n // 2)),
        ("slice*", dict(dim=1, start=0, end=n, step=2, src=tensor(n, n // 2))),
        ("select_scatter diagonal_scatter", dict(src=tensor(n))),
        ("*diagonal* diag_embed", dict(offset=0, dim1=0, dim2=1)),
        ("diag_embed diagflat *vander cartesian_prod meshgrid", dict(x=tensor(n), indexing="ij")),
        ("*vander", dict(x=tensor(n, fill=inputs.near_one))),
        ("combinations", dict(x=tensor(n))),
        ("block_diag", dict(x=tensor(n // 2, n // 2))),
        ("pad *_pad_nd _pad_circular", dict(x=tensor(4, n // 4, n), pad=[2, 2])),
        ("index_*", dict(index=rows, dim=0, reduce="amax")),
        ("index index_put _unsafe_masked_index", dict(indices=[rows])),
        ("gather scatter* take_along_dim", dict(index=order, indices=order, dim=1)),
        ("scatter", dict(reduce="add")),
        ("take put", dict(index=tensor(n * n, fill=permutation), source=tensor(n * n))),
        ("masked_scatter_backward", dict(sizes=[n, n])),
        ("one_hot", dict(x=tensor(n, fill=below(n)), num_classes=n)),
        ("*embedding*", dict(indices=tensor(n, fill=below(n)), num_weights=n, padding_idx=-1)),
        ("*embedding_bag*", dict(offsets=tensor(n // 8, fill=inputs.steps(8)), padding_idx=None)),
        ("embedding_renorm", dict(max_norm=1.0, norm_type=2.0)),
        ("_pack_padded_sequence", dict(lengths=tensor(n, fill=below(n + 1, n)))),
        ("arange *space", dict(start=0, end=n * n, steps=n * n)),
        ("logspace", dict(end=3)),
        ("*_window randperm fft_*freq", dict(window_length=n * n, n=n * n, beta=0.5, alpha=0.5)),
        ("eye tri?_indices", named("n m row col", n)),
        ("randint*", dict(low=0, high=100)),
        ("normal", dict(mean=(tensor(n, n), 0.0))),
    ]


def matrices(n: int) -> Rows:
    """`n` is smaller here, as the work is cubic."""
    square, vector = tensor(n // 2, n // 2, fill=inputs.definite), tensor(4 * n)
    batch, cutoff = tensor(8, n // 2, n // 2), tensor(fill=positive)
    return [
        (
            "linalg_* _linalg_* *cholesky* *det *inverse lu_* _lu_* *qr geqrf svd matrix_[ep]* "
            "nuclear_norm triangular_solve",
            dict(x=square, n=3, upper=True, rcond=(cutoff, 1e-6), tol=(cutoff, 1e-3)),
        ),
        ("linalg_tensorinv", dict(ind=1)),
        ("linalg_tensorsolve", dict(other=tensor(n // 2))),
        ("nuclear_norm", dict(dim=[0, 1])),
        ("linalg_vector_norm linalg_vecdot linalg_diagonal", dict(x=tensor(4 * n, 4 * n))),
        ("linalg_vander", dict(x=tensor(4 * n, fill=inputs.near_one))),
        ("*cross", dict(x=tensor(4 * n * n, 3))),
        (
            "mm addmm *matmul linear inner tensordot einsum linalg_multi_dot cov corrcoef ?dist",
            dict(x=tensor(n, n), bias=tensor(n), equation="ij,kj->ik", dims_self=1, dims_other=0),
        ),
        ("bmm baddbmm addbmm _grouped_mm", dict(x=batch)),
        ("addbmm", dict(self=tensor(n // 2, n // 2))),
        ("*mv addr ger outer", dict(x=vector, mat=tensor(4 * n, 4 * n))),
        ("mv addr", dict(self=tensor(4 * n, 4 * n))),
        ("dot vdot", dict(x=tensor(16 * n * n))),
        ("kron", dict(x=tensor(n, n), other=tensor(4, 4))),
        ("bilinear", dict(x=tensor(n, n // 4), weight=tensor(8, n // 4, n // 4), bias=tensor(8))),
    ]


def spectra(n: int) -> Rows:
    spectrum = tensor(n, n // 2 + 1, fill=inputs.as_complex)
    return [
        ("_fft_*", dict(forward=True, onesided=True, normalization=0, last_dim_size=n, dim=[1])),
        ("fft_irfft* fft_hfft* _fft_c2r", dict(x=spectrum)),
        ("stft", dict(x=tensor(n * n // 4), return_complex=True)),
        ("istft", dict(return_complex=False)),
        ("*stft", dict(n_fft=n // 2, hop_length=n // 8, window=tensor(n // 2, fill=positive))),
    ]


def images(rank: int, batch: int, channels: int, side: int) -> Rows:
    """The rows for operators over `rank` spatial dimensions."""
    space = [side] * rank
    image, each_channel = tensor(batch, channels, *space), tensor(channels, fill=positive)
    filters = tensor(channels, channels, *[3] * rank, fill=weights)
    spatial, convolving = f"*{rank}d*", f"conv*{rank}d"
    if rank == 2:
        spatial += " *convolution* grid_sampler *shuffle *batch_norm* *[pe]_norm im2col col2im"
        convolving += " *convolution*"
    return [
        (
            spatial,
            dict(x=image, kernel_size=[2] * rank, groups=2, output_size=[side * 3 // 2] * rank)
            | dict(stride=[2] * rank, padding=[0] * rank, dilation=[1] * rank, scale_factors=None)
            | named("weight bias running_mean running_var", each_channel)
            | dict(grid=tensor(batch, *space, rank, fill=inputs.uniform)),
        ),
        (
            convolving,
            dict(x=tensor(1, channels, *space), weight=filters, groups=1, bias_sizes=[channels])
            | dict(stride=[1] * rank, padding=([1] * rank, "same"), output_padding=[0] * rank),
        ),
        (f"*adaptive*{rank}d* fractional*{rank}d", dict(output_size=[side // 3] * rank)),
        (f"fractional*{rank}d", dict(random_samples=tensor(batch, channels, rank, fill=positive))),
        (f"*_pad{rank}d", dict(padding=[1] * 2 * rank)),
        (f"max_unpool{rank}d" + " col2im" * (rank == 2), dict(output_size=space)),
    ]


def image_details(batch: int, channels: int, side: int) -> Rows:
    sizes = dict(N=batch, C=channels, HxW=side * side)
    return [
        ("*_norm* _native_batch*", dict(eps=1e-5, momentum=0.1, use_input_stats=True, train=False)),
        ("*group_norm", dict(num_groups=4, group=4) | sizes),
        ("instance_norm", dict(running_mean=None, running_var=None)),
        ("native_batch_norm", dict(training=True, train=True, running_mean=None, running_var=None)),
        ("_native_batch_norm_legit", dict(training=True)),
        ("grid_sampler*", dict(interpolation_mode=0, padding_mode=0)),
        ("affine_grid*", dict(theta=tensor(batch, 2, 3), size=[batch, 1, side * 4, side * 4])),
        ("nll_loss2d*", dict(target=tensor(batch, side, side, fill=below(channels)))),
    ]


def losses(n: int) -> Rows:
    return [
        ("*loss* binary_cross_entropy* kl_div", dict(reduction=1, ignore_index=-100, eps=1e-8)),
        ("binary_cross_entropy* kl_div poisson_nll_loss", dict(x=tensor(n, n, fill=positive))),
        ("soft_margin* hinge_* margin_*", dict(target=tensor(n, n, fill=inputs.signs))),
        ("cosine_embedding_loss", dict(target=tensor(n, fill=inputs.signs))),
        (
            "nll_loss nll_loss_* cross_entropy_loss multi_margin_loss",
            dict(target=tensor(n, fill=below(n))),
        ),
        ("multilabel_*", dict(x=tensor(n, 32), target=tensor(n, 32, fill=below(32, -1)))),
        (
            "ctc_loss",
            dict(x=tensor(n // 4, 8, 32), targets=tensor(8, n // 16, fill=below(32, 1)))
            | dict(input_lengths=[n // 4] * 8, target_lengths=[n // 16] * 8),
        ),
    ]


def sequences(length: int, width: int) -> Rows:
    def layer(rows: int, columns: int = width) -> list[Input]:
        return [tensor(rows, columns, fill=weights), tensor(rows)]

    def recurrent(name: str, gates: int) -> Rows:
        weight, bias = layer(gates * width)
        state, states = tensor(4, width), tensor(1, 4, width)
        return [
            (
                name,
                dict(input=tensor(length, 4, width), hx=(states, [states, states]), data=None)
                | dict(params=[weight, weight, bias, bias], has_biases=True, num_layers=1)
                | dict(dropout=0.0, train=False),
            ),
            (
                f"{name}_cell",
                dict(x=weight, input=state, hx=(state, [state, state]), b_ih=bias, b_hh=bias),
            ),
        ]

    heads = tensor(1, 4, 2 * length, width // 2)
    parameters = "qkv_weight qkv_bias proj_weight proj_bias ffn_weight_1 ffn_bias_1 ffn_weight_2"
    layers = layer(3 * width) + layer(width) + layer(2 * width) + layer(width, 2 * width)
    return [
        *recurrent("lstm", 4),
        *recurrent("gru", 3),
        *recurrent("rnn_????", 1),
        ("*scaled_dot_product*", dict(x=heads, value=heads, dropout_p=0.0)),
        (
            "_native_multi_head_attention _transformer_encoder_layer_fwd",
            dict(
                zip(parameters.split(), layers),
                x=tensor(width),
                embed_dim=width,
                eps=1e-5,
                mask=None,
            )
            | named("query key value src", tensor(4, length, width))
            | named("num_head num_heads", 4),
        ),
    ]


@functools.cache
def rows(size: str) -> Rows:
    n, cubic, line, image, volume = EXTENTS[size]
    by_rows = dict(x=tensor(n, n), normalized_shape=[n]) | named("weight bias", tensor(n))
    return [
        *elementwise(n),
        *reductions(n),
        *shapes_and_indices(n),
        *matrices(cubic),
        *spectra(n),
        *images(1, *line),
        *images(2, *image),
        *images(3, *volume),
        *image_details(*image),
        *losses(n),
        *sequences(cubic // 4, cubic // 2),
        ("atleast_?d", dict(x=tensor(n, n))),
        ("*layer_norm rms_norm", by_rows),
        ("_weight_norm*", dict(g=tensor(n, 1))),
        (
            "quantized::*",
            named("scale output_scale", 0.05) | named("zero_point output_zero_point", 128),
        ),
    ]
