#include "formats/pickle/pickle_writer.h"

#include <map>
#include <unordered_map>

#include "base/deadline.h"
#include "base/large_stack.h"
#include "base/limits.h"
#include "formats/bytes.h"
#include "formats/pickle/pickle_opcodes.h"
#include "formats/pickle/saved_quantizer.h"
#include "formats/pickle/saved_tensor.h"
#include "ops/quantized/conversions.h"
#include "ops/sparse/entries.h"
#include "prims/pending_work.h"
#include "prims/transfer.h"
#include "tensor/shared_indices.h"
#include "values/dict.h"

namespace rl::formats {
namespace {

using enum pickle::Opcode;
using Tag = Value::Tag;

class Writer {
 public:
  /// Without a saver, it writes plain Python types.
  Writer(ArchiveSaver* saver, const TensorNotes& notes) : saver_(saver), notes_(notes) {}

  Pickled run(const Value& value) {
    put(kProtocol);
    append<uint8_t>(result_.bytes, 2);
    write(value);
    put(kStop);
    return std::move(result_);
  }

 private:
  void write(const Value& value) {
    switch (value.tag()) {
      case Tag::kNone: return put(kNone);
      case Tag::kBool: return put(value.as_bool() ? kTrue : kFalse);
      case Tag::kInt: return write_int(value.as_int());
      case Tag::kFloat: return write_float(value.as_float());
      case Tag::kComplex:
        return write_call("builtins", "complex", [&] {
          write_float(value.as_scalar().to_double());
          write_float(value.as_scalar().imag());
        });
      case Tag::kDevice: return write_device(value.as_device());
      case Tag::kString:
        return write_once(&value.as_string(), [&] { write_text(value.as_string()); });
      case Tag::kTensor:
        return write_once(&value.as_tensor().state(), [&] { write_with_class(value.as_tensor()); });
      case Tag::kList: return write_once(&value.as<List>(), [&] { write_list(value.as<List>()); });
      case Tag::kTuple:
        return write_once(&value.as<Tuple>(), [&] { write_tuple(value.as<Tuple>()); });
      case Tag::kDict: return write_once(&value.as<Dict>(), [&] { write_dict(value.as<Dict>()); });
      case Tag::kObject: return write_once(&value.as<Object>(), [&] { write_object(value); });
      case Tag::kEnum: return write_enum(value.as<EnumMember>());
      case Tag::kFuture:
        RL_CHECK(saver_ == nullptr, "an archive cannot hold a Future");
        if (value.as<Future>().failure) std::rethrow_exception(value.as<Future>().failure);
        return write_once(&value.as<Future>(), [&] { write(value.as<Future>().result); });
      default: fail("a {} cannot be saved", to_string(value.tag()));
    }
  }

  void write_once(const void* address, FunctionRef<void()> write_contents) {
    if (const auto found = memo_.find(address); found != memo_.end()) {
      put(kGet4);
      return append<uint32_t>(result_.bytes, found->second);
    }
    RL_CHECK(++depth_ <= kMaxNesting,
             "the value contains itself, or is nested past the limit of {} levels", kMaxNesting);
    write_contents();
    --depth_;
    put(kPut4);
    append<uint32_t>(result_.bytes, memo_.size());
    memo_.emplace(address, memo_.size());
  }

  void put(pickle::Opcode opcode) { result_.bytes += static_cast<char>(opcode); }

  void write_int(int64_t value) {
    if (value >= INT32_MIN && value <= INT32_MAX) {
      put(kInt4);
      return append<int32_t>(result_.bytes, value);
    }
    put(kLong);
    append<uint8_t>(result_.bytes, sizeof(value));
    append<int64_t>(result_.bytes, value);
  }

  void write_float(double value) {
    put(kFloat);
    append<uint64_t>(result_.bytes, __builtin_bswap64(std::bit_cast<uint64_t>(value)));
  }

  void write_text(std::string_view text) {
    RL_CHECK(text.size() <= UINT32_MAX, "a string of {} bytes is too long to save", text.size());
    put(kUnicode4);
    append<uint32_t>(result_.bytes, text.size());
    result_.bytes += text;
  }

  void write_global(std::string_view module, std::string_view name) {
    put(kGlobal);
    result_.bytes += fmt::format("{}\n{}\n", module, name);
  }

  /// Everything that `write_items` writes, as the operands of `opcode`.
  void write_marked(pickle::Opcode opcode, FunctionRef<void()> write_items) {
    put(kMark);
    write_items();
    put(opcode);
  }

  void write_call(std::string_view module, std::string_view name,
                  FunctionRef<void()> write_arguments) {
    write_global(module, name);
    write_marked(kTuple, write_arguments);
    put(kReduce);
  }

  void write_class(const Type& type) {
    const size_t dot = type.name().rfind('.');
    RL_CHECK(dot != std::string::npos, "{} is no class of the archive", type.name());
    write_global(type.name().substr(0, dot), type.name().substr(dot + 1));
  }

  void write_device(Device device) {
    if (saver_ != nullptr) device = saver_->device_for(device);
    write_call("torch", "device", [&] { write_text(to_string(device)); });
  }

  void write_enum(const EnumMember& member) {
    if (saver_ == nullptr) return write(member.value());
    write_class(*member.type);
    write(member.value());
    put(kReduce);
  }

  void write_typed(const Type& type, FunctionRef<void()> write_container) {
    if (saver_ == nullptr) return write_container();
    write_call("torch.jit._pickle", "restore_type_tag", [&] {
      write_container();
      write_text(to_string(type));
    });
  }

  void write_list(const List& list) {
    write_typed(*list.type, [&] {
      put(kEmptyList);
      write_marked(kAppends, [&] {
        for (const Value& item : list.items) write(item);
      });
    });
  }

  void write_tuple(const Tuple& tuple) {
    write_marked(kTuple, [&] {
      for (const Value& item : tuple.items) write(item);
    });
  }

  void write_dict(const Dict& dict) {
    write_typed(*dict.type, [&] {
      put(kEmptyDict);
      write_marked(kSetItems, [&] {
        for (const Dict::Entry& entry : dict.entries()) {
          write(entry.key);
          write(entry.value);
        }
      });
    });
  }

  void write_object(const Value& value) {
    const Object& object = value.as<Object>();
    if (saver_ == nullptr) return write_attributes(object);
    write_class(*object.type);
    put(kEmptyTuple);
    put(kNewObject);
    if (const std::optional<Value> state = saver_->state_of(value)) {
      states_.push_back(*state);
      write(*state);
    } else {
      write_attributes(object);
    }
    put(kBuild);
  }

  void write_attributes(const Object& object) {
    put(kEmptyDict);
    write_marked(kSetItems, [&] {
      for (size_t i = 0; i < object.slots.size(); ++i) {
        write_text(object.type->fields()[i]);
        write(object.slots[i]);
      }
    });
  }

  void write_dims(Ints dims) {
    write_marked(kTuple, [&] {
      for (const int64_t dim : dims) write_int(dim);
    });
  }

  void write_geometry(const Tensor& tensor) {
    write_dims(tensor.sizes());
    write_dims(tensor.strides());
    if (is_quantized(tensor.dtype())) write_quantizer(quantizer_of(tensor));
    put(saver_ != nullptr && tensor.requires_grad() ? kTrue : kFalse);
  }

  void write_quantizer(const Quantizer& quantizer) {
    write_marked(kTuple, [&] {
      write_global("torch", scheme_name(quantizer.scheme));
      if (quantizer.is_per_tensor()) {
        write_float(quantizer.scales[0]);
        return write_int(static_cast<int64_t>(quantizer.zero_points[0]));
      }
      write_tensor(ops::quantized::scales_of(quantizer, kCpu));
      write_tensor(ops::quantized::zero_points_of(quantizer, kCpu));
      write_int(quantizer.axis);
    });
  }

  void write_with_class(const Tensor& tensor) {
    if (!notes_.parameters.contains(&tensor.state())) return write_tensor(tensor);
    write_call("torch._utils", "_rebuild_parameter", [&] {
      write_tensor(tensor);
      put(kFalse);
      write_call("collections", "OrderedDict", [] {});
    });
  }

  void write_sparse_parts(const Tensor& tensor) {
    check_indices_intact(tensor);
    for (const Tensor& indices : pattern_of(tensor).index_tensors())
      write_tensor(tensor.has_data() ? indices : ops::sparse::placed_beside(indices, tensor));
    write_tensor(stored_values(tensor));
  }

  void write_sparse_arguments(const Tensor& tensor) {
    const Pattern::Form& form = pattern_of(tensor).form;
    if (saver_ != nullptr) {
      RL_CHECK(form.layout != SparseLayout::kCsc, "an archive cannot hold {}", describe(tensor));
      write_int(static_cast<int64_t>(form.layout));
      write_dims(tensor.sizes());
      put(tensor.requires_grad() ? kTrue : kFalse);
      write_sparse_parts(tensor);
      return write_call("collections", "OrderedDict", [] {});
    }
    write_call("torch.serialization", "_get_layout",
               [&] { write_text(fmt::format("torch.{}", to_string(form.layout))); });
    write_marked(kTuple, [&] {
      write_sparse_parts(tensor);
      write_call("torch", "Size", [&] { write_dims(tensor.sizes()); });
      if (form.layout == SparseLayout::kCoo) put(form.is_coalesced ? kTrue : kFalse);
    });
  }

  void write_tensor(const Tensor& tensor) {
    if (is_sparse(tensor)) {
      return write_call("torch._utils", "_rebuild_sparse_tensor",
                        [&] { write_sparse_arguments(tensor); });
    }
    if (!tensor.has_data()) {
      RL_CHECK(saver_ == nullptr, "an archive cannot hold {}, which has no data", describe(tensor));
      RL_CHECK(!is_quantized(tensor.dtype()), "PyTorch has no quantized tensors without data");
      return write_call("torch._utils", "_rebuild_meta_tensor_no_storage", [&] {
        write_global("torch", to_string(tensor.dtype()));
        write_geometry(tensor);
      });
    }
    // Only libtorch has storage classes for the shell dtypes.
    const bool is_typed =
        is_shell(tensor.dtype()) ? saver_ != nullptr : !storage_class(tensor.dtype()).empty();
    const char* rebuild = is_typed ? "_rebuild_tensor_v2" : "_rebuild_tensor_v3";
    write_call("torch._utils", is_quantized(tensor.dtype()) ? "_rebuild_qtensor" : rebuild, [&] {
      write_storage(tensor, is_typed);
      write_int(tensor.offset());
      write_geometry(tensor);
      write_call("collections", "OrderedDict", [] {});
      if (!is_typed) write_global("torch", to_string(tensor.dtype()));
      if (tensor.signs() != 0) write_signs(tensor.signs());
    });
  }

  void write_signs(Signs signs) {
    put(kEmptyDict);
    write_marked(kSetItems, [&] {
      for (const Signs sign : {kConjugated, kNegated}) {
        if ((signs & sign) == 0) continue;
        write_text(sign == kConjugated ? "conj" : "neg");
        put(kTrue);
      }
    });
  }

  void write_storage(const Tensor& tensor, bool is_typed) {
    // PyTorch gives a saved storage one dtype, so views of another get a copy.
    const auto [entry, is_new] =
        keys_.try_emplace({&tensor.storage(), tensor.dtype()}, result_.storages.size());
    if (is_new) result_.storages.push_back(tensor.state().storage);
    const size_t& key = entry->second;
    // torch.jit.load shares a storage only through the memo, whatever its key.
    write_once(&key, [&] {
      write_marked(kTuple, [&] {
        write_text("storage");
        write_global(is_typed ? "torch" : "torch.storage",
                     is_typed ? storage_class(tensor.dtype()) : "UntypedStorage");
        write_text(std::to_string(key));
        write_text(to_string(saver_ != nullptr ? saver_->device_for(tensor) : notes_.device));
        write_int(tensor.storage().bytes() / (is_typed ? item_size(tensor.dtype()) : 1));
      });
      put(kPersistentId);
    });
  }

  ArchiveSaver* saver_;
  const TensorNotes& notes_;
  Pickled result_;
  /// Kept so that the addresses in `memo_` stay their own.
  std::vector<Value> states_;
  std::unordered_map<const void*, size_t> memo_;
  std::map<std::pair<const Storage*, DType>, size_t> keys_;
  int depth_ = 0;
};

Pickled pickle_with(const Value& value, ArchiveSaver* saver, const TensorNotes& notes) {
  Pickled result;
  run_on_large_stack([&] { result = Writer(saver, notes).run(value); });
  return result;
}

}  // namespace

Pickled pickle_plainly(const Value& value, const TensorNotes& notes) {
  return pickle_with(value, nullptr, notes);
}

Pickled pickle_for_archive(const Value& value, ArchiveSaver& saver) {
  return pickle_with(value, &saver, {});
}

void write_pickled(const Pickled& pickled, std::string_view name, ZipWriter& zip) {
  zip.add(fmt::format("{}.pkl", name), pickled.bytes);
  for (size_t key = 0; key < pickled.storages.size(); ++key) {
    Deadline::check();
    const Ref<Storage> storage = prims::storage_on(pickled.storages[key], kCpu);
    prims::finish_pending_work();
    zip.add(fmt::format("{}/{}", name, key), storage->contents());
  }
}

}  // namespace rl::formats
