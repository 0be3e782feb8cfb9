"""Properties of every operator, on the samples of PyTorch's own operator database."""

import io
import itertools
import random

import pytest
import rushlight as rl
import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

pytestmark = [pytest.mark.any_build, pytest.mark.filterwarnings("ignore")]

# Their results are random or undefined, or they need what tracing cannot record.
UNCOMPARABLE = (
    *("empty", "rand", "normal", "dropout", "bernoulli", "multinomial", "uniform", "cauchy"),
    *("geometric", "exponential", "rrelu", "resize", "jiterator", "sparse", "as_strided"),
    *("fractional", "_lowrank", "attention_forward", "torch.ops", "item", "_scaled"),
)
# PyTorch crashes on empty samples of these, or checks too little of them to be an oracle.
UNSOUND_WHEN_EMPTY = (
    *("pdist", "ctc", "unpool", "lstsq", "ldl", "lu_", "multi_margin", "embedding_bag", "segment"),
    *("fft", "stft", "trapz", "trapezoid", "quantile", "repeat_interleave", "pinv", "tensorsolve"),
    "scaled_dot_product",
)
# Which zeros a decomposition or a transform hits is luck, as is a sum with inexact factors.
INEXACT = ("linalg.", "svd", "qr", "fft", "addbmm", "pinverse", "cholesky")


def operators(*, without=(), needs_gradient=False):
    chosen = [
        op
        for op in op_db
        if not any(word in op.name for word in UNCOMPARABLE + without)
        and torch.float32 in op.supported_dtypes("cpu")
        and (op.supports_autograd or not needs_gradient)
    ]
    assert len(chosen) > 300
    return chosen


def is_inexact(tensor):
    return tensor.is_floating_point() or tensor.is_complex()


def samples(op, dtype=torch.float32):
    """A few, each as a function of its tensors, and those tensors."""
    every = list(itertools.islice(op.sample_inputs("cpu", dtype), 60))
    for sample in random.Random(0).sample(every, min(len(every), 5)):
        flat, structure = tree_flatten((sample.input, sample.args, sample.kwargs))
        places = [i for i, item in enumerate(flat) if torch.is_tensor(item)]

        def function(*tensors):
            items = [dict(zip(places, tensors)).get(i, item) for i, item in enumerate(flat)]
            first, rest, keywords = tree_unflatten(items, structure)
            return tuple(filter(torch.is_tensor, tree_leaves(op(first, *rest, **keywords))))

        if places and not sample.kwargs.get("dropout_p"):
            yield function, [flat[i] for i in places]


def copies(tensors):
    return [tensor.clone() for tensor in tensors]


def loaded(function, tensors):
    """The traced function in rushlight. None if it does not trace, or names a missing operator."""
    try:
        saved = io.BytesIO()
        torch.jit.save(torch.jit.trace(function, copies(tensors), check_trace=False), saved)
    except Exception:
        return None
    model = rl.load(saved.getvalue())
    try:
        model(*copies(tensors))
    except rl.Error as error:
        if "is not supported" in str(error):
            return None
    return model


def as_torch(tensor):
    return torch.from_dlpack(tensor.detach().clone())


def check_all(chosen, check):
    """`check` yields once for each case that it has compared."""
    failures, count = {}, 0
    for op in chosen:
        torch.manual_seed(0)
        try:
            count += sum(1 for _ in check(op))
        except (AssertionError, rl.Error) as error:
            failures[op.full_name] = str(error)[:300]
    assert not failures, "\n".join(f"{name}: {why}" for name, why in failures.items())
    assert count > 1000


def pytorch_gradients(function, tensors, meddle):
    leaves = [tensor.clone().requires_grad_(is_inexact(tensor)) for tensor in tensors]
    arguments = copies(leaves)
    outputs = [output for output in function(*arguments) if output.requires_grad]
    meddle(arguments, lambda tensor: tensor.mul_(2))
    wanted = [leaf for leaf in leaves if leaf.requires_grad]
    seeds = [torch.ones_like(output) for output in outputs]
    assert outputs
    return torch.autograd.grad(outputs, wanted, seeds, allow_unused=True)


def our_gradients(model, tensors, meddle):
    leaves = [rl.from_dlpack(t.clone()).requires_grad_(is_inexact(t)) for t in tensors]
    arguments = copies(leaves)
    outputs = [output for output in model(*arguments) if output.requires_grad]
    assert outputs, "no result is on the tape"
    meddle(arguments, lambda tensor: rl.call_operator("aten::mul_", tensor, 2))
    wanted = [leaf for leaf in leaves if leaf.requires_grad]
    seeds = [rl.call_operator("aten::ones_like", output.detach()) for output in outputs]
    return rl.call_operator("aten::grad", outputs, wanted, seeds, allow_unused=True)


def compared_gradients(function, tensors, meddle=lambda arguments, write: None):
    """Pairs of ours and PyTorch's, wherever it has any."""
    try:
        expected = pytorch_gradients(function, tensors, meddle)
    except Exception:
        return
    if (model := loaded(function, tensors)) is None:
        return
    for ours, theirs in zip(our_gradients(model, tensors, meddle), expected):
        if theirs is not None:
            assert ours is not None, "an input is off the tape"
            yield as_torch(ours), theirs


def emptied(tensors):
    for size in sorted({size for tensor in tensors for size in tensor.shape}):
        yield [t[tuple(slice(0 if n == size else n) for n in t.shape)].clone() for t in tensors]
    yield [t[:0].clone() if t.dim() and i == 0 else t for i, t in enumerate(tensors)]
    yield [t[..., :0].clone() if t.dim() and not is_inexact(t) else t for t in tensors]


def test_empty_tensors_stay_on_the_tape():
    def check(op):
        for function, tensors in samples(op):
            for empty in emptied(tensors):
                if all(tensor.numel() for tensor in empty):
                    continue
                for ours, theirs in compared_gradients(function, empty):
                    # The statistics of nothing are NaN in some of PyTorch's kernels.
                    known = ~theirs.isnan()
                    yield torch.testing.assert_close(
                        ours[known], theirs[known], rtol=1e-3, atol=1e-3
                    )

    check_all(operators(without=UNSOUND_WHEN_EMPTY, needs_gradient=True), check)


def test_an_input_may_be_written_wherever_pytorch_allows():
    def check(op):
        for function, tensors in samples(op):
            for place in [i for i, tensor in enumerate(tensors) if is_inexact(tensor)][:2]:
                yield from compared_gradients(function, tensors, lambda a, write: write(a[place]))

    # PyTorch allows it for these only when it happens to have copied the operand.
    check_all(operators(without=("linear_cross_entropy", "matmul"), needs_gradient=True), check)


def test_conjugated_and_negated_views_are_read_as_their_values():
    def as_view(tensor):
        if tensor.is_complex():
            return tensor.conj_physical().conj()
        return torch._neg_view(-tensor) if tensor.is_floating_point() else tensor

    def check(op):
        has_complex = torch.complex64 in op.supported_dtypes("cpu")
        for function, tensors in samples(op, torch.complex64 if has_complex else torch.float32):
            if (model := loaded(function, tensors)) is None:
                continue
            try:
                expected = model(*copies(tensors))
            except rl.Error:
                continue
            for ours, plain in zip(model(*map(as_view, tensors)), expected):
                yield torch.testing.assert_close(
                    as_torch(ours), as_torch(plain), equal_nan=True, rtol=1e-4, atol=1e-4
                )

    check_all(operators(), check)


def test_what_pytorch_gets_exactly_is_exact():
    fillers = [
        lambda shape: (torch.rand(shape) < 0.5).float(),
        lambda shape: torch.randint(-4, 9, shape).float(),
        lambda shape: torch.full(shape, 0.1),
        torch.zeros,
    ]

    def check(op):
        for function, tensors in samples(op):
            if (model := loaded(function, tensors)) is None:
                continue
            for fill in fillers:
                filled = [fill(t.shape).to(t) if is_inexact(t) else t for t in tensors]
                try:
                    singles = function(*copies(filled))
                    doubles = function(
                        *[t.double() if is_inexact(t) else t.clone() for t in filled]
                    )
                except Exception:
                    continue
                for ours, single, double in zip(model(*copies(filled)), singles, doubles):
                    if single.dtype != torch.float32 or ours.shape != single.shape:
                        continue
                    # A short number that both precisions give is no accident.
                    if ((single == double) & (single.bfloat16() == single)).all():
                        yield torch.testing.assert_close(as_torch(ours), single, rtol=0, atol=0)

    check_all(operators(without=INEXACT), check)
