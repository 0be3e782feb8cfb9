#pragma once

#include <cstdint>

#include "prims/expression/expression.h"

namespace rl::cpu {

/// One scalar primitive over `count` elements. `out` may be one of the operands.
using MapKernel = void (*)(void* out, const void* a, const void* b, const void* c, int64_t count);

/// Which operand of a MapKernel is one number, and not a run of them.
enum class NumberAt : uint8_t { kNeither, kFirst, kSecond };

/// A binary primitive over layers of dense rows. Steps count elements.
struct RowMap {
  struct Rows {
    std::byte* data;
    int64_t row_step;
    int64_t layer_step;
  };

  Rows out;
  Rows first;
  Rows second;
  int64_t layers;
  int64_t rows;
  int64_t width;
};
/// Its NumberAt says which operand has only one number for each row.
using RowMapKernel = void (*)(const RowMap& map);

/// One step of a chain, which acts on the result of the step before it.
struct ChainLink {
  /// From kSquare on, they have no operand.
  enum Op : uint8_t {
    kTake,
    kAdd,
    kSub,
    kSubFrom,
    kMul,
    kDiv,
    kDivInto,
    kMin,
    kMax,
    kSquare,
    kNeg,
    kAbs,
    kSqrt
  };

  Op op;
  bool is_number = false;
  /// The operand lies `offset` bytes from this one of the kernel's `bases`.
  uint32_t base = 0;
  uint32_t offset = 0;
};
using ChainKernel = void (*)(void* out, Span<ChainLink> links, std::byte* const* bases,
                             int64_t count);

/// Rows of `width` elements, each to or from its own offset if there are offsets, and else evenly
/// spaced. Steps and offsets count bytes.
struct RowMove {
  std::byte* to;
  int64_t to_step;
  const int64_t* to_offsets;
  const std::byte* from;
  int64_t from_step;
  const int64_t* from_offsets;
  int64_t rows;
  int64_t width;
};
using RowMover = void (*)(const RowMove& move);

/// For elements of one float type. The first two serve any dtype of its size.
struct RowMovers {
  RowMover copy;
  /// Fills each row with the first element of its source.
  RowMover spread;
  RowMover add;
  RowMover minimum;
  RowMover maximum;
};

/// The formulas of prims/expression/activations.h, for one float type. A gradient takes the input,
/// and then the output's gradient.
struct ActivationKernels {
  MapKernel silu;
  MapKernel silu_gradient;
  MapKernel softplus;
  MapKernel softplus_gradient;
  MapKernel gelu;
  MapKernel tanh_gelu;
  MapKernel hardsigmoid;
  MapKernel hardswish;
  MapKernel elu;
  MapKernel leaky_relu;
  MapKernel log_sigmoid;
  MapKernel mish;
  /// That of prims/expression/complex_terms.h.
  MapKernel hypotenuse;
  MapKernel power_of_two;
};

/// Elements in rows and columns. The strides count elements.
struct Plane {
  std::byte* data;
  int64_t row_stride;
  int64_t column_stride;
};

using PlaneCopy = void (*)(const Plane& to, const Plane& from, int64_t rows, int64_t columns);

/// The loops that are not for floats alone, which are compiled apart.
struct ElementLoops {
  MapKernel (*integer_map)(prims::ScalarOp op, NumberAt number);
  /// For the narrower integers: what `integer_type_for` allows. For the narrower floats: the
  /// cheapest steps, whose number is a float.
  MapKernel (*narrow_map)(prims::ScalarOp op, DType type, NumberAt number);
  MapKernel (*bool_map)(prims::ScalarOp op);
  /// As `plane_copy`, but it does not convert complex numbers.
  PlaneCopy (*plane_copy)(DType to, DType from);
  /// From the compute type of a narrow dtype, to that dtype and back.
  MapKernel (*rounding_to)(DType dtype);
};

/// A function gives null where it has no loop.
struct MapLoops {
  MapKernel (*float_map)(prims::ScalarOp op, NumberAt number);
  MapKernel (*double_map)(prims::ScalarOp op, NumberAt number);
  MapKernel (*complex_map)(prims::ScalarOp op, DType type);
  RowMapKernel (*row_map)(prims::ScalarOp op, DType type, NumberAt number);
  ChainKernel float_chain;
  ChainKernel double_chain;
  RowMovers float_rows;
  RowMovers double_rows;
  ActivationKernels activations;
  ActivationKernels double_activations;
  const ElementLoops* elements;
};

}  // namespace rl::cpu
