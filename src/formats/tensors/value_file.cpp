#include "formats/tensors/value_file.h"

#include "formats/tensors/npy.h"
#include "formats/tensors/output_names.h"
#include "formats/tensors/safetensors.h"
#include "formats/tensors/torch_save.h"
#include "values/compare.h"
#include "values/dict.h"

namespace rl::formats {
namespace {

using Tag = Value::Tag;

Tensor only_tensor(const std::vector<NamedTensor>& tensors) {
  RL_CHECK(!tensors.empty(), "it holds no tensor");
  RL_CHECK(tensors.size() == 1,
           "it holds {} tensors ('{}', '{}'{}), and an input needs exactly one", tensors.size(),
           tensors[0].name, tensors[1].name, tensors.size() > 2 ? ", ..." : "");
  return tensors[0].tensor;
}

}  // namespace

std::vector<NamedTensor> named_tensors(const Value& value, std::string_view extension) {
  std::vector<NamedTensor> tensors;
  const auto add = [&](const Value& name, const Value& item) {
    RL_CHECK(name.is(Tag::kString) && item.is_tensor(),
             "a {} file holds a tensor, or a list, tuple or dict of tensors by name, but "
             "the value is {}. Write a .pt file",
             extension, to_string(*type_of(value)));
    tensors.push_back({name.as_string(), item.as_tensor()});
  };
  if (value.is(Tag::kDict)) {
    for (const Dict::Entry& entry : value.as<Dict>().entries()) add(entry.key, entry.value);
  } else if (value.is(Tag::kList)) {
    for (const Value& item : value.as<List>().items) add(std::to_string(tensors.size()), item);
  } else if (value.is(Tag::kTuple)) {
    const TypePtr& type = value.as<Tuple>().named_type;
    for (const Value& item : value.as<Tuple>().items) {
      add(type ? type->fields()[tensors.size()] : std::to_string(tensors.size()), item);
    }
  } else {
    add(std::string("output"), value);
  }
  return tensors;
}

Value read_value(const IdentifiedFile& input) {
  switch (input.kind()) {
    case FileKind::kNpy: return read_npy(input.file());
    case FileKind::kSafetensors: return only_tensor(read_safetensors(input.file()));
    case FileKind::kTorchSave: return read_torch_save(input.zip());
    case FileKind::kLegacyTorchSave: return read_legacy_torch_save(input.file());
    default: input.fail_as_value();
  }
}

Value read_value_file(const std::string& path) {
  Value value;
  with_file_context("read", path, [&] { value = read_value(IdentifiedFile(path)); });
  return value;
}

Value read_value_bytes(const void* data, size_t size) {
  Value value;
  with_file_context("read", "<bytes>", [&] { value = read_value(IdentifiedFile(data, size)); });
  return value;
}

void write_value_file(const Value& value, const std::string& path) {
  with_file_context("write", path, [&] {
    const ValueFormat format = value_format_of(path);
    OutputFile file(path);
    if (format == ValueFormat::kNpy) {
      RL_CHECK(value.is_tensor(),
               "a .npy file holds one tensor, but the value is {}. Write a .pt file",
               to_string(*type_of(value)));
      write_npy(value.as_tensor(), file);
    } else if (format == ValueFormat::kSafetensors) {
      write_safetensors(named_tensors(value, ".safetensors"), file);
    } else {
      write_torch_save(value, file);
    }
    file.commit();
  });
}

}  // namespace rl::formats
