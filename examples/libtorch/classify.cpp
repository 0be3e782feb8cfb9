// An ordinary libtorch program, which builds against rushlight without a change: the three most
// likely classes of an image of 224 by 224 RGB bytes.
//
//   classify resnet18.pt image.rgb

#include <torch/script.h>

#include <cstdio>
#include <fstream>
#include <iostream>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: " << argv[0] << " MODEL IMAGE\n";
    return 2;
  }
  std::vector<char> pixels(224 * 224 * 3);
  if (!std::ifstream(argv[2], std::ios::binary).read(pixels.data(), pixels.size())) {
    std::cerr << "cannot read an image from " << argv[2] << "\n";
    return 1;
  }
  try {
    torch::jit::script::Module model = torch::jit::load(argv[1]);
    model.eval();
    const c10::InferenceMode inference;

    const auto mean = torch::tensor({0.485, 0.456, 0.406}).view({1, 3, 1, 1});
    const auto deviation = torch::tensor({0.229, 0.224, 0.225}).view({1, 3, 1, 1});
    const auto image = torch::from_blob(pixels.data(), {1, 224, 224, 3}, torch::kUInt8);
    std::vector<torch::jit::IValue> inputs;
    inputs.emplace_back((image.permute({0, 3, 1, 2}).to(torch::kFloat).div(255) - mean) /
                        deviation);

    const at::Tensor scores = model.forward(inputs).toTensor();
    const auto [chances, classes] = scores.softmax(1).squeeze(0).topk(3);
    for (int i = 0; i < 3; ++i) {
      std::printf("%d %.4f\n", classes[i].item<int>(), chances[i].item<float>());
    }
  } catch (const c10::Error& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
  return 0;
}
