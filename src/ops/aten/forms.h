#pragma once

#include "ops/aten/factories.h"
#include "ops/aten/views.h"
#include "ops/registry.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

// Each takes the function of one operator, and gives that of another for `Registry::add`.
namespace rl::ops {

/// `t_` from `t`: `self` becomes the view.
template <typename... Rest>
auto becoming_view(Tensor (*view)(const Tensor&, Rest...)) {
  return [view](const Tensor& self, Rest... rest) {
    const Tensor result = view(self, rest...);
    const Ref<prims::Step> history = prims::history_of(result);
    if (history) prims::check_rewritable(self);
    self.set_geometry(result.sizes(), result.strides(), result.offset());
    if (history) prims::set_history(self, history);
    return self;
  };
}

/// `t_copy` from `t`.
template <typename... Rest>
auto copying_view(Tensor (*view)(const Tensor&, Rest...)) {
  return [view](const Tensor& self, Rest... rest) {
    return prims::clone(view(self, rest...), MemoryFormat::kContiguous);
  };
}

/// `select_scatter` from `select`: a copy of `self` with `source` in the place of the view.
template <typename... Rest>
auto replacing_view(Tensor (*view)(const Tensor&, Rest...)) {
  return [view](const Tensor& self, const Tensor& source, Rest... rest) {
    Tensor result = clone_with_storage(self);
    const Tensor part = view(result, rest...);
    RL_CHECK(part.sizes() == source.sizes(), "expected a source like {}, but got {}",
             describe(part), describe(source));
    prims::copy_into(part, source);
    return result;
  };
}

/// `scatter` from `scatter_`: writes a copy of `self` that has the given format.
template <MemoryFormat kFormat, typename... Rest>
auto on_copy(Tensor (*write)(const Tensor&, Rest...)) {
  return [write](const Tensor& self, Rest... rest) {
    return write(prims::clone(self, kFormat), rest...);
  };
}

/// Writes `result` to the argument `out=`, which takes its sizes.
inline Tensor write_out(const Tensor& out, const Tensor& result) {
  RL_CHECK(out.dtype() == result.dtype() && out.device() == result.device(),
           "expected an output like {}, but got {}", describe(result), describe(out));
  prims::copy_into(resize_(out, result.sizes()), result);
  return out;
}

/// Writes the two results to two more arguments.
template <typename... Parameters>
auto into_two_outputs(std::tuple<Tensor, Tensor> (*function)(Parameters...)) {
  return [function](Parameters... arguments, const Tensor& first_out, const Tensor& second_out) {
    const auto [first, second] = function(arguments...);
    return std::tuple{write_out(first_out, first), write_out(second_out, second)};
  };
}

/// Declares an operator that gives values and indices, and its form that writes them to arguments.
template <typename Function>
void add_selection(Registry& registry, std::string_view name, std::string_view out_name,
                   std::string_view parameters, Function function) {
  registry.add("aten::{0}(Tensor self, {1}) -> (Tensor values, Tensor indices)", {name, parameters},
               function);
  registry.add(
      "aten::{0}(Tensor self, {1}, *, Tensor(a!) values, Tensor(b!) indices) -> "
      "(Tensor(a!) values, Tensor(b!) indices)",
      {out_name, parameters}, into_two_outputs(function), kChangesMetadata);
}

using Options = const TensorOptions&;

#define RL_OPTIONS \
  "ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None"

/// A factory whose options are its last four arguments. `Unused` are those just before them.
template <typename... Unused, typename... Parameters>
auto with_options(Tensor (*make)(Options, Parameters...)) {
  return [make](Parameters... arguments, Unused..., std::optional<DType> dtype,
                std::optional<int64_t> layout, std::optional<Device> device,
                std::optional<bool> pin_memory) {
    return make({dtype, layout, device, pin_memory}, arguments...);
  };
}

/// `new_zeros` from `zeros`.
template <typename... Parameters>
auto with_options_of_self(Tensor (*make)(Options, Parameters...)) {
  return [make](const Tensor& self, Parameters... arguments, std::optional<DType> dtype,
                std::optional<int64_t> layout, std::optional<Device> device,
                std::optional<bool> pin_memory) {
    return make({dtype.value_or(self.dtype()), layout, device.value_or(self.device()), pin_memory},
                arguments...);
  };
}

/// Declares a factory with options, and its form with `out=`.
template <typename... Parameters>
void add_factory(Registry& registry, std::string_view name, std::string_view out_name,
                 std::string_view parameters, Tensor (*make)(Options, Parameters...)) {
  registry.add("aten::{0}({1}, *, " RL_OPTIONS ") -> Tensor", {name, parameters},
               with_options(make));
  const auto into = [make](Parameters... arguments, const Tensor& out) {
    return write_out(out, make({out.dtype(), {}, out.device(), {}}, arguments...));
  };
  registry.add("aten::{0}({1}, *, Tensor(a!) out) -> Tensor(a!)", {out_name, parameters}, into,
               kChangesMetadata);
}

}  // namespace rl::ops
