#pragma once

#include "ops/boxing.h"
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
    self.set_geometry(result.sizes(), result.strides(), result.offset());
    return self;
  }
  /// `t_copy` from `t`.
  static Tensor copied(const Tensor& self, Rest... rest) {
    return prims::clone(kView(self, rest...), MemoryFormat::kContiguous);
  }
  /// `select_scatter` from `select`: a copy of `self` with `source` in the place of the view.
  static Tensor scattered(const Tensor& self, const Tensor& source, Rest... rest) {
    Tensor result = prims::clone(self);
    const Tensor part = kView(result, rest...);
    RL_CHECK(part.sizes() == source.sizes(), "expected a source like {}, but got {}",
             describe(part), describe(source));
    prims::copy_into(part, source);
    return result;
  }
};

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
