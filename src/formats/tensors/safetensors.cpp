#include "formats/tensors/safetensors.h"

#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "formats/bytes.h"
#include "formats/tensors/raw_tensor.h"

namespace rl::formats {
namespace {

using nlohmann::json;

constexpr uint64_t kLengthBytes = 8;
constexpr std::string_view kMetadata = "__metadata__";
constexpr DTypeNames kTypeNames = {"U8",
                                   "I8",
                                   "I16",
                                   "I32",
                                   "I64",
                                   "F16",
                                   "F32",
                                   "F64",
                                   "",
                                   "C64",
                                   "",
                                   "BOOL",
                                   "",
                                   "",
                                   "",
                                   "BF16",
                                   "F8_E5M2",
                                   "F8_E4M3",
                                   "F8_E5M2FNUZ",
                                   "F8_E4M3FNUZ",
                                   "U16",
                                   "U32",
                                   "U64",
                                   "F8_E8M0"};

uint64_t header_length(std::string_view head) {
  return ByteReader(head, "the header").read<uint64_t>();
}

int64_t read_count(const json& number) {
  RL_CHECK(number.is_number_unsigned() && number.get<uint64_t>() <= INT64_MAX,
           "its header has a size or offset that is not a whole number");
  return number.get<int64_t>();
}

Tensor read_tensor(const InputFile& file, uint64_t data_offset, const json& entry) {
  const auto& type_name = entry.at("dtype").get_ref<const std::string&>();
  const std::optional<DType> named = dtype_in(kTypeNames, type_name);
  RL_CHECK(named, "tensors of dtype {} are not supported", type_name);
  const DType dtype = *named;
  Dims sizes;
  for (const json& size : entry.at("shape").get_ref<const json::array_t&>()) {
    sizes.push_back(read_count(size));
  }
  const int64_t begin = read_count(entry.at("data_offsets").at(0));
  const int64_t end = read_count(entry.at("data_offsets").at(1));
  RL_CHECK(end - begin == static_cast<int64_t>(raw_size(dtype, sizes)),
           "the file is damaged: a tensor's offsets do not match its shape");
  return read_raw(file, data_offset + begin, dtype, sizes);
}

}  // namespace

bool is_safetensors(std::string_view head) {
  return head.size() > kLengthBytes && head[kLengthBytes] == '{' &&
         header_length(head) <= kMaxRecordBytes;
}

std::vector<NamedTensor> read_safetensors(const InputFile& file) {
  const uint64_t length = header_length(file.head(kLengthBytes));
  std::vector<NamedTensor> tensors;
  try {
    const json header = json::parse(file.read(kLengthBytes, length));
    for (const auto& [name, entry] : header.get_ref<const json::object_t&>()) {
      if (name == kMetadata) continue;
      tensors.push_back({name, read_tensor(file, kLengthBytes + length, entry)});
    }
  } catch (const json::exception& error) {
    fail("the file is damaged: its safetensors header is malformed: {:.200}", error.what());
  }
  return tensors;
}

void write_safetensors(std::vector<NamedTensor> tensors, OutputFile& file) {
  // The format allows no gaps, so the widest elements go first to keep all of them aligned.
  std::stable_sort(tensors.begin(), tensors.end(), [](const NamedTensor& a, const NamedTensor& b) {
    return item_size(a.tensor.dtype()) > item_size(b.tensor.dtype());
  });
  json header = json::object();
  uint64_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::string_view type_name = name_in(kTypeNames, tensor.dtype());
    RL_CHECK(!type_name.empty(), "safetensors has no {} dtype. Write a .pt file",
             to_string(tensor.dtype()));
    RL_CHECK(name != kMetadata, "safetensors reserves the name {}. Write a .pt file", name);
    const uint64_t end = offset + raw_size(tensor.dtype(), tensor.sizes());
    json& entry = header[name];
    entry["dtype"] = type_name;
    entry["shape"] = json::array_t(tensor.sizes().begin(), tensor.sizes().end());
    entry["data_offsets"] = json::array({std::exchange(offset, end), end});
  }
  std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
  text.append(-text.size() % kLengthBytes, ' ');
  std::string length;
  append<uint64_t>(length, text.size());
  file.write(length + text);
  for (const NamedTensor& named : tensors) write_raw(named.tensor, file);
}

}  // namespace rl::formats
