#include "ops/boxing.h"

#include <numeric>

namespace rl::ops {

MemoryFormat memory_format_from_code(int64_t code) {
  RL_CHECK(code >= 0 && code <= static_cast<int>(MemoryFormat::kChannelsLast3d),
           "{} is not the number of a memory format", code);
  return static_cast<MemoryFormat>(code);
}

Values Operator::call(Span<Value> arguments, const Type* result_type) const {
  SmallVector<Value, 16> registers(arguments);
  registers.resize(arguments.size() + schema.results.size());
  SmallVector<uint32_t, 16> operands(registers.size());
  std::iota(operands.begin(), operands.end(), 0);
  if (result_type == nullptr && !schema.results.empty()) result_type = schema.results[0].type.get();
  (*this)(
      {registers.data(), operands.data(), static_cast<uint32_t>(arguments.size()), result_type});
  return Span<Value>(registers).drop_front(arguments.size());
}

}  // namespace rl::ops
