#pragma once

#include "ops/schema.h"
#include "tensor/sparsity.h"

namespace rl::ops {

/// What the schema cannot say about an operator.
enum Traits : uint32_t {
  kNoTraits = 0,
  /// The registry derives `name_`, which writes the result to `self`.
  kInPlace = 1U << 0,
  /// The registry derives the form with `out=`, or with an argument named after each result.
  kOut = 1U << 1,
  /// One tensor result, each element a function of the elements that broadcast to it, computed by
  /// elementwise primitives alone.
  kPointwise = 1U << 2,
  /// Draws random numbers, or returns uninitialized memory: never folded or merged.
  kRandom = 1U << 3,
  /// Prints, changes a mode or the like: never removed, folded or moved past.
  kSideEffect = 1U << 4,
  /// Reads state other than its arguments (grad mode, the machine's devices): never folded or
  /// merged.
  kReadsState = 1U << 5,
  /// It neither writes nor draws if `train`, `training`, `use_input_stats` or `dropout_p` is zero.
  kInertUnlessTraining = 1U << 6,
  /// Changes the sizes, strides or flags of the tensor that it writes, not just the elements.
  kChangesMetadata = 1U << 7,
  /// The result has as many dimensions as the first argument.
  kKeepsRank = 1U << 8,
  /// Reads only the sizes, dtype or device of its tensors: not their elements or strides.
  kReadsShapeOnly = 1U << 9,
  /// Also an attribute of its one argument: `x.dtype`.
  kProperty = 1U << 10,
  /// Its one result is channels-last if its first argument is, and contiguous if that is. The
  /// values are the same either way.
  kFollowsFormat = 1U << 11,
  /// Given to the forms that the registry derives.
  kDerived = 1U << 12,
  /// Computed on the CPU whatever the device: its tensors are copied to the host and back.
  kOnHost = 1U << 13,
  /// PyTorch's gradient does without some of the arguments that ours reads, so a program may write
  /// to them afterwards. The registry gives the tape copies.
  kSparesInputs = 1U << 14,
  /// Its side effect, or the state that it reads, is only the tape, the grad mode, an error or the
  /// machine's devices. So a plan can stand for it.
  kReplayable = 1U << 15,
  /// An `out` that has to be resized becomes contiguous, and not laid out as the result is. That is
  /// so where PyTorch's form with `out` only copies the result.
  kContiguousOut = 1U << 16,
  /// Its own function knows sparse tensors. Any other is kept from them (sparse/routing.cpp).
  kTakesSparse = 1U << 17,
  /// It stands in for a package's operator, and gives way to a host's of the same name.
  kReplaceable = 1U << 18,
};

constexpr Traits operator|(Traits a, Traits b) {
  return static_cast<Traits>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

class Operator;

/// One boxed call: where in a register file its arguments lie and its results go. An argument and a
/// result never share a register.
struct Call {
  const Value& input(size_t i) const { return registers[operands[i]]; }
  Value& output(size_t i) const { return registers[operands[input_count + i]]; }

  Value* registers;
  /// The inputs' registers, then the outputs'.
  const uint32_t* operands;
  uint32_t input_count;
  /// The static type of the first result, for operators whose schema has type variables.
  const Type* result_type;
};

/// Runs an operator, or its sparse form if an argument is sparse. Throws if it has no such form.
void route_by_layout(const Operator& op, const Call& call);

/// One overload of one operator.
class Operator {
 public:
  using Function = void (*)();
  using Boxed = void (*)(const Operator&, const Call&);

  bool has(Traits wanted) const { return (traits & wanted) != 0; }
  void operator()(const Call& call) const {
    (sparse_tensors_exist() ? route_by_layout : boxed)(*this, call);
  }
  /// For callers that have no register file. Every argument must be given.
  SmallVector<Value, 4> call(Span<Value> arguments, const Type* result_type = nullptr) const;

  /// Unpacks the arguments for `function`.
  Boxed boxed;
  Function function;
  Traits traits;
  Schema schema;
  /// The operator that an in-place or `out=` form was derived from.
  const Operator* functional = nullptr;
};

/// Every overload of "aten::add", in the order of their declarations. Empty if there is none.
Span<const Operator*> find_operators(std::string_view name);
/// "aten::add.Tensor". Throws if there is none.
const Operator& find_operator(std::string_view full_name);
/// Sorted, with the derived in-place forms.
std::vector<std::string> operator_names();

}  // namespace rl::ops
