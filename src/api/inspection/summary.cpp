#include <unordered_set>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/large_stack.h"
#include "ir/printer.h"
#include "ops/native_classes.h"
#include "rushlight/inspection.h"

namespace rushlight {
namespace {

using detail::Access;
using detail::guarded;

MethodSummary summarize_method(detail::ModelState& model, const std::string& name) {
  try {
    const detail::MethodState& method = model.method(name);
    return {.name = name,
            .signature = method.signature(),
            .unsupported_operators = rl::vm::unsupported_operators(method.function),
            .allowed_inputs = method.program != nullptr
                                  ? method.program->signature->guards().describe()
                                  : std::vector<std::string>()};
  } catch (const rl::LimitError&) {
    throw;
  } catch (const rl::Error& error) {
    return {.name = name, .error = error.what()};
  }
}

class WeightCollector {
 public:
  WeightCollector(detail::ModelState& model, ModelSummary& summary)
      : model_(model), summary_(summary) {}

  void run() {
    if (model_.code->package) return add_programs();
    std::vector<std::pair<std::string, const rl::Object*>> pending = {
        {"", &model_.module.as<rl::Object>()}};
    while (!pending.empty()) {
      const auto [prefix, module] = std::move(pending.back());
      pending.pop_back();
      if (!seen_.insert(module).second) continue;
      add_attributes(summary_.parameters, prefix, *module,
                     model_.code->unit->parameter_names(*module->type));
      add_attributes(summary_.buffers, prefix, *module,
                     model_.code->unit->buffer_names(*module->type));
      for (size_t i = module->slots.size(); i-- > 0;) {
        const rl::Value& slot = module->slots[i];
        if (slot.is(rl::Value::Tag::kObject) && slot.as<rl::Object>().type->is_module()) {
          pending.emplace_back(prefix + module->type->fields()[i] + ".", &slot.as<rl::Object>());
        }
      }
      for (size_t i = 0; i < module->slots.size(); ++i) {
        add_packed(summary_.parameters, prefix + module->type->fields()[i], module->slots[i]);
      }
    }
    const rl::Values& constants = *model_.code->constants;
    for (size_t i = 0; i < constants.size(); ++i) {
      add(summary_.constants, fmt::format("c{}", i), constants[i]);
      add_packed(summary_.constants, fmt::format("c{}", i), constants[i]);
    }
  }

 private:
  void add_programs() {
    using Kind = rl::exported::Role::Kind;
    for (const auto& program : model_.code->programs) {
      const rl::exported::Package::Member& member = program->member;
      for (const std::vector<std::string>* names : {&member.weights, &member.constants}) {
        for (const std::string& name : *names) {
          const Kind role = program->role_of(name);
          add(role == Kind::kParameter ? summary_.parameters
              : role == Kind::kBuffer  ? summary_.buffers
                                       : summary_.constants,
              member.prefix + name,
              rl::exported::attribute_at(model_.module, member.prefix + name));
        }
      }
    }
  }

  void add_attributes(std::vector<WeightSummary>& list, const std::string& prefix,
                      const rl::Object& module, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (const auto slot = module.type->find_field(name)) {
        add(list, prefix + name, module.slots[*slot]);
      }
    }
  }

  /// The weights and biases in an object of a native class.
  void add_packed(std::vector<WeightSummary>& list, const std::string& name,
                  const rl::Value& value) {
    if (!value.is(rl::Value::Tag::kObject)) return;
    const rl::Object& object = value.as<rl::Object>();
    if (!rl::ops::is_native(*object.type)) return;
    for (size_t i = 0; i < object.slots.size(); ++i) {
      const std::string& field = object.type->fields()[i];
      if (field.starts_with("weight") || field.starts_with("bias")) {
        add(list, name + "." + field, object.slots[i]);
      }
    }
  }

  void add(std::vector<WeightSummary>& list, std::string name, const rl::Value& value) {
    if (!value.is_tensor() || !seen_.insert(&value.as_tensor().state()).second) return;
    const auto elements = static_cast<uint64_t>(value.as_tensor().numel());
    list.push_back({std::move(name), Access::wrap(value).as_tensor(), elements,
                    elements * rl::item_size(value.as_tensor().dtype())});
  }

  detail::ModelState& model_;
  ModelSummary& summary_;
  std::unordered_set<const void*> seen_;
};

std::string print_graph(const Method& method, std::string (*print)(const rl::ir::Graph&)) {
  return guarded([&] {
    const detail::MethodState& state = Access::unwrap(method);
    const std::shared_lock lock(state.model.turns);
    const rl::prims::CallScope scope(state.code.call_state);
    std::string text;
    rl::run_on_large_stack([&] { text = print(*state.entry.executable.graph(state.self)); });
    return text;
  });
}

}  // namespace

ModelSummary summarize(const Model& model) {
  return guarded([&] {
    detail::ModelState& state = Access::unwrap(model);
    const detail::ModelCode& code = *state.code;
    ModelSummary summary{.version = code.version,
                         .is_exported = code.package != nullptr,
                         .saved_on_cuda = code.saved_on_cuda,
                         .is_training = model.is_training()};
    for (const std::string& name : model.method_names()) {
      summary.methods.push_back(summarize_method(state, name));
    }
    if (!code.is_archive()) return summary;
    summary.class_name = state.module.as<rl::Object>().type->name();
    for (const auto& [name, contents] : code.extra_files) {
      summary.extra_files.push_back({name, contents->bytes()});
    }
    const std::shared_lock lock(state.turns);
    WeightCollector(state, summary).run();
    return summary;
  });
}

std::vector<CodeFile> code_files(const Model& model) {
  return guarded([&] {
    const detail::ModelCode& code = *Access::unwrap(model).code;
    if (!code.is_archive()) return std::vector<CodeFile>{{code.source.name, code.source.text}};
    std::vector<CodeFile> files;
    for (const auto& program : code.programs)
      files.push_back({program->listing.source().name, program->listing.source().text});
    if (code.package) return files;
    for (const std::string& prefix : code.saved->prefixes()) {
      const std::unique_ptr<rl::ir::Source> source = code.saved->load(prefix);
      files.push_back({source->name, std::move(source->text)});
    }
    return files;
  });
}

std::string graph_text(const Method& method) { return print_graph(method, rl::ir::to_string); }

std::string graph_dot(const Method& method) { return print_graph(method, rl::ir::to_dot); }

}  // namespace rushlight
