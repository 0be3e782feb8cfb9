#include "base/checked.h"
#include "ops/aten/families.h"
#include "ops/aten/pointwise.h"
#include "prims/memory.h"
#include "prims/recorder.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"

// What a program can ask about a tensor without reading its elements.
namespace rl::ops {
namespace {

constexpr Traits kShapeProperty = kReadsShapeOnly | kProperty;

Value sizes_of(const Tensor& self) { return make_int_list(self.sizes()); }
int64_t size_of(const Tensor& self, int64_t dim) { return self.size(dim); }
int64_t rank_of(const Tensor& self) { return self.dim(); }
int64_t item_bytes(const Tensor& self) { return static_cast<int64_t>(item_size(self.dtype())); }

int64_t length_of(const Tensor& self) {
  RL_CHECK(self.dim() > 0, "len() of a tensor with no dimensions");
  return self.sizes()[0];
}

/// Kinds of tensor that PyTorch has, and that no tensor here can be.
constexpr std::string_view kAbsentKinds[] = {
    "prim::is_mkldnn(Tensor a) -> bool", "prim::is_mps(Tensor a) -> bool",
    "prim::is_xpu(Tensor a) -> bool",    "prim::is_xla(Tensor a) -> bool",
    "prim::is_vulkan(Tensor a) -> bool", "prim::is_ipu(Tensor a) -> bool",
    "prim::is_mtia(Tensor a) -> bool",   "prim::is_maia(Tensor a) -> bool"};

void declare_geometry(Registry& registry) {
  registry.add("aten::size.int(Tensor self, int dim) -> int", size_of, kReadsShapeOnly);
  registry.add("aten::size(Tensor self) -> int[]", sizes_of, kReadsShapeOnly);
  registry.add("aten::sym_size.int(Tensor self, int dim) -> int", size_of, kReadsShapeOnly);
  registry.add("aten::sym_size(Tensor self) -> int[]", sizes_of, kReadsShapeOnly);
  registry.add("prim::shape(Tensor self) -> int[]", sizes_of, kShapeProperty);
  registry.add("aten::dim(Tensor self) -> int", rank_of, kReadsShapeOnly);
  registry.add("prim::ndim(Tensor self) -> int", rank_of, kShapeProperty);
  registry.add("aten::len.Tensor(Tensor t) -> int", length_of, kReadsShapeOnly);
  registry.add(
      "aten::numel(Tensor self) -> int", [](const Tensor& self) { return self.numel(); },
      kReadsShapeOnly);
  registry.add(
      "aten::is_same_size(Tensor self, Tensor other) -> bool",
      [](const Tensor& self, const Tensor& other) { return self.sizes() == other.sizes(); },
      kReadsShapeOnly);
  registry.add(
      "aten::_shape_as_tensor(Tensor self) -> Tensor",
      [](const Tensor& self) { return prims::from_ints(self.sizes()); }, kReadsShapeOnly);
  registry.add("aten::stride.int(Tensor self, int dim) -> int",
               [](const Tensor& self, int64_t dim) { return self.stride(dim); });
  registry.add("aten::stride(Tensor self) -> int[]",
               [](const Tensor& self) { return make_int_list(self.strides()); });
  registry.add("aten::storage_offset(Tensor self) -> int", [](const Tensor& self) {
    prims::note_storage_use();
    return self.offset();
  });
  registry.add("aten::is_contiguous(Tensor self) -> bool",
               [](const Tensor& self) { return self.is_contiguous(); });
  registry.add("aten::is_contiguous.memory_format(Tensor self, MemoryFormat memory_format) -> bool",
               [](const Tensor& self, MemoryFormat format) { return self.is_contiguous(format); });
  registry.add("aten::is_non_overlapping_and_dense(Tensor self) -> bool",
               [](const Tensor& self) { return is_dense(self); });
  // No tensor has one.
  registry.add(
      "prim::name(Tensor a) -> str?", [](const Tensor&) { return Value(); }, kShapeProperty);
}

void declare_dtypes(Registry& registry) {
  registry.add(
      "prim::dtype(Tensor a) -> int", [](const Tensor& a) { return a.dtype(); }, kShapeProperty);
  registry.add("aten::element_size(Tensor self) -> int", item_bytes, kReadsShapeOnly);
  registry.add("prim::itemsize(Tensor a) -> int", item_bytes, kShapeProperty);
  registry.add(
      "prim::nbytes(Tensor a) -> int",
      [](const Tensor& a) { return checked_mul(a.numel(), item_bytes(a)); }, kShapeProperty);
  registry.add(
      "aten::is_floating_point(Tensor self) -> bool",
      [](const Tensor& self) { return is_floating(self.dtype()); }, kReadsShapeOnly);
  registry.add(
      "aten::is_complex(Tensor self) -> bool",
      [](const Tensor& self) { return is_complex(self.dtype()); }, kReadsShapeOnly);
  registry.add(
      "aten::is_signed(Tensor self) -> bool",
      [](const Tensor& self) {
        return self.dtype() != DType::kUInt8 && self.dtype() != DType::kBool &&
               !is_wide_unsigned(self.dtype()) && self.dtype() != DType::kFloat8E8M0FNU;
      },
      kReadsShapeOnly);
  registry.add(
      "prim::is_quantized(Tensor a) -> bool",
      [](const Tensor& a) { return is_quantized(a.dtype()); }, kShapeProperty);
  for (const std::string_view schema :
       {"aten::result_type.Tensor(Tensor tensor, Tensor other) -> ScalarType",
        "aten::result_type.Scalar(Tensor tensor, Scalar other) -> ScalarType",
        "aten::result_type.Scalar_Tensor(Scalar scalar, Tensor tensor) -> ScalarType",
        "aten::result_type.Scalar_Scalar(Scalar scalar1, Scalar scalar2) -> ScalarType"}) {
    registry.add(
        schema,
        [](const TensorOrNumber& a, const TensorOrNumber& b) {
          return promoted_dtype(Promotion::kCommon, {a, b});
        },
        kReadsShapeOnly);
  }
  registry.add("aten::promote_types(ScalarType type1, ScalarType type2) -> ScalarType",
               promote_types);
  registry.add("aten::can_cast(ScalarType from_, ScalarType to) -> bool", can_cast);
}

void declare_placement(Registry& registry) {
  registry.add(
      "prim::device(Tensor a) -> Device", [](const Tensor& a) { return a.device(); },
      kShapeProperty);
  registry.add(
      "aten::get_device(Tensor self) -> int",
      [](const Tensor& self) { return int64_t{self.device().index}; }, kReadsShapeOnly);
  registry.add(
      "prim::is_cpu(Tensor a) -> bool", [](const Tensor& a) { return a.device().is_cpu(); },
      kShapeProperty);
  registry.add(
      "prim::is_cuda(Tensor a) -> bool", [](const Tensor& a) { return a.device().is_cuda(); },
      kShapeProperty);
  registry.add(
      "prim::is_meta(Tensor a) -> bool", [](const Tensor& a) { return a.device().is_meta(); },
      kShapeProperty);
  for (const std::string_view schema : kAbsentKinds) {
    registry.add(
        schema, [](const Tensor&) { return false; }, kShapeProperty);
  }
}

}  // namespace

void declare_queries(Registry& registry) {
  declare_geometry(registry);
  declare_dtypes(registry);
  declare_placement(registry);
}

}  // namespace rl::ops
