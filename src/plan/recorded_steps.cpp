// How a recorder writes down the work that it takes.
#include <cstring>

#include "plan/recorder.h"

namespace rl::plan {

View Recorder::view_of(const Tensor& tensor, uint32_t buffer) {
  const TensorState& state = tensor.state();
  const size_t rank = state.sizes.size();
  int64_t* const numbers = graph_.notes.array<int64_t>(2 * rank).data();
  for (size_t dim = 0; dim < rank; ++dim) {
    numbers[dim] = state.sizes[dim];
    numbers[rank + dim] = state.strides[dim];
  }
  if (state.encoding) graph_.notes.make<Ref<const RefCounted>>(state.encoding);
  return {buffer,  state.dtype,    static_cast<uint8_t>(rank), state.numel, state.offset,
          numbers, numbers + rank, state.encoding.get()};
}

uint32_t Recorder::literal_of(uint32_t known) {
  if (graph_.buffers[known].literal != kNone) return graph_.buffers[known].literal;
  const size_t bytes = graph_.buffers[known].bytes;
  Ref<Storage> copy = Storage::on_host(bytes);
  std::memcpy(copy->data(), graph_.buffers[known].storage->data(), bytes);
  graph_.buffers.push_back({std::move(copy), bytes, kCpu, Role::kLiteral});
  known_bytes_ += bytes;
  return graph_.buffers[known].literal = graph_.buffers.size() - 1;
}

void Recorder::compute_at_each_run(uint32_t known, DType dtype) {
  const uint32_t literal = literal_of(known);
  Buffer& buffer = graph_.buffers[known];
  buffer.storage->swap_memory(*Storage::without_data(buffer.bytes, kCpu));
  buffer.role = Role::kComputed;
  if (buffer.bytes % item_size(dtype) != 0) dtype = DType::kUInt8;
  const auto count = static_cast<int64_t>(buffer.bytes / item_size(dtype));
  const int64_t* const numbers = graph_.notes.copy<int64_t>({count, 1}).data();
  if (count == 0) return;
  add_copy({literal, dtype, 1, count, 0, numbers, numbers + 1},
           {known, dtype, 1, count, 0, numbers, numbers + 1}, prims::backend_for(kCpu));
}

View Recorder::read(const Tensor& tensor) {
  if (!tensor.defined()) return {};
  const uint32_t buffer = buffer_of(tensor.storage());
  return view_of(tensor, graph_.buffers[buffer].role == Role::kKnown ? literal_of(buffer) : buffer);
}

View Recorder::write(const Tensor& tensor, bool overwrites) {
  Storage& storage = tensor.storage();
  View view = view_of(tensor, buffer_of(storage));
  if (is_own(storage)) {
    const Role role = graph_.buffers[view.buffer].role;
    const bool is_whole = overwrites && covers(view, storage.bytes());
    if (is_whole && role != Role::kBlank) {
      // The old contents become a temporary, so that an operator that works in place fuses too.
      if (role == Role::kKnown) storage.swap_memory(*Storage::without_data(storage.bytes(), kCpu));
      graph_.buffers.push_back({nullptr, storage.bytes(), storage.device()});
      graph_.buffers.back().storage = std::move(graph_.buffers[view.buffer].storage);
      view.buffer = graph_.buffers.size() - 1;
      storage.set_promise(this, view.buffer);
    } else if (role == Role::kKnown) {
      compute_at_each_run(view.buffer, view.dtype);
    }
    graph_.buffers[view.buffer].role = Role::kComputed;
    if (is_whole) graph_.buffers[view.buffer].form = &graph_.notes.make<View>(view);
  }
  graph_.buffers[view.buffer].is_written = true;
  return view;
}

Step& Recorder::add_step(const prims::Operation& operation, prims::Backend& backend) {
  return graph_.steps.emplace_back(
      Step{operation, &backend, {}, 0, prims::may_fail(operation), origin});
}

void Recorder::add_copy(const View& source, const View& result, prims::Backend& backend) {
  LoopBuilder loop;
  loop.finish(loop.input(source), result, add_step(op::Nothing{}, backend), graph_.notes);
}

void Recorder::record_loop(prims::Formula formula, const prims::Work& work) {
  const Tensor& result = work.results[0];
  const View shape{.rank = static_cast<uint8_t>(result.dim()),
                   .numel = result.numel(),
                   .size_list = graph_.notes.copy(result.sizes()).data()};
  LoopBuilder loop;
  const prims::Term value = loop.expression().splice(formula, [&](size_t position) {
    const Tensor& input = work.inputs[position];
    const bool is_plain = !is_complex(input.dtype()) && !is_quantized(input.dtype());
    if (input.numel() == 1 && is_plain && is_ready(input.storage()))
      return loop.expression().constant(Scalar::load(input.dtype(), input.data()), input.dtype());
    return loop.input(broadcast(read(input), shape, graph_.notes));
  });
  const View written = write(result, true);
  Step& step = add_step(op::Nothing{}, *work.backend);
  loop.finish(value, written, step, graph_.notes);
  step.may_fail = prims::may_fail(step.operation);
}

// As a copy for each part, which the loop that computes the part can take the place of.
void Recorder::record_concatenation(int64_t dim, const prims::Work& work) {
  View place = write(work.results[0], true);
  for (const Operand part : work.inputs) {
    if (part->numel() == 0) continue;
    const View source = read(part);
    place.size_list = source.size_list;
    place.numel = source.numel;
    add_copy(source, place, *work.backend);
    place.offset += source.size_list[dim] * place.stride_list[dim];
  }
}

void Recorder::record_other(const prims::Work& work) {
  SmallVector<View, 8> views;
  for (const Operand input : work.inputs) views.push_back(read(input));
  prims::Operation operation = work.operation;
  // A product with a weight is a linear layer, and so can have an epilogue.
  if (std::holds_alternative<op::Matmul>(operation) && views[1].rank == 2 && views[0].numel > 0 &&
      graph_.buffers[views[1].buffer].role == Role::kConstant &&
      work.backend->offers(prims::Offer::kLinear, views[1].dtype)) {
    View& weight = views[1];
    weight.size_list =
        graph_.notes.copy<int64_t>({weight.size_list[1], weight.size_list[0]}).data();
    weight = with_strides(weight, {weight.stride_list[1], weight.stride_list[0]}, graph_.notes);
    views.resize(op::kLayerInputs);
    operation = op::Linear{{}, std::get<op::Matmul>(operation).precision};
  }
  const auto input_count = static_cast<uint32_t>(views.size());
  const bool scatters = std::holds_alternative<op::Scatter>(operation);
  for (const Tensor& result : work.results) views.push_back(write(result, !scatters));
  if (scatters || std::holds_alternative<op::Gather>(operation)) {
    for (size_t i = 1; i < input_count; ++i) {
      if (graph_.buffers[views[i].buffer].device == work.results[0].device())
        views[i] = broadcast(views[i], scatters ? views[0] : views.back(), graph_.notes);
    }
  }
  prims::move_arrays(operation, graph_.notes);
  Step& step = add_step(operation, *work.backend);
  step.views = graph_.notes.copy<View>(views);
  step.input_count = input_count;
}

}  // namespace rl::plan
