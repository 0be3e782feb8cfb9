// What `rushlight run silero_vad.jit 'f32[1,512]' 16000` does, on libtorch.

#include <ATen/ops/randn.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/jit/serialization/import.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s silero_vad.jit\n", argv[0]);
    return 2;
  }
  const c10::NoGradGuard no_grad;
  torch::jit::Module model = torch::jit::load(argv[1]);
  const at::Tensor speech = model.forward({at::randn({1, 512}), 16000}).toTensor();
  std::printf("%f\n", speech.item<float>());
  return 0;
}
