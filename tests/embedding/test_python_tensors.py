"""Python's tensors, beside PyTorch's: each line is run with both."""

import copy
import pickle
import sys
import weakref

import numpy as np
import pytest
import rushlight as rl
import torch
from embedding_support import BUILD, ROOT, run
from harness import assert_same

pytestmark = pytest.mark.any_build


def variables(library):
    torch.manual_seed(0)
    tensors = {
        "x": torch.randn(3, 4, 5),
        "m": torch.randn(4, 4),
        "v": torch.randn(4),
        "s": torch.tensor(2.5),
        "h": torch.randn(4).half(),
        "z": torch.randn(2, 3, dtype=torch.complex64),
        "i": torch.tensor([[3, -7, 2, 2], [1, 5, -4, 9]]),
        "u": torch.tensor([3, 1, 2, 1], dtype=torch.uint8),
        "k": torch.tensor([2, 0]),
        "one": torch.tensor(1),
        "b": torch.tensor([True, False, True]),
        "image": torch.randn(2, 3, 4, 4),
    }
    if library is rl:
        tensors = {name: rl.from_dlpack(each) for name, each in tensors.items()}
    return {**tensors, "np": np, "torch": torch, "lib": library, "copy": copy, "pickle": pickle}


def as_torch(value):
    if isinstance(value, rl.Tensor):
        return torch.from_dlpack(value)
    if isinstance(value, tuple | list):
        return (list if isinstance(value, list) else tuple)(map(as_torch, value))
    return value.detach().resolve_conj() if isinstance(value, torch.Tensor) else value


def layouts(value):
    if isinstance(value, tuple | list):
        return list(map(layouts, value))
    return (value.stride(), value.storage_offset()) if hasattr(value, "stride") else type(value)


def outcome(line, library):
    """The value of the last statement in the line."""
    *steps, last = line.split("; ")
    names = variables(library)
    exec("\n".join(steps), names)
    return eval(last, names)


READS = """
x[0] | x[-1, 2] | x[1, 2, 3] | x[:] | x[...] | x[()] | x[None] | s[None] | s[...] | s[()] | x[1:]
x[:, 1:-1:2] | x[5:] | x[-9:9] | x[..., 0] | x[0, ..., None, 1:] | x[None, :, None] | x[np.int64(1)]
x[one] | x[:one] | x[one, one] | x[[0, 2]] | x[[]] | x[:, [1, -1]] | x[[0, 1], [1, 2]]
x[[0, 1], :, [1, 2]] | x[0, :, [1, 2]] | x[(0, 1),] | x[range(2)] | x[k] | x[k.int()]
x[k[:, None], k] | x[k, None, k] | x[..., k] | x[np.array([2, 1])] | x[np.array(1)]
x[:, [one, one]] | x[b] | x[x > 0] | x[x[..., 0] > 0, 1] | x[:, x[0] > 0] | x[b, k]
x[[True, False, True]] | x[np.array([True, False, True])] | x[True] | x[False] | x[:, True]
x[b[0]] | x[b[1]] | x[x[..., 0] > 0, None] | x[..., x[0, 0] > 0] | x[[[0, 1], [1, 2]]] | len(x)
list(x) | list(x[:0]) | reversed(v) | 2 in i | 8 in i | x[:0].shape == (0, 4, 5)
"""
WRITES = """
x[0] = 1; x | x[:, 1] = x[0, 0]; x | x[..., 1:3] = s; x | x[0, 0] = x[None, None, 1, 1]; x
x[None] = 2; x | s[...] = 1; s | x[x > 0] = 0; x | x[k] = x[:2] * 2; x | x[k, :, k] = v; x
x[b] = -1.5; x | x[[0, 1], [1, 2]] = 7; x | x[:, k] = s; x | x[True] = 3; x | x[False] = 3; x
i[0] = 2.7; i | i[k // 2] = 2.7; i | b[1] = True; b | i[0] = v * 9; i | x[0] += 1; x | x[k] *= 2; x
x[one] = 0; x | y = x[1]; y[0] = 5; x | y = x[k]; y[0] = 5; x | z[0] = 1j; z
x[0, 0, 0] = np.float64(3); x | m[k] = v[None, None]; m | m.data[0] = 1; m | m.data.mul_(2); m
old = m.data; m.data = m * 3; old, m | y = m * 2; m.data = y; y += 1; m
y = copy.copy(m); y += 1; m
w = lib.zeros(2, dtype=lib.uint64); w[:] = lib.tensor([2**64 - 1, 1], dtype=lib.uint64); w[0].item()
m.data = m * 3; m | m.T[0] = 0; m | z.real[0] = 0; z | y = x; y += 1; y is x, x | m -= v; m
m *= 2; m | m /= v; m | i //= 2; i | i %= 3; i | m **= 2; m | i &= 6; i | i ^= i; i | i <<= 1; i
i >>= 1; i | b |= ~b; b | m @= m; m | x.add_(1) is x | x.zero_(); x | x.clamp_(min=0); x
x.unsqueeze_(0).shape == (1, 3, 4, 5)
"""
ARITHMETIC = """
x + 1 | 1 + x | x - 2.5 | 2 - x | 2.5 - i | m * v | 3 * u | i / 2 | 2 / x | 2 / i | i // 2 | 7 // i
7.5 // i | m // 0.3 | i % 3 | 7 % i | x ** 2 | 2 ** u | 2.5 ** v | i ** 2 | m @ v | v @ m | -x | +x
abs(i) | ~i | ~b | i & 3 | 3 & i | b ^ b | i << 2 | 1 << u | 64 >> u | b + True | True & b | b * 2.5
x * True | h * 2.5 | 2 / h | 1 - h | h * s | x * 1j | i + s | x * np.float32(2) | u + np.int64(1)
sum([x, x]) | x > 0 | 0 > x | x <= x | i == 2 | 2 != i | i >= 2.5 | b == True | x == None | x != "a"
m == m.T | m + np.ones(4, "f") | bool(s) | int(s) | float(one) | complex(s) | int(b[0])
3 - m[:1, None, None].permute(0, 3, 1, 2)
[5, 6][one] | list(range(one)) | f"{s:.2f}" | f"{one}" | not one | len({x, x, m})
"""
METHODS = """
x.amax(dim=None) | lib.add(x, 1, out=None)
x.view(12, 5) | x.view(-1) | x.view((2, 30)) | x.view(x.shape) | x.view(size=[60])
x.reshape(one, -1) | v.view(torch.int32) | x.permute(2, 0, 1) | v.expand(2, -1) | v.repeat(2, 3)
x.flip(0, 1) | x.flip(0) | v.tile(2) | x.new_zeros(2, 3) | x.new_ones((2,), dtype=torch.int8)
x.new_full((2,), 3) | x.sum() | x.sum(1) | x.sum((0, 2), keepdim=True)
x.sum(axis=1, keepdims=True) | x.sum(dim=None) | i.sum(dtype=torch.float64) | b.sum() | x.mean(-1)
x.std() | x.std(1) | x.std(0, unbiased=False) | x.var(dim=1, correction=0) | x.prod(0) | x.cumsum(1)
x.amax((0, 1)) | b.any() | b.all(0) | x.max() | x.max(1) | x.max(1).indices
x.min(dim=0, keepdim=True).values | x.max(-x) | x.topk(3).values | x.topk(k=2, dim=0).indices
x.sort(descending=True).indices | x.median(1).values | x.kthvalue(2).indices | x.cummax(0).values
i.mode().values | x.aminmax().min | m.slogdet().sign | x.argmax() | x.argmax(-1) | x.argsort()
x.softmax(-1) | x.softmax(dim=1, dtype=torch.float64) | x.log_softmax(1) | x.sigmoid()
x.round(decimals=1) | x.clamp(0, 1) | x.clip(max=0) | x.add(x, alpha=2) | b.add(True)
x.div(2, rounding_mode="floor") | x.where(x > 0, -x) | x.where(x > 0, 0)
x.where(condition=x > 0, other=1.0) | x.masked_fill(x > 0, float("-inf")) | b.masked_fill(b, False)
x.index_select(0, k) | m.gather(1, i.abs() % 4) | m.scatter(1, i.abs() % 4, 1.0) | x.polygamma(1)
x.split(2) | x.split([1, 2]) | x.chunk(2, -1) | x.unbind(1) | x.tensor_split(2) | x.flatten(1)
x.unflatten(1, (2, 2)) | x[:1].squeeze() | x.unsqueeze(-1) | x.transpose(0, 2) | x.size()
x.size(-1) | x.size(dim=0) | x.stride() | x.stride(0) | x.dim() | x.ndimension() | x.nelement()
x.element_size() | x.nbytes | x.itemsize | m.T | x.mT | z.H | z.real | z.imag
z.conj().resolve_conj() | m.t() | m.T.is_contiguous() | m.T.contiguous() | m.T.clone()
m.contiguous() is m | x.is_floating_point() | z.is_complex() | x.is_cpu | x.is_meta | x.is_sparse
x.is_quantized | x.is_leaf | x.equal(x) | x.allclose(x + 1, atol=2) | x.isnan() | x.long() | x.int()
x.short() | x.char() | u.byte() | x.bool() | x.half() | x.bfloat16() | x.double() | x.cfloat()
x.float() is x | x.type_as(i) | x.to(torch.int8) | x.to("cpu", torch.half) | x.to(i)
x.to(torch.ones(1).double()) | x.to(float)
x.to(device=torch.device("cpu"), non_blocking=True) is x | x.type() | x.type(torch.int32)
x.type(torch.LongTensor) | x.type("torch.DoubleTensor") | x.dtype == torch.float32
x.dtype != torch.int8 | x.device == torch.device("cpu")
image.contiguous(memory_format=torch.channels_last) | image.to(memory_format=torch.channels_last)
image.is_contiguous(memory_format=torch.channels_last) | x.norm() | x.norm(dim=-1, keepdim=True)
x.norm(1) | x.norm(p=float("inf"), dim=(0, 1)) | m.norm("nuc") | x.norm(dtype=torch.float64)
i.nonzero() | i.nonzero(as_tuple=True) | i.unique() | i.unique(return_counts=True)
i.unique(dim=1, return_inverse=True) | i[0].unique_consecutive(return_counts=True) | u.bincount()
m.inverse() | x.flatten().stft(8, window=x.new_ones(8), return_complex=True) | x.new_tensor([1, 2])
copy.deepcopy(x) | x.numpy(force=True).shape | x.dtype.is_floating_point | lib.cat([x, x], dim=1)
lib.stack((v, v)) | lib.zeros(2, 3) | lib.arange(4) | lib.where(b, 1.0, 0.0) | lib.max(x, 1).values
lib.ones(2, dtype=lib.int8) | x.uniform_(1, 1) | v.quantile(1) | lib.full((2,), True)
lib.where(b, False, True) | lib.histogram(v, 2, range=(-3, 3))[0] | lib.tensor([[1, 2.5]])
lib.tensor(3) | lib.tensor([True]) | lib.tensor(np.ones(2)) | lib.tensor([])
lib.tensor([0.1], dtype=torch.float64) | lib.tensor([2**53 + 1, 0.5], dtype=torch.int64)
b.add(1, True) | x.add(2, x) | i.sub_(2, i.clone()) | x.pow(True) | v.histogram(2).bin_edges
m.triangular_solve(m).solution
(-u.float()).polygamma(1) | (-u.double()).polygamma(1) | lib.unique_consecutive(u) | lib.unique(u)
lib.stft(x.flatten(), 8, return_complex=True) | lib.norm(x, dim=1) | lib.nonzero(i, as_tuple=True)
x.layout == torch.strided | m.to_sparse().layout != torch.sparse_coo | m.to_sparse().type()
m.to_sparse(layout=torch.sparse_csr).col_indices().tolist() | u.to(lib.uint16).type()
lib.sparse_coo_tensor([[0, 2]], v[:2], (3,), dtype=torch.float64).to_dense()
copy.deepcopy(m.T) | pickle.loads(pickle.dumps(m.T))
copy.deepcopy(v.requires_grad_()).requires_grad | copy.deepcopy(x[1:, ::2])
whole, row = copy.deepcopy([x, x[1]]); row.zero_(); (whole, row, x)
whole, parts = copy.deepcopy([z, z.imag]); parts.zero_(); (whole, z)
copy.deepcopy(v.expand(3, 4)) | copy.deepcopy(m.to_sparse()).to_dense() | copy.deepcopy(x[:0]).shape
copy.deepcopy(z.conj()).resolve_conj() | copy.deepcopy(x.to("meta")[1]).storage_offset()
v.requires_grad_().sum().backward(); y = copy.deepcopy(v); v.grad.zero_(); y.grad
pickle.loads(pickle.dumps(v.requires_grad_())).requires_grad
pickle.loads(pickle.dumps(m.to_sparse_csr())).to_dense()
v.requires_grad = True; (v[1:] ** 2 * 3).sum().backward(); v.grad
y = x.new_ones(2, requires_grad=True); y.sum().backward(); y.grad = None; y.grad
"""


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("lines", [READS, WRITES, ARITHMETIC, METHODS], ids=range(4))
def test_lines_give_what_they_give_in_pytorch(lines):
    faults = []
    for line in lines.strip().replace("\n", " | ").split(" | "):
        expected = outcome(line, torch)
        try:
            result = outcome(line, rl)
            assert layouts(result) == layouts(expected), (layouts(result), layouts(expected))
            assert_same(as_torch(result), as_torch(expected))
        except Exception as error:
            faults.append(f"{line}: {type(error).__name__}: {str(error)[:150]}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "line, kind, words",
    [
        ("x[3]", IndexError, "out of bounds"),
        ("x[0, 0, 0, 0]", IndexError, "too many"),
        ("s[0]", IndexError, "item"),
        ("x[[0, 3]]", IndexError, "out of"),
        ("x[[0, 3]] = 1; x", IndexError, "out of"),
        ("x[:, b]", IndexError, "mask"),
        ("x[1.0]", IndexError, "float"),
        ("x[s]", IndexError, "float"),
        ("x[v]", IndexError, "int"),
        ("x[10**30]", (IndexError, ValueError), "int"),
        ("x[::-1]", ValueError, "flip"),
        ("x[0] = 'a'; x", TypeError, "str"),
        ("x[0] = v; x", RuntimeError, "4"),
        ("m.to_sparse()[0] = 1; m", TypeError, "sparse"),
        ("len(s)", TypeError, "item"),
        ("list(s)", TypeError, "item"),
        ("bool(v)", RuntimeError, "any"),
        ("range(s)", TypeError, "integer"),
        ("x + 'a'", TypeError, "operand"),
        ("x < None", TypeError, "not supported"),
        ("i += 0.5; i", RuntimeError, "float32"),
        ("f'{v:.2f}'", TypeError, "item"),
        ("x.softmax()", TypeError, "dim: int"),
        ("x.sofmax", AttributeError, "sofmax"),
        ("x.bfloat16().numpy()", TypeError, r"convert with \.float\(\)"),
    ],
)
def test_errors_are_of_pytorchs_kinds(line, kind, words):
    with pytest.raises(kind):
        outcome(line, torch)
    with pytest.raises(kind, match=words):
        outcome(line, rl)


def test_strings_and_numpys_objects_name_dtypes():
    x = rl.tensor([1.0, 2.0])
    for dtype in ("float64", "double", np.float64, np.dtype("f8"), rl.float64):
        results = [x.to(dtype), x.sum(dtype=dtype), x.softmax(0, dtype), x.view(dtype)]
        results += [x.type(dtype), x.new_zeros(1, dtype=dtype, device="cpu")]
        assert all(each.dtype == dtype and each.dtype is rl.DType.float64 for each in results)
    assert {rl.float32: 1}[x.dtype] == 1 and x.dtype != None  # noqa: E711
    assert x[None, :, None, None].clone(memory_format="channels_last").shape == (1, 2, 1, 1)


def test_arrays_and_lists_are_converted_when_assigned():
    x = rl.zeros(2, 2)
    x[0], x[[1]] = [1, 2], np.array([3.0, 4.0])
    assert x.tolist() == [[1, 2], [3, 4]] and x.dtype == "float32"


def test_large_integers_and_codes_lose_nothing():
    wide = rl.zeros(2, dtype="uint64")
    wide[:] = [2**64 - 1, 1]
    assert wide.tolist() == [2**64 - 1, 1]
    with pytest.raises(OverflowError):
        rl.tensor([300], dtype="uint8")
    with pytest.raises(rl.Error, match="bool"):
        rl.tensor([True]).pow(True)
    codes = rl.tensor([1.0, 2.5]).quantize_per_tensor(0.5, 3, rl.quint8)
    assert pickle.loads(pickle.dumps(codes)).dequantize().tolist() == [1, 2.5]


def test_numpy_still_sees_an_array():
    array = np.array([[1, 5, 2], [7, 0, 3]], "f")
    x = rl.from_dlpack(array)
    for function in (np.max, np.sum, np.mean, np.std, np.argmax, np.sort, np.cumsum, np.any):
        assert np.array_equal(function(x, axis=1), function(array, axis=1))
        assert type(function(x)) is type(function(array))
    for result in (array + x, np.exp(x), np.stack([x, x]), np.array([x, x]), np.transpose(x)):
        assert type(result) is np.ndarray
    assert array[:1][rl.tensor([False])].shape == (0, 3)


@pytest.mark.filterwarnings("ignore:Using a non-tuple sequence")
def test_pytorchs_functions_take_them():
    theirs = torch.randn(2, 3)
    x = rl.tensor(theirs)
    assert torch.allclose(x, theirs) and torch.equal(torch.as_tensor(x), theirs)
    assert_same(torch.cat([x, theirs]), theirs.repeat(2, 1))
    assert_same(torch.nn.functional.softmax(x, dim=1), theirs.softmax(1))
    assert_same((theirs - x, theirs[x > 0]), (torch.zeros(2, 3), theirs[theirs > 0]))
    with pytest.raises(rl.Error, match="detach"):
        torch.sin(x.requires_grad_())


def test_tensors_and_named_results_can_be_kept():
    x = rl.tensor([[1.0, 3.0]])
    assert weakref.ref(x)() is x
    assert pickle.loads(pickle.dumps(x.max(1))).indices.tolist() == [1]


def test_an_operator_that_is_registered_later_is_a_method():
    x = rl.tensor([1.0])
    assert not hasattr(x, "thrice")
    rl.register_operator("aten::thrice(Tensor self) -> Tensor", lambda x: x * 3)
    assert x.thrice().tolist() == [3] and "thrice" in dir(x)


def test_methods_and_properties_are_so_in_pytorch():
    ours = rl.zeros(2, 2, dtype="complex64")
    shared = {name for name in dir(ours) if name[0] != "_"} & set(dir(torch.Tensor))
    assert len(shared) > 500
    assert [
        n for n in shared if callable(getattr(ours, n)) != callable(getattr(torch.Tensor, n))
    ] == []


def test_the_stubs_are_current():
    stubs = run(
        sys.executable, ROOT / "scripts/python_stubs.py", env={"PYTHONPATH": BUILD / "python"}
    )
    path = "python/rushlight/_operators.pyi"
    is_current = stubs == (ROOT / path).read_text()
    assert is_current, f"run: PYTHONPATH=build/python python scripts/python_stubs.py > {path}"
