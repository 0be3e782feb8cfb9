#include "backends/cpu/cpu_backend.h"

#include <algorithm>
#include <cstdlib>

#include "backends/cpu/backend.h"
#include "backends/cpu/convolution/planar_convolution.h"
#include "backends/cpu/fourier/fourier.h"
#include "backends/cpu/indexing/ordering.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/linalg/decomposition.h"
#include "backends/cpu/mixing/mixing.h"
#include "backends/cpu/products/int8.h"
#include "backends/cpu/reductions/normalization.h"

namespace rl::cpu {
namespace {

constexpr std::string_view kInstructionSets[] = {"baseline", "avx2", "avx512"};

const Kernels* chosen = nullptr;
std::string_view chosen_name;

size_t highest_allowed() {
  const char* name = std::getenv("RUSHLIGHT_ISA");
  if (name == nullptr || *name == '\0') return std::size(kInstructionSets) - 1;
  const auto* found = std::find(std::begin(kInstructionSets), std::end(kInstructionSets), name);
  RL_CHECK(found != std::end(kInstructionSets),
           "RUSHLIGHT_ISA is '{}', but must be avx512, avx2 or baseline", name);
  return found - std::begin(kInstructionSets);
}

class Backend final : public prims::Backend {
 public:
  Ref<Storage> allocate(size_t bytes, Device) override { return Storage::on_host(bytes); }
  bool offers(prims::Offer offer, DType dtype) const override {
    using enum prims::Offer;
    switch (offer) {
      case kLinear:
      case kConvolution:
      case kTransposedConvolution: return is_floating(dtype);
      case kSoftmax:
      case kLayerNorm:
      case kPool:
      case kMoments:
      case kDistances:
      case kMix: return dtype == DType::kFloat32 || dtype == DType::kFloat64;
      case kSelection:
      case kSearch: return !is_complex(dtype) && !is_quantized(dtype);
      case kFourier:
      case kDecomposition:
      case kLargeDecomposition: return true;
      case kRegions: return false;
      default: return dtype == DType::kFloat32;
    }
  }
  bool prefers_channels_last(DType dtype, Ints sizes) const override {
    return dtype != DType::kFloat32 || !fills_more_lanes_by_pixels(sizes[1], sizes.back());
  }
  RangeKernel int8_range() const override { return range_of; }

  const Kernel* prepare(const prims::Operation& operation, Operands inputs, Span<Tensor> results,
                        Region& region) override {
    return std::visit(
        [&](const auto& each) -> const Kernel* {
          if constexpr (requires { cpu::prepare(each, inputs, results, region); }) {
            return &cpu::prepare(each, inputs, results, region);
          } else if constexpr (requires { cpu::prepare(each, inputs, results[0], region); }) {
            return &cpu::prepare(each, inputs, results[0], region);
          }
          return nullptr;
        },
        operation);
  }

  void run(const prims::Operation& operation, Operands inputs, Span<Tensor> results) override {
    LocalRegion region;
    if (const Kernel* kernel = prepare(operation, inputs, results, region)) {
      SmallVector<std::byte*, 12> addresses;
      for (const Operand input : inputs) {
        const bool is_held =
            addresses.size() < 64 && (kernel->held_inputs >> addresses.size() & 1) != 0;
        addresses.push_back(input->defined() && !is_held ? input->data() : nullptr);
      }
      for (const Tensor& result : results) addresses.push_back(result.data());
      return kernel->run(addresses.data());
    }
    std::visit(
        [&](const auto& each) {
          if constexpr (requires { compute(each, inputs, results[0]); }) {
            compute(each, inputs, results[0]);
          } else {
            fail("the CPU backend has no kernel for {}", prims::name_of(operation));
          }
        },
        operation);
  }
};

}  // namespace

void install() {
  static Backend backend;
  [[maybe_unused]] static const bool once = [] {
    const SmallVector<const Kernels*, 3> supported = supported_kernels();
    const size_t level = std::min(highest_allowed(), supported.size() - 1);
    use_kernels(*supported[level]);
    chosen_name = kInstructionSets[level];
    prims::register_backend(DeviceType::kCpu, backend);
    return true;
  }();
}

std::string_view instruction_set() { return chosen_name; }

const Kernels& kernels() { return *chosen; }

void use_kernels(const Kernels& table) { chosen = &table; }

}  // namespace rl::cpu
