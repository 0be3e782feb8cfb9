#include <algorithm>

#include "prims/autograd/rules.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/shifting.h"
#include "prims/signs.h"
#include "tensor/geometry.h"
#include "tensor/relocation.h"

// A gradient passes from a view to its source as a view in its turn, or as a part of the source's.
// Where no strides can say that, it passes through a vector that is laid out as the storage is.
namespace rl::prims {
namespace {

/// Where a tensor's elements lie in such a vector.
struct Footprint {
  Footprint(const Tensor& tensor, int64_t origin)
      : sizes(tensor.sizes()),
        strides(tensor.strides()),
        offset(tensor.numel() > 0 ? tensor.offset() - origin : 0) {}

  int64_t end() const { return offset + storage_extent(sizes, strides); }
  Tensor in(const Tensor& vector) const { return view(vector, sizes, strides, offset); }

  bool may_overlap() const { return rl::may_overlap(sizes, strides); }

  /// A vector of zeros, to which each of `values` is added in its place.
  Tensor spread(const Tensor& values, int64_t length) const {
    if (values.numel() == 0) return nothing_from({values}, {length}, values.dtype());
    if (const uint64_t repeated = expanded_dims(sizes, strides); repeated != 0) {
      const Tensor sums = reduce(Reduction::kSum, values, repeated);
      Footprint once = *this;
      once.sizes = sums.sizes();
      return once.spread(convert_element_type(sums, values.dtype()), length);
    }
    const bool overlaps = may_overlap();
    Tensor vector = empty({length}, values.dtype(), values.device());
    if (overlaps || values.numel() < length) fill(vector, 0);
    if (!overlaps) {
      copy_into(in(vector), values);
    } else {
      scatter_into(vector, {Selector::by(in(iota(length, values.device())))},
                   NegativeIndices::kRefuse, values, Combine::kAdd);
    }
    return vector;
  }

  Dims sizes;
  Dims strides;
  int64_t offset;
};

bool is_row_major(const Footprint& footprint) {
  const Dims dense = contiguous_strides(footprint.sizes);
  for (size_t dim = 0; dim < dense.size(); ++dim) {
    if (footprint.sizes[dim] != 1 && footprint.strides[dim] != dense[dim]) return false;
  }
  return true;
}

/// For a view that has each element of its source once, in any order.
Tensor rearranged_back(const Tensor& gradient, const Footprint& source, const Footprint& viewed) {
  const auto in = [&](const Tensor& values) -> Tensor {
    const std::optional<Location> back =
        Relocation{viewed.sizes, viewed.strides, values.strides()}.of(source.sizes, source.strides,
                                                                      0);
    return back ? view(values, source.sizes, back->strides, values.offset()) : Tensor();
  };
  if (Tensor result = in(gradient); result.defined()) return result;
  // It can, if the gradient lies in the order that the view does.
  Dims order;
  for (size_t dim = 0; dim < viewed.sizes.size(); ++dim) order.push_back(static_cast<int64_t>(dim));
  std::sort(order.begin(), order.end(),
            [&](int64_t a, int64_t b) { return viewed.strides[a] < viewed.strides[b]; });
  Dims strides(order.size());
  int64_t step = 1;
  for (const int64_t dim : order) strides[dim] = std::exchange(step, step * viewed.sizes[dim]);
  return in(copy(gradient, gradient.dtype(), strides));
}

/// For a view that lies at `part` of a contiguous tensor of the sizes of its source.
Derivative part_derivative(const TensorForm& form, Dims sizes, const Location& part) {
  const uint64_t repeated = expanded_dims(sizes, part.strides);
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if ((repeated >> dim & 1) != 0) sizes[dim] = 1;
  }
  const bool is_whole = element_count(sizes) == element_count(form.sizes);
  const auto summed = [repeated](const Tensor& gradient) {
    return repeated == 0 ? gradient
                         : convert_element_type(reduce(Reduction::kSum, gradient, repeated),
                                                gradient.dtype());
  };
  Derivative derivative{[=](const Tensor& gradient, size_t, Span<Tensor>) {
    Tensor total = is_whole ? empty(form.sizes, form.dtype, form.device) : form.zeros();
    copy_into(view(total, sizes, part.strides, part.offset), summed(gradient));
    return total;
  }};
  if (is_whole) return derivative;
  derivative.accumulate = [=](const Tensor& total, const Tensor& gradient, Span<Tensor>) {
    const Tensor place = view(total, sizes, part.strides, part.offset);
    copy_into(place,
              map([](Term a, Term b) { return (a + b).to(a.dtype()); }, place, summed(gradient)));
  };
  return derivative;
}

int64_t origin_of(const Tensor& a, const Tensor& b) { return std::min(a.offset(), b.offset()); }

/// For a complex tensor and a real one on one storage: the rule that `derive` gives when both are
/// real.
Derivative between_parts(Derivative (*derive)(const Tensor&, const Tensor&), const Tensor& first,
                         const Tensor& second) {
  const auto in_parts = [](const Tensor& t) { return is_complex(t.dtype()) ? as_pairs(t) : t; };
  return {[in_parts, first_is_complex = is_complex(first.dtype()),
           rule = derive(in_parts(detached(first)), in_parts(detached(second))).rule](
              const Tensor& gradient, size_t input, Span<Tensor>) {
    const Tensor real = rule(in_parts(gradient), input, {});
    return first_is_complex == (input == 0) ? as_complex(clone(real, MemoryFormat::kContiguous))
                                            : real;
  }};
}

/// The same for two tensors of which one has signs. A change of sign is its own adjoint.
Derivative between_signs(Derivative (*derive)(const Tensor&, const Tensor&), const Tensor& first,
                         const Tensor& second, Signs of_result) {
  return {[of_result, of_first = first.signs(), of_second = second.signs(),
           rule = derive(as_stored(detached(first)), as_stored(detached(second))).rule](
              const Tensor& gradient, size_t input, Span<Tensor>) {
    const Tensor stored = rule(resolved(flipped(gradient, of_result)), input, {});
    return resolved(flipped(stored, input == 0 ? of_first : of_second));
  }};
}

}  // namespace

Tensor TensorForm::zeros() const { return full(sizes, 0, dtype, device); }

Tensor TensorForm::gather_from(const Tensor& gradient) const {
  Tensor total = gradient;
  if (gradient.sizes() != Ints(sizes)) {
    uint64_t dims = 0;
    const size_t added = gradient.sizes().size() - sizes.size();
    for (size_t dim = 0; dim < gradient.sizes().size(); ++dim) {
      if (dim < added || sizes[dim - added] == 1) dims |= uint64_t{1} << dim;
    }
    total = view(reduce(Reduction::kSum, gradient, dims), sizes, contiguous_strides(sizes), 0);
  }
  return device_put(convert_element_type(total, dtype), device);
}

Derivative view_derivative(const Tensor& source, const Tensor& viewed) {
  if (has_signs({source, viewed}))
    return between_signs(view_derivative, source, viewed, viewed.signs());
  if (source.dtype() != viewed.dtype()) return between_parts(view_derivative, source, viewed);
  const Footprint from(source, origin_of(source, viewed));
  const Footprint to(viewed, origin_of(source, viewed));
  const Dims dense = contiguous_strides(from.sizes);
  const std::optional<Location> part =
      Relocation{from.sizes, from.strides, dense}.of(to.sizes, to.strides, to.offset - from.offset);
  if (part) {
    Footprint once = to;
    once.strides = part->strides;
    for (size_t dim = 0; dim < once.sizes.size(); ++dim) {
      if (once.strides[dim] == 0) once.sizes[dim] = 1;
    }
    if (!once.may_overlap()) {
      if (viewed.numel() != source.numel() || is_expanded(viewed))
        return part_derivative(TensorForm(source), to.sizes, *part);
      Footprint whole = from;
      whole.strides = dense;
      Derivative derivative{[whole, once](const Tensor& gradient, size_t, Span<Tensor>) {
        return rearranged_back(gradient, whole, once);
      }};
      derivative.only_reshapes = is_row_major(once);
      return derivative;
    }
  }
  return {[from, to](const Tensor& gradient, size_t, Span<Tensor>) {
    const int64_t length = std::max(from.end(), to.end());
    Tensor sums = from.in(to.spread(gradient, length));
    if (!from.may_overlap()) return sums;
    // Elements of the source that are one in memory share its gradient.
    const Tensor counts =
        from.in(from.spread(full(from.sizes, 1, DType::kInt64, gradient.device()), length));
    return map(
        [](Term sum, Term count) {
          return (sum / count.to(compute_dtype(sum.dtype()))).to(sum.dtype());
        },
        sums, counts);
  }};
}

Derivative partial_write_derivative(const Tensor& base, const Tensor& written) {
  if (has_signs({base, written}))
    return between_signs(partial_write_derivative, base, written, base.signs());
  if (base.dtype() != written.dtype())
    return between_parts(partial_write_derivative, base, written);
  const Footprint whole(base, origin_of(base, written));
  const Footprint part(written, origin_of(base, written));
  return {[whole, part](const Tensor& gradient, size_t input, Span<Tensor>) {
    const Tensor vector = whole.spread(gradient, std::max(whole.end(), part.end()));
    if (input == 1) return part.in(vector);
    fill(part.in(vector), 0);
    return whole.in(vector);
  }};
}

Derivative concatenate_derivative(Operands parts, int64_t dim) {
  Dims starts{0};
  for (const Operand part : parts) starts.push_back(starts.back() + part->size(dim));
  return {[starts = std::move(starts), dim](const Tensor& gradient, size_t input, Span<Tensor>) {
    return part_along(gradient, dim, starts[input], starts[input + 1] - starts[input]);
  }};
}

Derivative device_put_derivative(Device source) {
  return {[source](const Tensor& gradient, size_t, Span<Tensor>) {
    return device_put(gradient, source);
  }};
}

}  // namespace rl::prims
