#include "formats/pickle/saved_tensor.h"

#include <algorithm>

#include "base/checked.h"
#include "formats/pickle/saved_quantizer.h"
#include "formats/pickle/saved_sparse.h"
#include "prims/transfer.h"
#include "tensor/geometry.h"

namespace rl::formats {
namespace {

using pickle::Item;
using pickle::Kind;

constexpr std::string_view kTorch = "torch.";
constexpr std::string_view kRebuilder = "torch._utils._rebuild_";
/// Two codes of four bits to a byte, which are read as quint8.
constexpr std::string_view kNibbleStorage = "torch.QUInt4x2Storage";

DType storage_dtype(const std::string& global) {
  if (global == "torch.storage.UntypedStorage") return DType::kUInt8;
  if (global == kNibbleStorage) return DType::kQUInt8;
  const std::string_view name = std::string_view(global).substr(global.rfind('.') + 1);
  const DType* found = std::ranges::find(kAllDTypes, name, storage_class);
  RL_CHECK(global.starts_with(kTorch) && !name.empty() && found != std::end(kAllDTypes),
           "tensors of the storage type {} are not supported", global);
  return *found;
}

DType read_dtype(const Item& item) {
  const std::optional<DType> dtype = dtype_of_global(item.as_global());
  RL_CHECK(dtype, "tensors of dtype {} are not supported", item.as_global());
  return *dtype;
}

Dims read_dims(const Item& item) {
  Dims dims;
  for (const Item& dim : item.as_tuple()) dims.push_back(dim.as_int());
  return dims;
}

Signs read_signs(DType dtype, const Item& metadata) {
  if (metadata.is(Kind::kNone)) return 0;
  const Item& flags = metadata.is(Kind::kCall) ? metadata.node->arguments.as_tuple(1)[0] : metadata;
  const Span<Item> entries = flags.as(Kind::kDict).items;
  Signs signs = 0;
  for (size_t i = 0; i < entries.size(); i += 2) {
    const std::string_view flag = entries[i].as_text();
    RL_CHECK(flag == "conj" ? is_complex(dtype) : flag == "neg" && dtype != DType::kBool,
             "a {} tensor cannot have the flag '{}'", to_string(dtype), flag);
    if (entries[i + 1].as_bool()) signs |= flag == "conj" ? kConjugated : kNegated;
  }
  return signs;
}

Ref<Storage> storage_of(const SavedStorage& saved, StorageSource storages) {
  Ref<Storage> storage =
      saved.device.is_meta() ? Storage::without_data(saved.bytes, kMeta) : storages(saved);
  RL_CHECK(storage->bytes() >= saved.bytes, "storage '{}' has {} bytes, but its tensor claims {}",
           saved.key, storage->bytes(), saved.bytes);
  return storage;
}

/// (storage, offset, sizes, strides[, requires_grad, hooks[, dtype][, metadata]])
Tensor rebuild_view(Span<Item> arguments, bool names_dtype, StorageSource storages) {
  SavedStorage saved = SavedStorage::from(arguments[0].as(Kind::kPersistent).arguments);
  if (names_dtype) saved.dtype = read_dtype(arguments[6]);
  RL_CHECK(!is_quantized(saved.dtype), "a quantized tensor was saved without its scale");
  Tensor tensor(storage_of(saved, storages), saved.dtype, read_dims(arguments[2]),
                read_dims(arguments[3]), arguments[1].as_int());
  if (const size_t metadata = names_dtype ? 7 : 6; arguments.size() > metadata) {
    tensor.state().signs = read_signs(saved.dtype, arguments[metadata]);
  }
  tensor.state().requires_grad = arguments.size() > 4 && arguments[4].as_bool();
  return tensor;
}

/// The low half of each byte comes first.
Ref<Storage> with_nibbles_apart(const Storage& packed) {
  Ref<Storage> codes = Storage::on_host(2 * packed.bytes());
  for (size_t i = 0; i < codes->bytes(); ++i) {
    codes->data()[i] = packed.data()[i / 2] >> (i % 2 * 4) & std::byte{0xF};
  }
  return codes;
}

/// (storage, offset, sizes, strides, quantizer)
Tensor rebuild_quantized(Span<Item> arguments, StorageSource storages) {
  const Item& id = arguments[0].as(Kind::kPersistent).arguments;
  const SavedStorage saved = SavedStorage::from(id);
  const Ref<Quantizer> quantizer = read_quantizer(arguments[4].as_tuple(3), storages);
  Ref<Storage> storage = storage_of(saved, storages);
  if (id.as_tuple()[1].as_global() == kNibbleStorage) {
    RL_CHECK(quantizer->scheme == QScheme::kPerChannelFloat && storage->has_data(),
             "quint4x2 is supported only for the table of an embedding");
    storage =
        prims::storage_on(with_nibbles_apart(*prims::storage_on(storage, kCpu)), storage->device());
  }
  return with_quantizer(Tensor(std::move(storage), code_dtype(saved.dtype), read_dims(arguments[2]),
                               read_dims(arguments[3]), arguments[1].as_int()),
                        *quantizer);
}

/// (dtype, sizes, strides, requires_grad)
Tensor rebuild_meta(Span<Item> arguments) {
  const DType dtype = read_dtype(arguments[0]);
  const Dims sizes = read_dims(arguments[1]);
  const Dims strides = read_dims(arguments[2]);
  // Checked against a storage without end, before its true extent is worked out.
  const Tensor unbounded(Storage::without_data(INT64_MAX, kMeta), dtype, sizes, strides);
  const int64_t bytes = checked_mul(storage_extent(sizes, strides), item_size(dtype));
  Tensor tensor(Storage::without_data(bytes, kMeta), dtype, sizes, strides);
  tensor.state().requires_grad = arguments[3].as_bool();
  return tensor;
}

}  // namespace

SavedStorage SavedStorage::from(const Item& persistent_id) {
  const Span<Item> fields = persistent_id.as_tuple(5);
  RL_CHECK(fields[0].as_text() == "storage" && (fields.size() == 5 || fields[5].is(Kind::kNone)),
           "its pickle refers to something other than a whole storage");
  const DType dtype = storage_dtype(fields[1].as_global());
  const int64_t count = fields[4].as_int();
  RL_CHECK(count >= 0, "storage '{}' has the negative size {}", fields[2].as_text(), count);
  return {fields[2].as_text(), dtype, Device::parse(fields[3].as_text()),
          static_cast<size_t>(checked_mul(count, item_size(dtype)))};
}

Tensor rebuild_tensor(std::string_view function, const Item& arguments, StorageSource storages) {
  // (function, class, arguments, attributes). The attributes are Python's alone.
  if (function == "torch._tensor._rebuild_from_type_v2" ||
      function == "torch._tensor._rebuild_from_type") {
    const Span<Item> parts = arguments.as_tuple(3);
    const std::string type = parts[1].as_global();
    RL_CHECK(type == "torch.Tensor" || type.starts_with("torch.nn.parameter."),
             "its pickle holds a {}, which is a tensor with Python code of its own. Save "
             "x.as_subclass(torch.Tensor)",
             type);
    const std::string inner = parts[0].as_global();
    return inner.starts_with(kRebuilder) ? rebuild_tensor(inner, parts[2], storages) : Tensor();
  }
  if (!function.starts_with(kRebuilder)) return {};
  function.remove_prefix(kRebuilder.size());
  if (function == "tensor" || function == "tensor_v2") {
    return rebuild_view(arguments.as_tuple(4), false, storages);
  }
  if (function == "tensor_v3") return rebuild_view(arguments.as_tuple(7), true, storages);
  if (function == "meta_tensor_no_storage") return rebuild_meta(arguments.as_tuple(4));
  if (function == "qtensor") return rebuild_quantized(arguments.as_tuple(5), storages);
  if (function == "sparse_tensor") return rebuild_sparse(arguments.as_tuple(2), storages);
  return {};
}

std::optional<DType> dtype_of_global(std::string_view global) {
  if (!global.starts_with(kTorch)) return std::nullopt;
  return dtype_named(global.substr(kTorch.size()));
}

std::string storage_class(DType dtype) {
  return dtype == DType::kComplex32 ? "" : fmt::format("{}Storage", scalar_type_name(dtype));
}

}  // namespace rl::formats
