#include "backends/cpu/elementwise/narrowing.h"

#include <algorithm>

#include "tensor/element.h"

namespace rl::cpu {
namespace {

bool is_held_by(DType dtype, int64_t value) {
  return visit_dtype(dtype, [value]<typename T>(T) {
    return convert_element<int64_t>(convert_element<T>(value)) == value;
  });
}

bool can_convert(DType narrow, DType to, DType from, bool fits) {
  if (is_integer(to)) return to == narrow && !is_complex(from);
  return fits && (to == DType::kBool || to == DType::kFloat32);
}

bool can_compute_in(DType narrow, prims::Formula formula) {
  using enum prims::ScalarOp;
  // Whether a node's value is one that `narrow` holds.
  SmallVector<bool, 32> fits;
  for (const prims::Expression::Node& node : formula) {
    const Span<uint16_t> operands(node.operands, operand_count(node.op));
    const bool reads_integers = !operands.empty() && is_integer(formula[operands.back()].dtype);
    const bool all_fit =
        std::all_of(operands.begin(), operands.end(), [&](uint16_t i) { return fits[i]; });
    fits.push_back(true);
    if (!reads_integers && !is_integer(node.dtype)) continue;
    switch (node.op) {
      case kInput:
        if (node.dtype != narrow) return false;
        break;
      case kConvert:
        if (!can_convert(narrow, node.dtype, formula[operands[0]].dtype, all_fit)) return false;
        break;
      case kConstant: fits.back() = is_held_by(narrow, node.value().to_int()); break;
      case kAbs:
      case kShiftRight:
        if (!all_fit) return false;
        fits.back() = node.op == kShiftRight || narrow == DType::kUInt8;
        break;
      case kShiftLeft:
        if (!fits[operands[1]]) return false;
        [[fallthrough]];
      case kNeg:
      case kNot:
      case kAdd:
      case kSub:
      case kMul: fits.back() = false; break;
      case kAnd:
      case kOr:
      case kXor:
      case kSelect: fits.back() = all_fit; break;
      default:
        if (!all_fit || (node.op != kMin && node.op != kMax && node.op < kEq)) return false;
    }
  }
  return formula.back().dtype != DType::kInt64;
}

}  // namespace

DType integer_type_for(prims::Formula formula) {
  for (const prims::Expression::Node& node : formula) {
    if (node.op == prims::ScalarOp::kInput && is_integer(node.dtype))
      return node.dtype < DType::kInt64 && can_compute_in(node.dtype, formula) ? node.dtype
                                                                               : DType::kInt64;
  }
  return DType::kInt64;
}

}  // namespace rl::cpu
