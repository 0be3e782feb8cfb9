"""Sparse tensors, samplers and extension operators on a GPU, real or emulated."""

import pytest
import torch
from harness import assert_same, pytorch_result
from torch import Tensor, nn


class Graph(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("links", (torch.randn(5, 5) * torch.eye(5).roll(1, 0)).to_sparse_csr())

    def forward(self, edges: Tensor, weights: Tensor, x: Tensor):
        built = torch.sparse_coo_tensor(edges, weights, [5, 5]).coalesce()
        y = torch.sparse.mm(built, torch.mm(self.links, x.requires_grad_()))
        return y.detach(), torch.autograd.grad([y.sum()], [x]), built.indices(), built.to_dense()


@pytest.mark.filterwarnings("ignore:Sparse")
def test_sparse_products(gpu):
    path, args = gpu.save(Graph()), (torch.randint(5, (2, 9)), torch.randn(9), torch.randn(5, 3))
    assert_same(gpu.run(path, *args, device="cuda"), pytorch_result(path, args), strides=False)


def test_extension_operators_and_samplers(gpu):
    source = """
        import torch
        def forward(x, i):
            torch.manual_seed(1)
            return (
                torch.ops.torch_scatter.scatter_max(x, i, 0, None, None),
                torch.ops.torch_cluster.radius(x, x, None, None, 0.5, 9, 1),
                torch.poisson(x),
                x.to_sparse().t(),
            )
    """
    args = torch.rand(6, 2), torch.tensor([0, 2, 0, 2, 2, 0])
    *actual, sparse = gpu.run(source, *args, device="cuda")
    assert_same(actual, list(gpu.run(source, *args)[:3]))
    assert_same(sparse.to_dense(), args[0].t().contiguous())
