#pragma once

#include "ops/registry.h"

namespace rl::ops {

class TensorOrNumber;

// Short names for the types of parameters.
using Number = const Scalar&;
using Either = const TensorOrNumber&;
using MaybeDims = std::optional<Ints>;
using MaybeDType = std::optional<DType>;
using Format = std::optional<MemoryFormat>;

/// Elementwise over several tensors, with in-place and `out=` forms.
inline constexpr Traits kBroadcasting = kPointwise | kInPlace | kOut;
/// The same over one tensor.
inline constexpr Traits kUnary = kBroadcasting | kKeepsRank;

/// Picks the operator out of a name that also has overloads on terms.
using UnaryFunction = Tensor (*)(const Tensor&);

/// Declares `name.Tensor` and `name.Scalar`, which has `of_scalar` too.
void add_binary(Registry& registry, std::string_view name, Tensor (*function)(Either, Either),
                Traits traits = kBroadcasting, Traits of_scalar = kNoTraits);

void declare_activations(Registry& registry);
void declare_arithmetic(Registry& registry);
void declare_comparisons(Registry& registry);
void declare_contractions(Registry& registry);
void declare_devices(Registry& registry);
void declare_factories(Registry& registry);
void declare_gradients(Registry& registry);
void declare_host_values(Registry& registry);
void declare_indexing(Registry& registry);
void declare_joining(Registry& registry);
void declare_logic(Registry& registry);
void declare_matmul(Registry& registry);
void declare_number_parts(Registry& registry);
void declare_primitives(Registry& registry);
void declare_queries(Registry& registry);
void declare_ranges(Registry& registry);
void declare_rearranging(Registry& registry);
void declare_reductions(Registry& registry);
void declare_reshaping(Registry& registry);
void declare_scans(Registry& registry);
void declare_scatter(Registry& registry);
void declare_searching(Registry& registry);
void declare_sorting(Registry& registry);
void declare_splitting(Registry& registry);
void declare_statistics(Registry& registry);
void declare_unary(Registry& registry);
void declare_views(Registry& registry);

}  // namespace rl::ops
