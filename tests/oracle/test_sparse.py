"""Sparse tensors: their operators, their files, their plans, and what refuses them."""

import copy
import importlib

import pytest
import torch
from harness import HAS_PACKAGE, LEVELS, assert_same
from torch import Tensor, nn

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

HEADER = "import torch\nimport torch.nn.functional as F\nfrom torch import Tensor\n"


def parts(value):
    """All that a program can see of a sparse tensor."""
    if isinstance(value, (list, tuple)):
        return [parts(item) for item in value]
    if not isinstance(value, Tensor) or value.layout == torch.strided:
        return value
    value = value.detach()
    if value.is_sparse:
        flag = value.is_coalesced() or value._nnz() < 2
        indices = [flag, value._indices().contiguous()]
    elif value.layout == torch.sparse_csr:
        indices = [value.crow_indices(), value.col_indices()]
    else:
        indices = [value.ccol_indices(), value.row_indices()]
    values = value._values() if value.is_sparse else value.values()
    return [str(value.layout), list(value.shape), *indices, values.contiguous()]


def listed(text):
    return text.replace("\n   ", ";").split("; ")


def matrix(rows, columns, dtype=torch.float32):
    return (torch.randn(rows, columns) * 3 * (torch.rand(rows, columns) < 0.4)).to(dtype)


def shuffled(dense, rank=None):
    """With each entry twice, as two halves, and in no order."""
    sparse = dense.to_sparse(rank or dense.dim())
    order = torch.randperm(2 * sparse._nnz()) % max(sparse._nnz(), 1)
    values = sparse.values()[order]
    halves = values / 2 if values.is_floating_point() else values
    return torch.sparse_coo_tensor(sparse.indices()[:, order], halves, dense.shape)


def narrow_csr(dense):
    wide = dense.to_sparse_csr()
    indices = wide.crow_indices().int(), wide.col_indices().int()
    return torch.sparse_csr_tensor(*indices, wide.values(), wide.shape)


KINDS = {
    "coalesced": Tensor.to_sparse,
    "shuffled": shuffled,
    "csr": Tensor.to_sparse_csr,
    "csc": Tensor.to_sparse_csc,
    "int32": narrow_csr,
    "empty": lambda dense: (dense * 0).to_sparse(),
}


def compare(rushlight, expressions, least, **arguments):
    """Those of the expressions that PyTorch can compute, of which there must be `least`."""
    known, expected = [], []
    for expression in expressions:
        try:
            names = {name: value.clone() for name, value in arguments.items()}
            expected.append(eval(expression, {"torch": torch, "F": nn.functional, **names}))
            known.append(expression)
        except (RuntimeError, TypeError, IndexError):
            pass
    assert len(known) >= least
    signature = ", ".join(f"{name}: Tensor" for name in arguments)
    results = "".join(f"        {expression},\n" for expression in known)
    path = rushlight.save(f"{HEADER}def forward({signature}):\n    return (\n{results}    )\n")
    faults = []
    for level in LEVELS:
        actual = rushlight.run(path, *arguments.values(), options=level)
        for expression, got, want in zip(known, actual, expected, strict=True):
            try:
                want = [1, 2, 4][LAYOUTS.index(want)] if isinstance(want, torch.layout) else want
                assert_same(parts(got), parts(want), where=expression)
            except AssertionError as error:
                faults.append(str(error))
    assert not faults, "\n".join(faults)


LAYOUTS = [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc]
UNARY = """abs asinh atan ceil deg2rad erf expm1 floor frac isinf isnan isposinf isneginf nan_to_num
    neg rad2deg relu round sgn sign signbit sin sinh square tanh trunc clone detach double long conj
    t coalesce to_dense to_sparse to_sparse_csr to_sparse_csc indices values _indices _values _nnz
    crow_indices col_indices ccol_indices row_indices is_coalesced sparse_dim dense_dim dim numel
    sum any is_contiguous"""
ANY_RANK = [
    *(f"s.{name}()" for name in UNARY.split()),
    *listed("""s.layout; s.is_sparse; s.is_sparse_csr; s.size(1); s.abs().sqrt()
    s.abs().log1p(); -s
    s + u; s + s; s - u; torch.add(s, u, alpha=3); s + u.double(); d + s; s + d; d - s
    torch.add(d.double(), s, alpha=2); s * 2; 2.5 * s; s / 4; s // 2; s ** 2; s * u; s * s; s * d
    d * s; s * d[0]; s * d.sum(); s / d.sum(); torch.div(s, 2, rounding_mode="floor")
    s.to(torch.float64); s.type_as(d.double()); d.type_as(s.double()); torch.zeros_like(s)
    torch.zeros_like(s, layout=torch.strided); F.dropout(s, 0.5, False); d.sparse_mask(s)
    s.sparse_mask(u); s.transpose(0, 1); s.transpose(-1, -1); s.unsqueeze(0); s.unsqueeze(-1)
    s.sum(0); s.sum(-1); s.sum(1, keepdim=True); s.sum([0, 1]); s.sum([0, 1], keepdim=True)
    torch.sparse.sum(s); torch.sparse.sum(s, 1); torch.sparse.sum(s, [0, -1])
    torch.sparse.softmax(s, 0); torch.sparse.softmax(s, 1); torch.sparse.log_softmax(s, -1)
    s[2]; s[-1]; s.select(1, 3); s[1, 2]; s.narrow_copy(0, 1, 3); s.narrow_copy(1, 2, 2)
    s.index_select(0, torch.tensor([4, 0, 4])).coalesce(); torch.cat([s, u]); torch.cat([s, u], -1)
    s.index_select(1, torch.tensor([2, 1, 5, 1])).coalesce(); torch.stack([s, u], 1)
    s.clone().mul_(3).coalesce(); s.clone().add_(u)
    d.clone().add_(s); d.clone().mul_(s); s.clone().neg_()
    s.clone().zero_(); s.clone().copy_(u); s.norm(1); torch.norm(s)
    s.clone().div_(2); s.coalesce().clone().relu_()"""),
]
PRODUCTS = listed("""s @ x; torch.mm(s, x); torch.spmm(s, x); torch.sparse.mm(s, x); s @ x[:, 0]
    torch.mv(s, x[:, 1]); s @ x.t().contiguous().t(); s @ x[:, :0]; y @ s; y[0] @ s; s.t() @ y.t()
    torch.sparse.mm(y, s); torch.stack([y, y]) @ s; torch.addmm(x[0], s, x, beta=2, alpha=3)
    torch.addmm(x[0], s, x, beta=0); torch.sparse.addmm(x[:5], s, x, alpha=2)
    torch.addmm(x[:, 0], y, s); torch.addmv(y[0], s, x[:, 0]); F.linear(x.t(), s)
    F.linear(s, x.t(), x[0]); F.linear(x.t(), s, y[0]); (s @ u.t()).to_dense()
    torch.sparse.mm(s, u.t()).to_dense(); (s @ u.t()).layout; torch.hspmm(s, x).coalesce()
    torch.smm(s, x).coalesce(); torch.bmm(torch.stack([s, u]), torch.stack([x, x + 1]))
    torch.sparse.mm(s, x, "sum"); torch.sparse.mm(s, x, "mean"); torch.sparse.mm(s, x, "amax")
    torch.sparse.mm(s, x, "amin"); torch.sparse.sampled_addmm(s, y.t(), x[:, :3].t(), beta=2)
    torch.sspaddmm(x[:5].to_sparse(), s, x, beta=2, alpha=3).to_dense()
    s.T; s.permute(1, 0)""")


@pytest.mark.parametrize("kind", KINDS)
def test_matrices(rushlight, kind):
    s, u = (KINDS[kind](matrix(5, 7)) for _ in range(2))
    dense = {"d": torch.randn(5, 7), "x": torch.randn(7, 19), "y": torch.randn(3, 5)}
    compare(rushlight, ANY_RANK + PRODUCTS, 65, s=s, u=u, **dense)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_hybrid_tensors(rushlight, rank):
    s, u = (shuffled(matrix(5, 21).view(5, 7, 3), rank) for _ in range(2))
    compare(rushlight, ANY_RANK, 90, s=s, u=u.coalesce(), d=torch.randn(5, 7, 3))


@pytest.mark.parametrize("dtype", [torch.int32, torch.float64, torch.complex64])
def test_dtypes(rushlight, dtype):
    s, u = (shuffled(matrix(5, 7, dtype)) for _ in range(2))
    expressions = ["s @ x", "s + u", "s * u", "s.to_dense()", "s.coalesce()", "s.sum()", "s * 1.5"]
    compare(rushlight, expressions, 7, s=s, u=u, x=matrix(7, 3, dtype))


@pytest.mark.parametrize("isa", ["baseline", "avx2", "avx512"])
def test_narrow_products(rushlight, isa):
    def forward(s: Tensor, x: Tensor):
        return [s @ x[:, :width].clone() for width in range(1, 18)] + [s @ x[:, 2:5]]

    s, x = matrix(300, 23).to_sparse_csr(), torch.randn(23, 17)
    rushlight.check(forward, s, x, expected=forward(s, x), env={"RUSHLIGHT_ISA": isa})


def test_constructors(rushlight):
    expressions = """torch.sparse_coo_tensor(i, v); torch.sparse_coo_tensor(i, v, [5, 6])
    torch.sparse_coo_tensor(i.t().contiguous().t(), d[:, 0], [4, 4]); torch.sparse_coo_tensor(i, d)
    torch.sparse_coo_tensor(i[:1], d, [4, 3]).to_dense(); d.to_sparse(); d.t().to_sparse(1)
    torch.sparse_coo_tensor(i[:, :0], v[:0], [2, 2]); d.to_sparse_csr(); d.to_sparse_csc()
    torch.sparse_csr_tensor(p, i[1], v, [3, 4]); torch.sparse_csc_tensor(p, i[1], v, [4, 3])
    torch.sparse_csr_tensor(p, i[1], v); torch.sparse_csr_tensor(p, i[1], d, [3, 4, 3]).to_dense()
    torch.sparse_compressed_tensor(p, i[1], v, [4, 3], layout=torch.sparse_csc)
    d.to_sparse(layout=torch.sparse_csr); (d > 0).to_sparse().to_dense()
    d.to_dense(); d.is_sparse"""
    expressions = listed(expressions)
    i, p = torch.tensor([[3, 0, 3, 1], [1, 2, 1, 3]]), torch.tensor([0, 2, 2, 4])
    compare(rushlight, expressions, len(expressions), i=i, p=p, v=torch.randn(4), d=matrix(4, 3))


def test_values_are_shared(rushlight):
    def forward(i: Tensor, v: Tensor):
        sparse = torch.sparse_coo_tensor(i, v, [2, 3])
        copied = sparse.clone()
        v.mul_(2)
        sparse._values()[0] += 1
        return sparse.to_dense(), copied.to_dense(), v

    rushlight.check(forward, torch.tensor([[0, 1], [2, 1]]), torch.randn(2), reshapes=False)


def test_gradients(rushlight):
    def forward(i: Tensor, v: Tensor, x: Tensor):
        v.requires_grad_()
        x.requires_grad_()
        a = torch.sparse_coo_tensor(i, v, [4, 4])
        b = torch.sparse.softmax(a.coalesce(), 1)
        y = torch.sparse.mm(b, x).tanh() + torch.sparse.mm(a.t(), x)
        loss = (y * y).sum() + (a * 2).to_dense().square().sum() + a.coalesce().values().sum()
        return torch.autograd.grad([loss], [v, x])

    rushlight.check(forward, torch.randint(4, (2, 9)), torch.randn(9), torch.randn(4, 20))


@pytest.mark.parametrize("kind", ["coalesced", "csr"])
def test_gradient_of_a_sparse_leaf(rushlight, kind):
    def forward(s: Tensor, x: Tensor):
        s.requires_grad_()
        return torch.autograd.grad([torch.sparse.mm(s, x).square().sum()], [s])[0]

    s, x = KINDS[kind](matrix(4, 5)), torch.randn(5, 3)
    assert_same(parts(rushlight.run(forward, s, x)), parts(forward(s.clone(), x)))

    def plain(s: Tensor, x: Tensor):
        return torch.autograd.grad([torch.mm(s.requires_grad_(), x).sum()], [s])

    rushlight.fails(plain, s, x, words=["gradient", "torch.sparse.mm"])


class Convolution(nn.Module):
    def __init__(self, links):
        super().__init__()
        self.register_buffer("links", links)
        self.scale = nn.Parameter(links.clone())
        self.layer = nn.Linear(6, 20)

    def forward(self, x: Tensor):
        x.requires_grad_()
        y = torch.sparse.mm(self.links, self.layer(x)).relu()
        z = torch.mm(self.scale, y)
        return z.detach(), torch.autograd.grad([z.square().sum()], [x])[0]


@pytest.mark.parametrize("kind", ["shuffled", "csr"])
def test_attributes(rushlight, kind):
    path, x = rushlight.save(Convolution(KINDS[kind](matrix(9, 9) / 4))), torch.randn(9, 6)
    result = rushlight.check(path, x, meta=True)
    assert "mix" in rushlight.plan(path, x)
    rushlight.command("check", path, "f32[9,6]", "--device", "cuda")
    rushlight.command(
        "convert", path, "--dtype", "float64", "-o", wide := path.with_name("wide.pt")
    )
    assert_same(torch.jit.load(wide)(x.double())[0].detach().float(), result[0])


def test_traced_and_exported_programs(rushlight):
    links, x = matrix(4, 4).to_sparse(), torch.randn(4, 3)

    def spread(i, v, x):
        return torch.spmm(torch.sparse_coo_tensor(i, v, (4, 4)).to(x.device).float(), x)

    class Built(nn.Module):
        def forward(self, i, v, x):
            return torch.sparse.mm(torch.sparse_coo_tensor(i, v, (4, 4)), x)

    args = links.indices().clone(), links.values().clone(), x
    rushlight.check(torch.jit.trace(spread, args), *args, reshapes=False)
    rushlight.check(torch.export.export(Built(), args), *args, reshapes=False)

    class Given(nn.Module):
        def forward(self, s, x):
            return s @ x

    rushlight.check(torch.export.export(Given(), (links, x)), links, x, expected=links @ x)


@pytest.mark.skipif(not HAS_PACKAGE, reason="needs the Python package")
def test_replays_follow_patterns_and_values(rushlight):
    package = importlib.import_module("rushlight")

    def forward(s: Tensor, x: Tensor):
        return torch.mm(s.t(), x) + 1, s * 2

    model, x = package.load(rushlight.save(forward)), torch.randn(4, 3)
    for _ in range(3):
        i, v = torch.randint(4, (2, 6)), torch.randn(6)
        s = package.call_operator(
            "aten::sparse_coo_tensor", *map(package.from_dlpack, (i, v)), [4, 4]
        )
        for _ in range(3):
            dense = torch.sparse_coo_tensor(i, v.add_(1), (4, 4)).to_dense()
            product, doubled = model(s, package.from_dlpack(x))
            assert_same(torch.from_dlpack(product), dense.t() @ x + 1)
            assert_same(
                torch.from_dlpack(package.call_operator("aten::to_dense", doubled)), dense * 2
            )
    for read in (doubled.numpy, doubled.tolist, lambda: torch.from_dlpack(doubled)):
        with pytest.raises(Exception, match="sparse"):
            read()


@pytest.mark.skipif(not HAS_PACKAGE, reason="needs the Python package")
def test_clones_have_their_own_values(rushlight):
    class Fading(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("links", matrix(3, 3).to_sparse())

        def forward(self):
            return self.links.mul_(0.5).to_dense()

    module = Fading()
    first = importlib.import_module("rushlight").load(rushlight.save(copy.deepcopy(module)))
    second = first.clone()
    for model, factor in [(first, 2), (first, 4), (first, 8), (second, 2)]:
        assert_same(torch.from_dlpack(model()), module.links.to_dense() / factor)


@pytest.mark.parametrize("kind", ["shuffled", "int32", "csc", "empty"])
def test_printing(rushlight, kind):
    s = KINDS[kind](matrix(3, 4, torch.float64))
    torch.save(s, path := rushlight.new_path("s", ".pt"))
    source = rushlight.save("def forward(s):\n    return s\n")
    assert rushlight.command("run", source, path).stdout.strip() == str(s)
    assert "sparse" in rushlight.command("run", source, path, "-o", "s.npy", status=1).stderr


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("s.exp()", ["aten::exp", "sparse"]),
        ("s.view(-1)", ["aten::view", "sparse"]),
        ("s.stride()", ["aten::stride", "sparse"]),
        ("d[:1].copy_(s)", ["aten::copy_", "sparse"]),
        ("torch.dstack([d, s])", ["aten::dstack", "sparse"]),
        ("torch.cat([d, s])", ["cat", "sparse"]),
        ("torch.abs(d, out=s)", ["aten::abs", "sparse"]),
        ("s.exp_()", ["aten::exp", "sparse"]),
        ("F.layer_norm(s, [3])", ["layer_norm", "sparse"]),
        ("s + 1", ["aten::add", "sparse"]),
        ("d / s", ["aten::div", "sparse"]),
        ("s.values()", ["coalesce()"]),
        ("d.coalesce()", ["sparse_coo"]),
        ("torch.sparse_coo_tensor(i, d[0], [3, 2])", ["index 2", "out of bounds"]),
        ("torch.sparse_coo_tensor(-i, d[0], [3, 3])", ["out of bounds"]),
        ("torch.sparse_csr_tensor(i[0], i[1], d[0], [2, 3])", ["compressed indices"]),
        ("d.expand(2, 3, 3).to_sparse_csr()", ["batches"]),
    ],
)
def test_refusals(rushlight, expression, words):
    source = f"{HEADER}def forward(s, d, i):\n    return {expression}\n"
    i = torch.tensor([[0, 2, 1], [1, 2, 0]])
    rushlight.fails(source, shuffled(torch.eye(3)), torch.eye(3), i, words=words, levels=[()])


def test_indices_in_files_are_checked(rushlight):
    damaged = torch.sparse_coo_tensor([[0, 7]], [1.0, 2.0], (3,), check_invariants=False)
    rushlight.fails("def forward(s):\n    return s\n", damaged, words=["index 7", "size 3"])


class Attention(nn.Module):
    """Its pattern is a constant, and its values are not."""

    def __init__(self):
        super().__init__()
        self.register_buffer("edges", torch.randint(300, (2, 900)))

    def forward(self, x: Tensor):
        scores = (x[self.edges[0]] * x[self.edges[1]]).sum(1)
        links = torch.sparse.softmax(torch.sparse_coo_tensor(self.edges, scores, [300, 300]), 1)
        return torch.sparse.mm(links, x)


def test_constant_indices_make_one_plan(rushlight):
    path, x = rushlight.save(Attention()), torch.randn(300, 4)
    rushlight.check(path, x, reshapes=False)
    assert rushlight.plan(path, x).count("plan of") == 1


class Fusable(nn.Module):
    """What the optimizer would fuse or fold if all were dense."""

    def __init__(self):
        super().__init__()
        self.register_buffer("weight", matrix(4, 4).to_sparse_csr())
        self.layer, self.norm = nn.Linear(4, 4), nn.BatchNorm1d(4)
        self.norm.running_mean.normal_()

    def forward(self, x: Tensor):
        first = self.norm(nn.functional.linear(x, self.weight, self.layer.bias))
        second = self.norm(torch.mm(x, self.weight))
        scores = torch.matmul(x.to_sparse(), x.t()) / 2
        return (
            first,
            second,
            self.norm(self.layer(x.to_sparse())),
            torch.matmul(scores.softmax(-1), x),
        )


@pytest.mark.parametrize("freezes", [False, True])
def test_the_optimizer_tells_sparse_from_dense(rushlight, freezes):
    module, x = Fusable().eval().requires_grad_(False), matrix(4, 4)
    scripted = torch.jit.script(module)
    saved = torch.jit.freeze(scripted, optimize_numerics=False) if freezes else scripted
    rushlight.check(saved, x, expected=module(x))


GRADIENTS = """s + u; s - s.t(); s * u; s * x; x + s; s / 3; s.relu(); s @ u; x @ s; s[1]; s @ x[0]
    torch.cat([s, u], 1); s.index_select(0, i[0]); s.sum(0); s.to_sparse_csc(); x.sparse_mask(s)
    s.clone().mul_(2); x.to_sparse(); torch.bmm(torch.stack([s, u]), torch.stack([x, x]))"""


def test_gradients_are_those_of_dense_tensors(rushlight):
    expressions = listed(GRADIENTS)
    start = "s = torch.sparse_coo_tensor(i, v, [4, 4])\n"
    start += "    u = torch.sparse_coo_tensor(i.flip(0), v * v, [4, 4])"
    loss = "({}).to_dense().sin().sum() + 0 * (v.sum() + x.sum())"
    slopes = f"torch.autograd.grad([{loss}], [v, x], retain_graph=True)"
    source = f"{HEADER}def forward(i, v, x):\n    v.requires_grad_()\n    x.requires_grad_()\n"
    source += f"    {start}\n"
    source += f"    return [{', '.join(map(slopes.format, expressions))}]\n"
    i, v, x = torch.randint(4, (2, 9)), torch.randn(9).double(), torch.randn(4, 4).double()
    names = {
        "torch": torch,
        "i": i,
        "v": v.clone().requires_grad_(),
        "x": x.clone().requires_grad_(),
    }
    names["s"] = torch.zeros_like(x).index_put(tuple(i), names["v"], accumulate=True)
    names["u"] = torch.zeros_like(x).index_put(tuple(i.flip(0)), names["v"] ** 2, accumulate=True)
    names["counts"] = torch.zeros_like(x).index_put(tuple(i), torch.ones_like(v), accumulate=True)
    dense = {"s.to_sparse_csc()": "s", "x.sparse_mask(s)": "x * counts", "x.to_sparse()": "x"}
    expected = [list(eval(slopes.format(dense.get(each, each)), names)) for each in expressions]
    rushlight.check(source, i, v, x, expected=expected, strides=False)
