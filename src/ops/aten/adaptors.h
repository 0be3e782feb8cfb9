#pragma once

#include "ops/aten/views.h"
#include "ops/registry.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

// Forms of an operator that follow from another. `call` has the parameters of the original.
namespace rl::ops {

template <auto kView>
struct OfView;

template <typename... Rest, Tensor (*kView)(const Tensor&, Rest...)>
struct OfView<kView> {
  /// `t_` from `t`: `self` becomes the view.
  static Tensor in_place(const Tensor& self, Rest... rest) {
    const Tensor result = kView(self, rest...);
    const Ref<prims::Step> history = prims::history_of(result);
    if (history) prims::check_rewritable(self);
    self.set_geometry(result.sizes(), result.strides(), result.offset());
    if (history) prims::set_history(self, history);
    return self;
  }
  /// `t_copy` from `t`.
  static Tensor copied(const Tensor& self, Rest... rest) {
    return prims::clone(kView(self, rest...), MemoryFormat::kContiguous);
  }
  /// `select_scatter` from `select`: a copy of `self` with `source` in the place of the view.
  static Tensor scattered(const Tensor& self, const Tensor& source, Rest... rest) {
    Tensor result = clone_with_storage(self);
    const Tensor part = kView(result, rest...);
    RL_CHECK(part.sizes() == source.sizes(), "expected a source like {}, but got {}",
             describe(part), describe(source));
    prims::copy_into(part, source);
    return result;
  }
};

/// Writes `result` to the argument `out=`, which takes its sizes.
inline Tensor write_out(const Tensor& out, const Tensor& result) {
  RL_CHECK(out.dtype() == result.dtype() && out.device() == result.device(),
           "expected an output like {}, but got {}", describe(result), describe(out));
  prims::copy_into(resize_(out, result.sizes()), result);
  return out;
}

/// Declares an operator with two results, and its form that writes them to two more arguments.
template <auto kFunction>
struct WithTwoResults;

template <typename... Parameters, std::tuple<Tensor, Tensor> (*kFunction)(Parameters...)>
struct WithTwoResults<kFunction> {
  static std::tuple<Tensor, Tensor> into(Parameters... arguments, const Tensor& first_out,
                                         const Tensor& second_out) {
    const auto [first, second] = kFunction(arguments...);
    return {write_out(first_out, first), write_out(second_out, second)};
  }
  static void declare(Registry& registry, std::string_view plain, std::string_view with_out) {
    registry.add(plain, kFunction);
    registry.add(with_out, into, kChangesMetadata);
  }
};

/// The two schemas for that, where the results are values and indices.
#define RL_SELECTION_SCHEMAS(name, overload, out_overload, parameters)                       \
  "aten::" name overload "(Tensor self, " parameters ") -> (Tensor values, Tensor indices)", \
      "aten::" name out_overload "(Tensor self, " parameters                                 \
      ", *, Tensor(a!) values, Tensor(b!) indices) -> (Tensor(a!) values, Tensor(b!) indices)"

/// `scatter` from `scatter_`: writes a copy of `self` that has the given format.
template <auto kWrite, MemoryFormat kFormat = MemoryFormat::kContiguous>
struct OnCopy;

template <typename... Rest, Tensor (*kWrite)(const Tensor&, Rest...), MemoryFormat kFormat>
struct OnCopy<kWrite, kFormat> {
  static Tensor call(const Tensor& self, Rest... rest) {
    return kWrite(prims::clone(self, kFormat), rest...);
  }
};

}  // namespace rl::ops
