#include "rushlight/packed_sequence.h"

#include "rushlight/error.h"

namespace rushlight {

PackedSequence PackedSequence::from(const Value& value) {
  if (!value.is_sequence() || value.size() != 4) {
    throw Error("expected a PackedSequence, but got " + value.type_name());
  }
  const std::vector<Value> items = value.items();
  const auto indices = [](const Value& item) {
    return item.is_none() ? std::nullopt : std::optional(item.as_tensor());
  };
  return {items[0].as_tensor(), items[1].as_tensor(), indices(items[2]), indices(items[3])};
}

PackedSequence::operator Value() const {
  return Value::tuple({data, batch_sizes, sorted_indices ? Value(*sorted_indices) : Value(),
                       unsorted_indices ? Value(*unsorted_indices) : Value()});
}

PackedSequence PackedSequence::to(std::optional<Device> device, std::optional<DType> dtype,
                                  bool copy) const {
  const Tensor moved = data.to(device, dtype, copy);
  if (moved.is(data)) return *this;
  const auto follow = [&](const std::optional<Tensor>& indices) {
    return indices ? std::optional(indices->to(moved.device(), {}, copy)) : std::nullopt;
  };
  return {moved, batch_sizes, follow(sorted_indices), follow(unsorted_indices)};
}

}  // namespace rushlight
