#include "ops/sparse/construction.h"

#include <algorithm>

#include "base/checked.h"
#include "base/limits.h"
#include "base/text.h"
#include "ops/aten/devices.h"
#include "ops/aten/forms.h"
#include "ops/sparse/entries.h"
#include "ops/sparse/families.h"
#include "prims/pending_work.h"
#include "prims/recorder.h"
#include "tensor/shared_indices.h"

namespace rl::ops::sparse {
namespace {

using GivenDType = std::optional<DType>;
using GivenLayout = std::optional<int64_t>;
using GivenDevice = std::optional<Device>;
using GivenFlag = std::optional<bool>;

/// Element by element, since a recorded copy of constant indices would end the stretch.
void read_indices(const Tensor& indices, int64_t* into) {
  const bool is_in_reach = indices.device().is_cpu() && indices.signs() == 0;
  const Tensor source = is_in_reach ? indices : prims::read_on_host(indices, "read sparse indices");
  prims::settle(source);
  prims::await_downloads({source});
  const int64_t rows = source.dim() == 2 ? source.size(0) : 1;
  const int64_t count = source.size(-1);
  const int64_t step = source.stride(-1);
  const auto read = [&](const auto* first) {
    for (int64_t row = 0; row < rows; ++row) {
      const auto* const line = first + row * source.stride(0);
      for (int64_t i = 0; i < count; ++i) *into++ = line[i * step];
    }
  };
  if (source.numel() == 0) return;
  source.dtype() == DType::kInt64 ? read(source.data<int64_t>()) : read(source.data<int32_t>());
}

int64_t least_extent(Ints indices) {
  return indices.empty() ? 0 : checked_add(*std::max_element(indices.begin(), indices.end()), 1);
}

Ints sparse_extents(Ints sizes, int64_t rank, const Tensor& values) {
  RL_CHECK(std::ssize(sizes) >= rank && sizes.drop_front(rank) == values.sizes().drop_front(1),
           "the size {} does not suit {} sparse dimensions and the values {}", to_string(sizes),
           rank, describe(values));
  return sizes.first(rank);
}

/// Indices without data give a tensor with no entries, as on PyTorch's `meta`.
Tensor without_entries(Pattern::Form form, int64_t rank, const Tensor& indices,
                       const Tensor& values, std::optional<Ints> sizes) {
  if (!sizes) throw prims::MissingData("infer the size of a sparse tensor", indices.device());
  return prims::sparse_from(
      *make_ref<Pattern>(form, sparse_extents(*sizes, rank, values), new_positions({rank, 0})),
      narrow(values, 0, 0, 0));
}

Tensor built(Pattern::Form form, Ints extents, const Tensor& coordinates, Operands given,
             const Tensor& values) {
  const Ref<Pattern> pattern = make_ref<Pattern>(form, extents, coordinates);
  const bool is_recorded = prims::call_state().recorder != nullptr;
  pattern->is_fleeting = is_recorded && std::ranges::any_of(given, [](Operand indices) {
                           return !indices->storage().is_constant();
                         });
  Tensor sparse = prims::sparse_from(*pattern, values);
  // A plan that holds constant indices ends with a write to them.
  if (is_recorded && !pattern->is_fleeting) return sparse;
  IndexTensors shared;
  for (const Operand indices : given) {
    if (indices->device() != values.device() || indices->signs() != 0) return sparse;
    shared.push_back(indices);
  }
  share_indices(sparse, shared);
  return sparse;
}

void expand_offsets(Ints offsets, int64_t count, int64_t* lines) {
  RL_CHECK(offsets.front() == 0 && offsets.back() == count &&
               std::is_sorted(offsets.begin(), offsets.end()),
           "compressed indices must start at 0, must not decrease, and must end at the {} entries",
           count);
  for (size_t line = 0; line + 1 < offsets.size(); ++line)
    std::fill(lines + offsets[line], lines + offsets[line + 1], line);
}

void check_asked_layout(GivenLayout asked, SparseLayout layout) {
  RL_CHECK(!asked || *asked == static_cast<int64_t>(layout),
           "expected the layout {}, but got layout {}", to_string(layout), *asked);
}

/// As in PyTorch, the values decide the dtype.
Tensor coo_with_sizes(const Tensor& indices, const Tensor& values, std::optional<Ints> sizes,
                      GivenDType, GivenLayout layout, GivenDevice device, GivenFlag,
                      GivenFlag is_coalesced) {
  check_asked_layout(layout, SparseLayout::kCoo);
  return coo_tensor(indices, to(values, device, {}), sizes, is_coalesced.value_or(false));
}

Tensor empty_coo(int64_t rank, Ints sizes, GivenDType dtype, GivenLayout layout,
                 GivenDevice device) {
  check_asked_layout(layout, SparseLayout::kCoo);
  RL_CHECK(rank >= 0 && rank <= std::ssize(sizes), "the size {} has no {} sparse dimensions",
           to_string(sizes), rank);
  Dims rows(sizes.drop_front(rank));
  rows.insert_at(0, 0);
  return coo_tensor(new_positions({rank, 0}), TensorOptions(dtype, {}, device, {}).empty(rows),
                    sizes, true);
}

/// The layout is in the operator's name, or else among its options. The size may be left out.
void call_compressed_factory(const Operator& op, const Call& call) {
  const size_t options = call.input_count - 4;
  const GivenLayout asked = Unbox<GivenLayout>::from(call.input(options + 1));
  const auto names = [&](std::string_view word) { return op.schema.name.find(word) != word.npos; };
  const SparseLayout layout = names("csr")   ? SparseLayout::kCsr
                              : names("csc") ? SparseLayout::kCsc
                                             : sparse_layout_from_code(asked.value_or(0));
  check_asked_layout(asked, layout);
  const Tensor& values = call.input(2).as_tensor();
  const DType dtype = Unbox<GivenDType>::from(call.input(options)).value_or(values.dtype());
  RL_CHECK(dtype == values.dtype(), "the values {} must have the sparse tensor's dtype, {}",
           describe(values), to_string(dtype));
  const Dims sizes = options == 4 ? Dims(Unbox<Ints>::from(call.input(3))) : Dims();
  call.output(0) =
      compressed_tensor(layout, call.input(0).as_tensor(), call.input(1).as_tensor(),
                        to(values, Unbox<GivenDevice>::from(call.input(options + 2)), {}),
                        options == 4 ? std::optional<Ints>(sizes) : std::nullopt);
}

void declare_compressed_factories(Registry& operators) {
  constexpr std::string_view kWords[][4] = {
      {"csr", "crow_col_value", "crow", "col"},
      {"csc", "ccol_row_value", "ccol", "row"},
      {"compressed", "comp_plain_value", "compressed", "plain"}};
#define RL_PARTS "(Tensor(a) {2}_indices, Tensor(a) {3}_indices, Tensor(a) values, "
#define RL_FACTORY_END "*, " RL_OPTIONS ") -> Tensor(a)"
  for (const auto& words : kWords) {
    for (const std::string_view schema :
         {"aten::sparse_{0}_tensor.{1}_size" RL_PARTS "int[] size, " RL_FACTORY_END,
          "aten::sparse_{0}_tensor.{1}" RL_PARTS RL_FACTORY_END,
          "aten::_sparse_{0}_tensor_unsafe" RL_PARTS "int[] size, " RL_FACTORY_END}) {
      operators.add(schema, {words, 4}, call_compressed_factory);
    }
  }
}

}  // namespace

Tensor coo_tensor(const Tensor& indices, const Tensor& given, std::optional<Ints> sizes,
                  bool is_coalesced) {
  const Tensor values = atleast_1d(given);
  RL_CHECK(
      indices.dim() == 2 && indices.dtype() == DType::kInt64 && indices.size(1) == values.size(0),
      "sparse indices must be int64[dimensions, {}], but got {}", values.size(0),
      describe(indices));
  const int64_t rank = indices.size(0);
  RL_CHECK(rank <= kMaxRank, "{} sparse dimensions are past the limit of {}", rank, kMaxRank);
  if (!indices.has_data()) return without_entries({}, rank, indices, values, sizes);
  const Tensor coordinates = new_positions(indices.sizes());
  read_indices(indices, coordinates.data<int64_t>());
  Dims extents(sizes ? sparse_extents(*sizes, rank, values) : Ints());
  for (int64_t dim = 0; !sizes && dim < rank; ++dim) {
    const int64_t count = values.size(0);
    extents.push_back(least_extent(ints_of(coordinates).drop_front(dim * count).first(count)));
  }
  return built({.is_coalesced = is_coalesced}, extents, coordinates, {indices}, values);
}

Tensor compressed_tensor(SparseLayout layout, const Tensor& compressed, const Tensor& plain,
                         const Tensor& values, std::optional<Ints> sizes) {
  RL_CHECK(layout != SparseLayout::kCoo, "sparse_coo is not a compressed layout");
  RL_CHECK(compressed.dim() <= 1, "batches of {} tensors are not supported", to_string(layout));
  const DType index_dtype = compressed.dtype();
  RL_CHECK((index_dtype == DType::kInt64 || index_dtype == DType::kInt32) &&
               plain.dtype() == index_dtype && compressed.dim() == 1 && compressed.numel() > 0 &&
               plain.dim() == 1 && values.dim() > 0 && plain.size(0) == values.size(0),
           "a {} tensor cannot have the indices {} and {} and the values {}", to_string(layout),
           describe(compressed), describe(plain), describe(values));
  const Pattern::Form form{layout, true, index_dtype};
  if (!compressed.has_data() || !plain.has_data())
    return without_entries(form, 2, compressed, values, sizes);
  const int64_t dim = layout == SparseLayout::kCsr ? 0 : 1;
  const int64_t count = plain.numel();
  const Tensor coordinates = new_positions({2, count});
  int64_t* const others = coordinates.data<int64_t>() + (1 - dim) * count;
  Positions offsets(compressed.numel());
  read_indices(compressed, offsets.data());
  read_indices(plain, others);
  expand_offsets(offsets, count, coordinates.data<int64_t>() + dim * count);
  const int64_t lines = compressed.numel() - 1;
  Dims extents(2, lines);
  if (sizes) {
    extents = sparse_extents(*sizes, 2, values);
  } else {
    extents[1 - dim] = least_extent({others, static_cast<size_t>(count)});
  }
  RL_CHECK(extents[dim] == lines, "{} compressed indices do not suit the size {}", lines + 1,
           to_string(extents));
  return built(form, extents, coordinates, {compressed, plain}, values);
}

void declare_construction(Registry& operators) {
#define RL_COO_END "*, " RL_OPTIONS ", bool? is_coalesced=None) -> Tensor(a)"
  for (const std::string_view name :
       {"sparse_coo_tensor.indices_size", "_sparse_coo_tensor_unsafe"}) {
    operators.add("aten::{0}(Tensor(a) indices, Tensor(a) values, int[] size, " RL_COO_END, {name},
                  coo_with_sizes);
  }
  operators.add("aten::sparse_coo_tensor.indices(Tensor(a) indices, Tensor(a) values, " RL_COO_END,
                [](const Tensor& indices, const Tensor& values, GivenDType, GivenLayout layout,
                   GivenDevice device, GivenFlag, GivenFlag is_coalesced) {
                  return coo_with_sizes(indices, values, {}, {}, layout, device, {}, is_coalesced);
                });
  operators.add(
      "aten::_sparse_coo_tensor_with_dims_and_tensors(int sparse_dim, int dense_dim, int[] size, "
      "Tensor(a) indices, Tensor(a) values, " RL_COO_END,
      [](int64_t, int64_t, Ints sizes, const Tensor& indices, const Tensor& values, GivenDType,
         GivenLayout layout, GivenDevice device, GivenFlag, GivenFlag is_coalesced) {
        return coo_with_sizes(indices, values, sizes, {}, layout, device, {}, is_coalesced);
      });
  operators.add("aten::sparse_coo_tensor.size(int[] size, *, " RL_OPTIONS ") -> Tensor",
                [](Ints sizes, GivenDType dtype, GivenLayout layout, GivenDevice device) {
                  return empty_coo(std::ssize(sizes), sizes, dtype, layout, device);
                });
  operators.add(
      "aten::_sparse_coo_tensor_with_dims(int sparse_dim, int dense_dim, int[] size, *, " RL_OPTIONS
      ") -> Tensor",
      [](int64_t rank, int64_t, Ints sizes, GivenDType dtype, GivenLayout layout,
         GivenDevice device) { return empty_coo(rank, sizes, dtype, layout, device); });
  declare_compressed_factories(operators);
}

}  // namespace rl::ops::sparse
