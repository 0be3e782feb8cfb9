"""Corners in which TorchScript is neither plain Python nor eager PyTorch."""

import zipfile
from typing import List, Tuple

import pytest
import torch
import torch.nn.functional as F
from torch import Tensor, nn


def complex_numbers(*shape):
    return torch.randn(shape, dtype=torch.cfloat)


def test_conjugates_are_views(rushlight):
    def share(z: Tensor):
        view, adjoint = z.conj(), z.mH
        imaginary = view.imag
        z.mul_(2j)
        seen = view.clone(), adjoint.clone(), imaginary.clone()
        view[0] = 1 + 3j
        adjoint[1].add_(z[1, 0].clone())
        imaginary[1].mul_(3)
        view.index_add_(0, torch.tensor([0, 0, 1]), z[:3].clone())
        flags = view.is_conj(), imaginary.is_neg(), view.conj().is_conj(), (view + 1).is_conj()
        return seen, z, flags, view.resolve_conj() is view, z.resolve_conj() is z

    rushlight.check(share, complex_numbers(3, 3), reshapes=False)


def test_gradients_pass_through_conjugate_views(rushlight):
    def slope(z: Tensor, w: Tensor):
        z = z.detach().requires_grad_()
        y = z * w
        y.conj()[0].mul_(w[1])
        y.conj().imag[1].add_(z.real[0])
        loss = (y.mH @ w).abs().sum() + (z.conj() * w).real.sum()
        return torch.autograd.grad([loss], [z])[0]

    rushlight.check(slope, complex_numbers(3, 2), complex_numbers(3, 2), strides=False)


def test_a_saved_conjugate_shares_its_base(rushlight):
    def write(z: Tensor, view: Tensor):
        z.add_(1j)
        return view

    z = complex_numbers(3)
    assert rushlight.check(write, z, z.conj(), expected=(z + 1j).conj()).is_conj()


@pytest.mark.parametrize("text", ["café", "日本語 text", "a\u00a0b\tc", ""])
def test_strings_are_bytes(rushlight, text):
    def measure(s: str):
        codes = [ord(c) for c in s]
        again = "".join([chr(code) for code in codes])
        widths = [len(s.center(20)), len(s.zfill(3)), len(s.expandtabs()), len(s.strip("è"))]
        return len(s), codes, again, s.find("t"), s.rfind("f"), len(s[1:4]), len(list(s)), widths

    rushlight.check(measure, text)


def test_a_string_that_is_added_to_stays_as_it_was(rushlight):
    def grow(n: int):
        text = "x".ljust(600)
        earlier: List[str] = []
        for i in range(n):
            if i % 7 == 0:
                earlier.append(text)
            if i % 2 == 0:
                text += str(i)
            other = text + "!"
            text += other[-2]
        return text, earlier

    rushlight.check(grow, 300)


def test_a_list_serves_as_a_queue(rushlight):
    def rotate(n: int):
        queue = list(range(n))
        total = 0
        for i in range(5 * n):
            total += i * queue.pop(0)
            queue.append(i)
            if i % 5 == 0:
                queue.insert(1, queue.pop(2))
        del queue[0]
        queue.remove(queue[1])
        return total, queue

    rushlight.check(rotate, 50)


@pytest.mark.parametrize(
    "tensor",
    [
        torch.tensor(1.5),
        torch.tensor([1e-3, 2e-3]),
        torch.tensor([-5.5, -100.25, float("nan"), float("inf")]),
        torch.tensor([1e10, 1]),
        torch.tensor([1e-7, 0.5]),
        torch.tensor([123456789, -1]),
        torch.tensor([True]),
        torch.zeros(2, 0),
        torch.linspace(0, 1, 24).view(2, 12),
        torch.linspace(1e-4, 9e-4, 48).view(2, 2, 12),
        torch.arange(12.0).view(2, 3, 1, 2).half(),
        torch.quantize_per_tensor(torch.ones(2), 0.1, 1, torch.quint8),
    ],
    ids=lambda tensor: f"{tensor.dtype}{list(tensor.shape)}",
)
def test_a_tensor_as_text(rushlight, tensor):
    def show(x: Tensor):
        return str(x), str([x]), "{}!".format(x)

    rushlight.check(show, tensor)


class Mixed(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv1d(4, 4, 1, bias=False)
        self.linear = nn.Linear(4, 4)
        self.pair = nn.Bilinear(4, 4, 2)

    def exact(self, x: Tensor):
        with torch.autocast("cpu", enabled=False):
            return self.linear(x)

    def forward(self, x: Tensor):
        with torch.autocast("cpu", dtype=torch.bfloat16):
            h = self.linear(x)
            results = [h, self.conv(x), h.relu(), F.gelu(h), h.softmax(-1), h.sum(0), h * 2]
            results += [h.sum(0, dtype=torch.bfloat16), x.double() @ x.double(), self.exact(x)]
            results += [self.pair(h, x), torch.cat([h, h]), h.logsumexp(0), h.clone().exp_()]
            with torch.cuda.amp.autocast():
                results.append(x @ x)
            with torch.cpu.amp.autocast(dtype=torch.float16):
                for _ in range(2):
                    results.append(x @ x)
        return results + [self.linear(x)]


def test_autocast_casts_what_torchscript_casts(rushlight):
    model, x = torch.jit.script(Mixed().eval()), torch.randn(4, 4)
    # Only PyTorch's optimizing executor knows of it.
    with torch.no_grad():
        expected = model(x)
    assert {tensor.dtype for tensor in expected} >= {torch.bfloat16, torch.half, torch.float}
    rushlight.check(model, x, expected=expected, rtol=2e-2, atol=2e-2)


def test_autocast_in_source_and_saved_again(rushlight):
    source = """
        import torch

        def forward(x, narrow: bool):
            with torch.autocast("cpu", enabled=narrow):
                return x @ x
    """
    x = torch.randn(4, 4)
    saved = rushlight.new_path("converted", ".pt")
    rushlight.command("convert", rushlight.save(source), "-o", saved)
    for model in (source, saved):
        rushlight.check(model, x, True, expected=x.bfloat16() @ x.bfloat16())
        rushlight.check(model, x, False, expected=x @ x)


def test_autocast_for_an_absent_gpu_costs_no_fusion(rushlight):
    class Block(nn.Sequential):
        def forward(self, x: Tensor):
            with torch.autocast("cuda"):
                return self[1](self[0](x))

    path = rushlight.save(Block(nn.Linear(4, 4), nn.ReLU()).eval())
    assert rushlight.kernels(path, torch.randn(2, 4)) == ["fused[linear, relu]"]


def doubled(self, inputs: Tuple[Tensor], output: Tensor):
    return output * 2


def test_hooks_run_when_the_module_is_called_and_not_its_forward(rushlight):
    model = nn.Sequential(nn.ReLU()).eval()
    model.register_forward_hook(doubled)
    model[0].register_forward_hook(doubled)
    path = rushlight.save(model)
    rushlight.check(path, torch.ones(1), expected=torch.tensor([2.0]))
    torch.save(torch.ones(1), rushlight.folder / "x.pt")
    assert rushlight.command("run", path, "x.pt").stdout == "tensor([4.])\n"


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8, torch.int32, torch.bool])
def test_sums_of_narrow_integers_are_int64(rushlight, dtype):
    def sums(x: Tensor):
        row = x[0]
        return (
            torch.einsum("ik,j->ij", x, row),
            torch.einsum("i,jk->i", row, x),
            torch.einsum("ij->i", x),
            torch.einsum("i,j->ij", row, row),
            x.sum_to_size([1, 3]),
            x.sum_to_size([2, 3]),
            row[0].sum_to_size([]),
        )

    rushlight.check(sums, torch.full((2, 3), 100).to(dtype), strides=False)


def test_an_expanded_tensor_can_be_filled(rushlight):
    def fill(x: Tensor, hidden: Tensor):
        first, second, third, fourth = x.clone(), x.clone(), x.clone(), x.clone()
        first.expand(3, 4).masked_fill_(hidden, -1.0)
        second.expand(3, 4)[hidden] = -2.0
        third.expand(3, 4).index_fill_(1, torch.tensor([0, -1]), -3.0)
        fourth.expand(3, 4)[torch.tensor([0, 2]), torch.tensor([1, 3])] = torch.tensor([4.0, 5.0])
        return first, second, third, fourth

    rushlight.check(fill, torch.randn(1, 4), torch.eye(3, 4, dtype=torch.bool), reshapes=False)


@pytest.mark.parametrize("version", [2, 3, 4, 5])
def test_full_of_a_bool_in_old_archives(rushlight, version):
    new = rushlight.save(torch.jit.trace(nn.Identity(), torch.ones(1)))
    old = rushlight.new_path("old", ".pt")
    with zipfile.ZipFile(new) as source, zipfile.ZipFile(old, "w") as target:
        for name in source.namelist():
            contents = source.read(name).replace(b"return input", b"return torch.full([2], True)")
            if not name.endswith("debug_pkl"):
                target.writestr(name, f"{version}\n" if name.endswith("version") else contents)
    rushlight.check(old, torch.ones(1))


def test_a_degree_that_no_integer_holds(rushlight):
    def polynomials(x: Tensor, n: Tensor):
        special = torch.special
        return special.laguerre_polynomial_l(x, n), special.legendre_polynomial_p(x, n)

    x, n = torch.tensor([0.5, -0.25, 0.0]), torch.tensor([1e20, float("inf"), 1e15])
    source = torch.jit.trace(polynomials, (x[:2], n[:2]))
    rushlight.check(source, x[:2], n[:2], expected=(torch.zeros(2), torch.zeros(2)))
    laguerre = torch.jit.trace(torch.special.laguerre_polynomial_l, (x[2:], n[2:]))
    rushlight.check(laguerre, x[2:], n[2:])


def test_a_force_field_without_edges(rushlight):
    def forces(positions: Tensor, edges: Tensor):
        positions = positions.detach().requires_grad_()
        gaps = positions[edges[0]] - positions.index_select(0, edges[1])
        features = F.layer_norm(torch.cat([gaps, gaps.norm(2, 1, keepdim=True)], 1), [4])
        energies = torch.zeros(positions.size(0)).scatter_add(0, edges[0], features.sum(1))
        slope = torch.autograd.grad([energies.sum()], [positions], create_graph=True)[0]
        assert slope is not None
        return slope, torch.autograd.grad([slope.sum()], [positions])[0]

    for atoms in (0, 1):
        rushlight.check(forces, torch.randn(atoms, 3), torch.zeros(2, 0, dtype=torch.long))


class Strained(nn.Module):
    def __init__(self):
        super().__init__()
        self.gain = nn.Parameter(torch.ones(1))
        self.strain = torch.ones(2, requires_grad=True)
        self.register_buffer("tail", torch.zeros(2))
        self.history = [torch.zeros(2)]

    def forward(self, x: Tensor):
        self.tail.copy_(x * self.gain)
        self.history[0] = x * self.gain
        stress = torch.autograd.grad([(self.strain * x).sum()], [self.strain])[0]
        return stress, self.tail.requires_grad, self.history[0].requires_grad


def test_only_a_saved_tensor_whose_gradient_is_asked_for_takes_one(rushlight):
    model, x = Strained().eval(), torch.randn(2)
    model(x)
    rushlight.check(model, x, expected=(x, False, False))
