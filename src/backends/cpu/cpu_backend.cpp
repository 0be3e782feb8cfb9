#include "backends/cpu/cpu_backend.h"

#include <algorithm>
#include <cstdlib>

#include "backends/cpu/backend.h"
#include "backends/cpu/kernels.h"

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

Ref<Storage> Backend::allocate(size_t bytes, Device) { return Storage::on_host(bytes); }

bool Backend::offers(prims::fused::Kernel, DType dtype) const { return dtype == DType::kFloat32; }

}  // namespace rl::cpu
