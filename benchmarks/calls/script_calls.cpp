// Short calls through <torch/script.h>. benchmarks/interfaces.py builds this against both
// libraries.

#include <torch/script.h>

#if __has_include(<ATen/Parallel.h>)
#include <ATen/Parallel.h>
#endif

#include "timing.h"

namespace {

void time_views(const torch::Tensor& x) {
  using namespace torch::indexing;
  print_time("view", [&] { x.view({8, 8}); });
  print_time("narrow", [&] { x.narrow(1, 2, 8); });
  print_time("transpose", [&] { x.transpose(0, 1); });
  print_time("unsqueeze", [&] { x.unsqueeze(0); });
  print_time("x[1]", [&] { x[1]; });
  print_time("x[:, 2:6]", [&] { x.index({Slice(), Slice(2, 6)}); });
  print_time("chunk", [&] { x.chunk(2, 1); });
  print_time("detach", [&] { x.detach(); });
  print_time("contiguous", [&] { x.contiguous(); });
}

void time_work(const torch::Tensor& x) {
  const torch::Tensor y = x.clone();
  const torch::Tensor rows = torch::arange(2);
  print_time("add", [&] { x.add(y); });
  print_time("x * 2", [&] { x * 2; });
  print_time("1 - x", [&] { 1 - x; });
  print_time("add_", [&] { y.add_(x); });
  print_time("copy_", [&] { y.copy_(x); });
  print_time("zero_", [&] { y.zero_(); });
  print_time("clamp", [&] { x.clamp(-1, 1); });
  print_time("clone", [&] { x.clone(); });
  print_time("cat", [&] { torch::cat({x, y}, 1); });
  print_time("stack", [&] { torch::stack({x, y}); });
  print_time("x[rows]", [&] { x.index({rows}); });
  print_time("x[1][2] = 0", [&] { y[1][2] = 0; });
  print_time("sum", [&] { x.sum(); });
  print_time("argmax", [&] { x.argmax(1); });
  print_time("softmax", [&] { x.softmax(1); });
  print_time("x.to(float64)", [&] { x.to(torch::kDouble); });
}

void time_exchange(const torch::Tensor& x) {
  const torch::Tensor one = x.sum();
  float data[48] = {};
  print_time("from_blob", [&] { torch::from_blob(data, {1, 48}); });
  print_time("zeros", [&] { torch::zeros({1, 48}); });
  print_time("tensor", [&] { torch::tensor({1.0F, 2.0F, 3.0F}); });
  print_time("item", [&] { data[0] = one.item<float>(); });
  print_time("data_ptr", [&] { data[0] = *x.data_ptr<float>(); });
  print_time("x.to(cpu)", [&] { x.to(torch::kCPU); });
}

void time_model(const std::string& path, const torch::Tensor& x) {
  torch::jit::Module model = torch::jit::load(path);
  print_time("forward", [&] { model.forward({x}).toTensor(); });
  print_time("load", [&] { torch::jit::load(path); });
  print_time("save", [&] { model.save(unused_path(path)); });
  print_time("model.to(cpu)", [&] { model.to(torch::kCPU); });
  print_time("model.to(float64), and back", [&] {
    model.to(torch::kDouble);
    model.to(torch::kFloat);
  });
}

}  // namespace

int main(int, char** arguments) {
  at::set_num_threads(1);
  const torch::NoGradGuard no_grad;
  const torch::Tensor x = torch::randn({4, 16});
  time_views(x);
  time_work(x);
  time_exchange(x);
  time_model(arguments[1], x);
}
