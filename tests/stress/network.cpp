#include "network.h"

#include "formats/zip/zip_writer.h"

namespace rushlight::stress {
namespace {

constexpr std::string_view kCode = R"(class Network(Module):
  __parameters__ = []
  __buffers__ = []
  filters : Tensor
  weight : Tensor
  total : Tensor
  saves : Tensor
  steps : int
  log : List[int]
  def __getstate__(self: __torch__.Network) -> int:
    _0 = torch.add_(self.saves, 1)
    return self.steps
  def __setstate__(self: __torch__.Network, state: int) -> NoneType:
    self.filters = torch.view(torch.sin(torch.arange(1152.)), [16, 8, 3, 3])
    self.weight = torch.view(torch.cos(torch.arange(128.)), [8, 16])
    self.total = torch.zeros([8])
    self.saves = torch.zeros([1])
    self.steps = state
    self.log = [0]
    return None
  def forward(self: __torch__.Network, x: Tensor) -> Tensor:
    image = torch.relu(torch.conv2d(x, self.filters, None, [1, 1], [1, 1]))
    rows = torch.linear(torch.transpose(torch.flatten(image, 2), 1, 2), self.weight)
    return torch.mean(torch.tanh(torch.add(torch.mul(rows, 0.125), 1)), [0, 1])
  def slopes(self: __torch__.Network, x: Tensor) -> Tensor:
    leaf = torch.requires_grad_(torch.flatten(torch.detach(x), 0, 1))
    energy = torch.sum(torch.exp(torch.mul(torch.mean(leaf, [1, 2]), self.weight[:, 0])))
    return unchecked_cast(Tensor, torch.grad([energy], [leaf])[0])
  def step(self: __torch__.Network, x: Tensor) -> Tensor:
    self.steps = torch.add(self.steps, 1)
    return torch.clone(torch.add_(self.total, (self).forward(x, )))
  def note(self: __torch__.Network, trips: int) -> List[int]:
    for _0 in range(trips):
      self.steps = torch.add(self.steps, 0)
    _1 = torch.append(self.log, torch.len(self.log))
    return self.log
)";

}  // namespace

const std::string& network_archive() {
  static const std::string archive = [] {
    using namespace std::string_view_literals;
    rl::formats::OutputFile file;
    rl::formats::ZipWriter zip(file);
    zip.add("network/code/__torch__.py", kCode);
    zip.add("network/data.pkl",
            "\x80\x02"
            "c__torch__\nNetwork\n)\x81K\0b."sv);
    zip.add("network/constants.pkl", "\x80\x02).");
    zip.add("network/version", "3\n");
    zip.finish();
    return file.take();
  }();
  return archive;
}

Model load_network() {
  return Model::load_bytes(network_archive().data(), network_archive().size());
}

Value image(int64_t side) { return Tensor::random(DType::kFloat32, {1, 8, side, side}); }

std::vector<float> floats(const Value& tensor) { return tensor.as_tensor().to_vector<float>(); }

}  // namespace rushlight::stress
