// streams native|torch MODEL RECORDING...: as examples/voice, through either C++ API.

#include <torch/script.h>

#include <cstdio>
#include <fstream>
#include <thread>

namespace {

template <typename Step>
void feed(const char* path, const Step& step) {
  std::ifstream audio(path, std::ios::binary);
  float samples[512];
  for (int i = 0; audio.read(reinterpret_cast<char*>(samples), sizeof samples); ++i) {
    std::printf("%s %d %.6f\n", path, i, step(samples));
  }
}

void natively(const rushlight::Model& model, const char* path) {
  feed(path, [&](float* samples) {
    const auto chunk = rushlight::Tensor::wrap(samples, {1, 512});
    return model.forward({chunk}, {{"sr", 16000}}).as_tensor().item().as_float();
  });
}

void as_libtorch(const torch::jit::Module& model, const char* path) {
  feed(path, [&](float* samples) {
    return model.forward({torch::from_blob(samples, {1, 512}), 16000}).toTensor().item<double>();
  });
}

}  // namespace

int main(int argc, char** argv) {
  const torch::jit::Module model = torch::jit::load(argv[2]);
  std::vector<std::jthread> threads;
  for (int i = 3; i < argc; ++i) {
    if (argv[1] == std::string("native")) {
      threads.emplace_back(natively, model.native().clone(), argv[i]);
    } else {
      threads.emplace_back(as_libtorch, model.clone(), argv[i]);
    }
  }
}
