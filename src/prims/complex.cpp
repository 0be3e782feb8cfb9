#include "prims/complex.h"

#include "base/checked.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/signs.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

Dims strides_in_parts(const Tensor& numbers) {
  RL_CHECK(is_complex(numbers.dtype()), "expected a complex tensor, but got {}", describe(numbers));
  Dims strides(numbers.strides());
  for (int64_t& stride : strides) stride = checked_mul(stride, 2);
  return strides;
}

Tensor one_part(const Tensor& source, int64_t which) {
  return view_by(source, [&](const Tensor& numbers) {
    const bool is_turned = which == 1 && (numbers.signs() & kConjugated) != 0;
    return view_as(numbers, real_dtype(numbers.dtype()), numbers.sizes(), strides_in_parts(numbers),
                   checked_mul(numbers.offset(), 2) + which,
                   (numbers.signs() & kNegated) ^ (is_turned ? kNegated : 0));
  });
}

Tensor joined_pairs(const Tensor& pairs) {
  bool is_aligned = pairs.stride(-1) == 1 && pairs.offset() % 2 == 0;
  Dims strides(pairs.strides().drop_back(1));
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    is_aligned &= strides[dim] % 2 == 0 || pairs.sizes()[dim] == 1;
    strides[dim] /= 2;
  }
  RL_CHECK(
      is_aligned,
      "view_as_complex needs a last stride of 1, and other strides and an offset divisible by 2");
  return view_as(pairs, complex_dtype(pairs.dtype()), pairs.sizes().drop_back(1), strides,
                 pairs.offset() / 2, pairs.signs());
}

}  // namespace

Tensor as_pairs(const Tensor& source) {
  if ((source.signs() & kConjugated) != 0) return as_pairs(resolved(source));
  return view_by(source, [](const Tensor& numbers) {
    Dims sizes(numbers.sizes());
    Dims strides = strides_in_parts(numbers);
    sizes.push_back(2);
    strides.push_back(1);
    return view_as(numbers, real_dtype(numbers.dtype()), sizes, strides,
                   checked_mul(numbers.offset(), 2), numbers.signs());
  });
}

Tensor as_complex(const Tensor& pairs) {
  RL_CHECK(is_floating(pairs.dtype()) && pairs.dtype() != DType::kBFloat16 && pairs.dim() > 0 &&
               pairs.size(-1) == 2,
           "view_as_complex needs floats with a last dimension of size 2, but got {}",
           describe(pairs));
  return view_by(pairs, &joined_pairs);
}

Tensor real_part(const Tensor& numbers) {
  return is_complex(numbers.dtype()) ? one_part(numbers, 0) : numbers;
}

Tensor imaginary_part(const Tensor& numbers) { return one_part(numbers, 1); }

Tensor make_complex(const Tensor& real, const Tensor& imaginary) {
  const Dims sizes = broadcast_sizes(real.sizes(), imaginary.sizes());
  Tensor result = Placement::of({real, imaginary})
                      .allocate(sizes, elementwise_strides(sizes, {real, imaginary}),
                                complex_dtype(real.dtype()));
  copy_into(real_part(result), real);
  copy_into(imaginary_part(result), imaginary);
  return result;
}

Tensor conjugated(const Tensor& numbers) {
  if (!is_complex(numbers.dtype())) return numbers;
  Tensor result = clone(numbers);
  copy_into(imaginary_part(result), map([](Term x) { return -x; }, imaginary_part(numbers)));
  return result;
}

}  // namespace rl::prims
