#include "prims/expression/held_loop.h"

#include <algorithm>

#include "prims/backend.h"
#include "prims/expression/elementwise.h"

namespace rl::prims {

HeldLoop::~HeldLoop() {
  if (!promised_) return;
  promised_->set_promise(nullptr, 0);
  promised_->forget_data();
}

bool HeldLoop::suits(const Tensor& destination) {
  // Fewer are copied sooner than a loop is held.
  constexpr int64_t kLeastElements = 1024;
  const CallState& state = call_state();
  return destination.numel() >= kLeastElements && destination.device().is_cpu() &&
         state.recorder == nullptr && state.observer == nullptr;
}

Ref<Storage> HeldLoop::promise(size_t bytes, Device device) {
  release();
  if (device.is_cpu()) promised_ = Storage::promised(bytes, device, *this, 0);
  return promised_;
}

bool HeldLoop::take(const Work& work) {
  const auto* map = std::get_if<op::Map>(&work.operation);
  const auto is_promised = [&](const Tensor& tensor) {
    return &tensor.storage() == promised_.get();
  };
  if (map == nullptr || result_.defined() || !is_promised(work.results[0]) || map->may_fail() ||
      std::any_of(work.inputs.begin(), work.inputs.end(), is_promised)) {
    release();
    return false;
  }
  result_ = work.results[0];
  expression_ = Expression(map->formula);
  inputs_.clear();
  for (const Operand input : work.inputs) inputs_.push_back(input);
  return true;
}

void HeldLoop::release() {
  if (!promised_) return;
  promised_->swap_memory(*Storage::on_host(promised_->bytes()));
  std::exchange(promised_, nullptr)->set_promise(nullptr, 0);
  if (result_.defined())
    run(op::Map{expression_.nodes()}, backend_for(kCpu), operands_of(inputs_),
        {std::exchange(result_, {})});
}

bool HeldLoop::redirect(const Tensor& result, const Tensor& destination) {
  scope_.reset();
  // Another view of the destination's memory could be read after it was written.
  const auto is_apart = [&](const Tensor& input) {
    const Storage& read = input.storage();
    const Storage& written = destination.storage();
    if (input.is(destination) || &read == &written) return input.is(destination);
    return !read.is_exposed() || !written.is_exposed() || lie_apart({&read, &written});
  };
  if (!result_.defined() || !result.is(result_) || result.dtype() != destination.dtype() ||
      result.signs() != 0 || result.sizes() != destination.sizes() ||
      !std::all_of(inputs_.begin(), inputs_.end(), is_apart)) {
    release();
    return false;
  }
  evaluate_into(destination, expression_, operands_of(inputs_));
  return true;
}

}  // namespace rl::prims
