#include "api/models/model_code.h"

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
  call_state.precision = Access::unwrap(options.precision);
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
      {.load = [saved = saved](
                   std::string_view prefix) { return saved ? saved->load(prefix) : nullptr; },
       .constant =
           [constants = constants](size_t index) {
             RL_CHECK(index < constants->size(), "the archive has no constant c{}", index);
             return (*constants)[index];
           },
       .version = saved ? version : rl::formats::kNewestVersion});
}

void ModelCode::import_programs(const rl::Value& module) {
  if (package == nullptr) return;
  for (const rl::exported::Package::Member& member : package->members) {
    programs.push_back(std::make_unique<rl::exported::Method>(
        member, module, options.device ? call_state.target : std::nullopt,
        [&](rl::ir::Function& function, rl::ir::GraphRecipe recipe) {
          unit->write(function, recipe);
        }));
    version = programs.back()->schema_version;
    saved_on_cuda |= programs.back()->is_from_cuda;
  }
}

const rl::exported::Method* ModelCode::find_program(std::string_view method) const {
  for (const auto& program : programs) {
    if (program->member.method == method || (programs.size() == 1 && method == "forward"))
      return program.get();
  }
  return nullptr;
}

bool ModelCode::may_name_cuda() const {
  const std::lock_guard lock(search_mutex);
  if (!names_cuda) {
    const auto has_word = [](std::string_view text) { return text.find("cuda") != text.npos; };
    bool found = has_word(source.text);
    for (const std::string& prefix : saved ? saved->prefixes() : std::vector<std::string>())
      found = found || has_word(saved->load(prefix)->text);
    names_cuda = found;
  }
  return *names_cuda || saved_on_cuda;
}

const ModelCode::Entry& ModelCode::entry(const std::string& name,
                                         const rl::ir::Function& function) {
  const std::lock_guard lock(entries_mutex);
  return entries.try_emplace({name, &function}, *this, function).first->second;
}

}  // namespace rushlight::detail
