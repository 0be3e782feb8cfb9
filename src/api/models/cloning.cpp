#include <algorithm>
#include <shared_mutex>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/large_stack.h"

namespace rushlight {
namespace detail {
namespace {

/// Tracing saves Python numbers so. They mix with any device, and code may read them.
bool is_number(const rl::Value& constant) {
  return constant.is_tensor() && constant.as_tensor().dim() == 0;
}

/// Optimized code holds its weights and devices, so a moved model optimizes its own.
std::shared_ptr<ModelCode> code_on(const ModelCode& original, std::optional<Device> device,
                                   Precision precision) {
  LoadOptions options = original.options;
  if (device) options.device = device;
  options.precision = precision;
  auto code = std::make_shared<ModelCode>(options);
  if (!device) code->call_state = original.call_state;
  code->call_state.precision = Access::unwrap(precision);
  code->version = original.version;
  code->saved_on_cuda = original.saved_on_cuda;
  code->extra_files = original.extra_files;
  code->saved = original.saved;
  code->package = original.package;
  code->source = original.source;
  // Compiled code holds only the constants.
  const rl::Values& constants = *original.constants;
  if (original.saved && std::all_of(constants.begin(), constants.end(), is_number)) {
    code->unit = original.unit;
  } else {
    code->make_unit();
  }
  return code;
}

std::shared_ptr<ModelState> rebuilt(ModelState& original, std::optional<Device> device,
                                    Precision precision, rl::api::Mover::Changes changes) {
  auto copy = std::make_shared<ModelState>(code_on(*original.code, device, precision));
  if (device) {
    changes.destination = copy->code->destination.value_or(rl::api::Destination{rl::kCpu, true});
  }
  if (copy->code->saved && copy->code->unit != original.code->unit) {
    changes.unit = copy->code->unit.get();
  }
  const std::lock_guard lock(original.turns);
  ++original.generation;
  // One switch of stacks serves each value that is rebuilt.
  rl::run_on_large_stack([&] {
    copy->take_moved(original, changes);
    copy->module = rl::api::Cloner().rebuild(copy->module);
  });
  copy->code->import_programs(copy->module);
  original.sharing.share(original.module, copy->sharing, copy->module);
  rl::prims::finish_pending_work();
  return copy;
}

}  // namespace

void ModelState::take_moved(const ModelState& source, const rl::api::Mover::Changes& changes) {
  const rl::prims::CallScope scope(code->call_state);
  rl::api::Mover mover(changes);
  const rl::Values originals = std::exchange(*code->constants, {});
  for (const rl::Value& constant : &source == this ? originals : *source.code->constants) {
    code->constants->push_back(is_number(constant) ? constant : mover.rebuild(constant));
  }
  module = mover.rebuild(source.module);
  code->moved_bytes = mover.bytes();
  code->holds_the_cpu = mover.met_the_cpu();
}

}  // namespace detail

using detail::Access;

Model Model::clone() const {
  return detail::guarded([&] {
    detail::ModelState& original = Access::unwrap(*this);
    auto copy = std::make_shared<detail::ModelState>(original.code);
    const std::lock_guard lock(original.turns);
    ++original.generation;
    copy->module = rl::api::Cloner().rebuild(original.module);
    original.sharing.share(original.module, copy->sharing, copy->module);
    rl::prims::finish_pending_work();
    return Model(std::move(copy));
  });
}

bool Model::is_on(std::optional<Device> device, std::optional<DType> dtype) const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    const detail::ModelCode& code = *model.code;
    const std::optional<rl::Device> wanted =
        device ? std::optional(Access::unwrap(*device).placed()) : std::nullopt;
    if (wanted && code.call_state.target != wanted &&
        (code.call_state.target || !wanted->is_cpu() || code.may_name_cuda()))
      return false;
    bool is_there = true;
    const auto check = [&](const rl::Value& each) {
      if (!each.is_tensor()) return;
      const rl::Tensor& tensor = each.as_tensor();
      is_there &=
          wanted.value_or(tensor.device()) == tensor.device() &&
          (!dtype || !rl::is_floating(tensor.dtype()) || tensor.dtype() == Access::unwrap(*dtype));
    };
    const std::shared_lock lock(model.turns);
    rl::for_each_within(model.module, rl::Objects::kEntered, check);
    for (const rl::Value& constant : *code.constants) {
      if (!detail::is_number(constant)) rl::for_each_within(constant, rl::Objects::kEntered, check);
    }
    return is_there && (!dtype || rl::is_floating(Access::unwrap(*dtype)));
  });
}

Model Model::to(std::optional<Device> device, std::optional<DType> dtype) const {
  return detail::guarded([&] {
    detail::ModelState& original = Access::unwrap(*this);
    rl::api::Mover::Changes changes;
    if (dtype) changes.float_dtype = Access::unwrap(*dtype);
    RL_CHECK(!dtype || rl::is_floating(*changes.float_dtype),
             "a model can be converted only to a floating-point dtype, not to {}",
             to_string(*dtype));
    return Model(detail::rebuilt(original, device, precision(), changes));
  });
}

Model Model::with_precision(Precision precision) const {
  return detail::guarded(
      [&] { return Model(detail::rebuilt(Access::unwrap(*this), {}, precision, {})); });
}

}  // namespace rushlight
