#include "api/model_code.h"

#include "api/boundary.h"
#include "prims/primitive.h"

namespace rushlight::detail {

ModelCode::Entry::Entry(const ModelCode& code, const rl::ir::Function& function)
    : executable(function, *code.unit, {.optimize = code.options.optimize}),
      moves_cpu_operands(code.is_archive() && !code.call_state.target.value_or(rl::kCpu).is_cpu() &&
                         (code.holds_the_cpu || rl::api::names_the_cpu(function))) {}

ModelCode::ModelCode(const LoadOptions& options) : options(options) {
  initialize();
  call_state.claims_devices = options.without_data;
  rl::Device device = rl::kCpu;
  if (options.device) {
    const rl::prims::CallScope scope(call_state);
    device = rl::prims::Placement::on(Access::unwrap(*options.device)).device;
    call_state.target = device;
  }
  if (options.without_data || !device.is_cpu()) {
    destination = {device, !options.without_data && !device.is_meta()};
  }
}

void ModelCode::make_unit() {
  if (!is_archive()) {
    unit = rl::frontend::CompilationUnit::from_source(source.name, source.text);
    return;
  }
  unit = rl::frontend::CompilationUnit::from_archive(
      {.load = [this](std::string_view prefix) { return saved->load(prefix); },
       .constant =
           [this](size_t index) {
             RL_CHECK(index < constants.size(), "the archive has no constant c{}", index);
             return constants[index];
           },
       .version = version});
}

const ModelCode::Entry& ModelCode::entry(const std::string& name,
                                         const rl::ir::Function& function) {
  const std::lock_guard lock(entries_mutex);
  return entries.try_emplace({name, &function}, *this, function).first->second;
}

}  // namespace rushlight::detail
